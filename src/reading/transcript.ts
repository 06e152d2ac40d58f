import type { Harness } from '../harnesses/harness.ts';
import { Session } from '../session/session.ts';
import type { Source } from '../sources/source.ts';
import { Itemising } from './itemising.ts';
import type { LoadedSession } from './loaded-session.ts';
import { provisionalId, Reading } from './reading.ts';

/** A source and the fold over as much of it as has been read. */
export class Transcript {
  readonly source: Source;
  session!: Session;
  reading!: Reading;

  readonly #harnesses: readonly Harness[];

  constructor(source: Source, harnesses: readonly Harness[]) {
    this.source = source;
    this.#harnesses = harnesses;
    this.#restart();
  }

  /** Null until a harness has recognised it. */
  get loaded(): LoadedSession | null {
    const { session, source, reading } = this;
    return (
      reading.harness && { session, source, harness: reading.harness, skippedLines: reading.stream.damagedRecords }
    );
  }

  /** Reads what is new, or starts again if the source was replaced. Returns whether anything changed. */
  read(budget?: number): boolean {
    const outcome = this.reading.read({ budget });
    if (outcome !== 'replaced') return outcome === 'appended';
    this.#restart();
    this.reading.read({ budget });
    return true;
  }

  readWhole(): LoadedSession {
    while (!this.reading.finish()) this.#restart();
    const { loaded } = this;
    if (!loaded) throw this.reading.refusal();
    return loaded;
  }

  #restart(): void {
    const { source } = this;
    const session = new Session(provisionalId(source));
    this.session = session;
    this.reading = new Reading(source, this.#harnesses, (harness) =>
      harness.createScanner(new Itemising(harness, source, session.apply).apply, source),
    );
  }
}
