import { describeContext } from '../analysis/context.ts';
import type { Predecessor } from '../analysis/present.ts';
import type { StartupFile } from '../analysis/startup-files.ts';
import { startupFilesOf } from '../catalogue/session-config.ts';
import type { Harness } from '../harnesses/harness.ts';
import { isBug, isMissing, reasonOf } from '../platform/failure.ts';
import { stampOf } from '../platform/files.ts';
import type { Invocation } from '../reading/invocation.ts';
import { hasUnrecordedMemory, inputsFor } from '../reading/loaded-session.ts';
import { Transcript } from '../reading/transcript.ts';
import { withoutControls } from '../text/plain-text.ts';
import { type Feed, NEW_SESSION_VIEW, type SessionAddress, type Store, update } from './store.ts';

/** Read between turns of the event loop, so that keys are answered while a large file loads. */
const SLICE_BYTES = 1 << 19;
/** The first is larger, so that most sessions are on screen with the first frame. */
const FIRST_SLICE_BYTES = 3 << 20;
const PROGRESS_EVERY_MS = 250;

function transcriptAt({ harnessId, key }: SessionAddress, { harnesses }: Invocation): Transcript {
  const harness = harnesses.find(({ id }) => id === harnessId) as Harness;
  return new Transcript(harness.sourceOf(key), [harness]);
}

/** Keeps the store up to date with one transcript. */
export class SessionMonitor implements Feed {
  readonly transcript: Transcript;

  readonly #store: Store;
  readonly #invocation: Invocation;
  readonly #inlineId: string;
  readonly #predecessor: Predecessor | undefined;
  #nextSlice: NodeJS.Immediate | null = null;
  #progressShownAt = 0;
  #hasUnshownChanges = true;
  /** The client's settings and its reports to the status line, which change the figures too. */
  #sources: readonly string[] = [];
  #stamp = '';
  #startupFiles: StartupFile[] | undefined;

  constructor(store: Store, invocation: Invocation, target: Transcript | SessionAddress, predecessor?: Predecessor) {
    this.#predecessor = predecessor;
    this.#store = store;
    this.#invocation = invocation;
    this.transcript = target instanceof Transcript ? target : transcriptAt(target, invocation);
    this.#inlineId = (target instanceof Transcript ? '' : target.inlineId) ?? '';
    store.setState(NEW_SESSION_VIEW);
  }

  get isLoading(): boolean {
    return this.#nextSlice !== null;
  }

  read(bytes = FIRST_SLICE_BYTES): void {
    if (this.#nextSlice) return;
    const { transcript } = this;
    let fault: string | null = null;
    try {
      this.#hasUnshownChanges =
        transcript.read(bytes) || this.#hasUnshownChanges || stampOf(this.#sources) !== this.#stamp;
      if (transcript.reading.isForeign) fault = transcript.reading.refusal().message;
    } catch (error) {
      if (isBug(error)) throw error;
      if (!isMissing(error)) fault = `cannot read ${transcript.source.key}: ${reasonOf(error)}`;
      else if (transcript.loaded) fault = 'The transcript was deleted; these are its last figures';
    }
    update(this.#store, { fault: fault && withoutControls(fault) });
    if (!fault && !transcript.reading.isCaughtUp) this.#continueLoading();
    else if (this.#hasUnshownChanges) this.#show();
  }

  stop(): void {
    if (this.#nextSlice) clearImmediate(this.#nextSlice);
  }

  #continueLoading(): void {
    const { reading, source } = this.transcript;
    if (performance.now() - this.#progressShownAt > PROGRESS_EVERY_MS || !this.#progressShownAt) {
      this.#progressShownAt = performance.now();
      this.#store.setState({
        shown: null,
        waiting: { reason: 'loading', places: [source.key], progress: reading.stream.progress },
      });
    }
    this.#nextSlice = setImmediate(() => {
      this.#nextSlice = null;
      this.read(SLICE_BYTES);
    });
  }

  #show(): void {
    const { loaded: whole, source } = this.transcript;
    const session = this.transcript.session.subagents.get(this.#inlineId) ?? this.transcript.session;
    this.#hasUnshownChanges = false;
    if (!whole) {
      this.#store.setState({ shown: null, waiting: { reason: 'starting', places: [source.key], progress: 0 } });
      return;
    }
    const loaded = { ...whole, session };
    const inputs = inputsFor(loaded, this.#invocation);
    if (hasUnrecordedMemory(loaded, inputs))
      this.#startupFiles ??= startupFilesOf(loaded, this.#invocation.environment);
    inputs.startupFiles = this.#startupFiles;
    inputs.predecessor = this.#predecessor;
    this.#sources = inputs.policy.sources;
    this.#stamp = stampOf(this.#sources);
    const { cursor } = this.#store.getState();
    this.#store.setState({
      shown: { ...loaded, context: describeContext(session, inputs) },
      now: Date.now(),
      // A file that was replaced may no longer have that request.
      cursor: cursor !== null && cursor < session.requests.length ? cursor : null,
    });
  }
}
