import { setFlagsFromString } from 'node:v8';
import { keepAccountFigures } from '../live/account-feed.ts';
import { keepBoard } from '../live/board-feed.ts';
import { keepBaselines } from '../live/config-baselines.ts';
import { Navigator, type Start } from '../live/navigator.ts';
import { runPlayer } from '../live/player.ts';
import { createAppStore, type Feed, type State, type Store, update } from '../live/store.ts';
import { copyToClipboard } from '../platform/clipboard.ts';
import type { Invocation } from '../reading/invocation.ts';
import type { Size } from '../render/primitives/line.ts';
import { paint } from '../render/primitives/paint.ts';
import type { Look } from '../render/primitives/theme.ts';
import { withoutControls } from '../text/plain-text.ts';
import { mount } from './app.tsx';
import { keyNames, paste, press } from './keymap.ts';
import { Mouse } from './mouse.ts';
import { lastHelpScroll, layoutOf, screenLines } from './screen.ts';
import { createSignaller, type Signals } from './signals.ts';
import { holdTerminal } from './terminal.ts';
import type { Commands, View } from './view.ts';
import { viewOf } from './views/index.ts';

/** Keeps the open view's own feed running, and no other. */
function runViewFeeds(store: Store, invocation: Invocation): () => void {
  let wanted: View['feed'];
  let running: Feed | undefined;
  const unsubscribe = store.subscribe((state: State) => {
    const { feed } = viewOf(state);
    if (feed === wanted) return;
    wanted = feed;
    running?.stop();
    running = feed?.(store, invocation);
  });
  return () => {
    unsubscribe();
    running?.stop();
  };
}

const COPY_NOTE_MS = { sure: 3000, unsure: 30_000 };

/** The note goes at the next key, or after a while. */
async function copy(text: string, store: Store, { environment }: Invocation): Promise<void> {
  const copied = { text: withoutControls(text), isSure: await copyToClipboard(text, environment) };
  store.setState({ copied });
  const clear = () => store.getState().copied === copied && store.setState({ copied: null });
  setTimeout(clear, copied.isSure ? COPY_NOTE_MS.sure : COPY_NOTE_MS.unsure).unref();
}

export type Switches = Signals & { mouse: boolean };

/** Runs the live view until the user quits. */
export async function runLiveView(invocation: Invocation, look: Look, signals: Switches, start: Start): Promise<void> {
  // V8 is tuned for throughput: it would keep 30 MB of young generation, and let garbage triple the heap.
  setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=30');
  const store = createAppStore({ hasLetters: look.colorDepth === 1 });
  const navigator = new Navigator(store, invocation, start);
  const commands: Commands = {
    quit: () => void app.unmount(),
    toggleDemo: () => void navigator.toggleDemo(),
    followNext: () => void navigator.followNext(),
    open: (address) => void navigator.open(address),
    goBack: () => void navigator.goBack(),
    copy: (text) => void copy(text, store, invocation),
  };
  const signaller = createSignaller(store, signals, invocation.environment);
  signaller.start();
  const stopViewFeeds = runViewFeeds(store, invocation);
  const stopPlayer = runPlayer(store);
  const stopBaselines = keepBaselines(store, invocation);
  const stopBoard = keepBoard(store, invocation);
  const stopAccountFigures = keepAccountFigures(store, invocation);
  function pressAll(keys: readonly string[], terminal: Size): void {
    for (const key of keys) {
      update(store, { copied: null });
      const { size } = layoutOf(store.getState(), terminal);
      const changes = press(store.getState(), { key, commands, size });
      if (changes?.helpScroll)
        changes.helpScroll = Math.min(changes.helpScroll, lastHelpScroll(store.getState(), terminal, invocation));
      if (changes) store.setState(changes);
    }
  }
  const [held, mouse] = [holdTerminal(signals.mouse), new Mouse()];
  const app = mount({
    store,
    draw: (state, size) => screenLines(state, size, invocation).map((line) => paint(line, look)),
    onKey: (input, modifiers, terminal) => pressAll(keyNames(input, modifiers), terminal),
    onMouse: (event, terminal) =>
      pressAll(
        mouse.keysFor(event, store.getState(), () => screenLines(store.getState(), terminal, invocation)),
        terminal,
      ),
    onPaste: (text) => update(store, paste(store.getState(), text) ?? {}),
    async onSuspend(whileAway) {
      signaller.stop();
      await held.suspend(whileAway).finally(signaller.start);
    },
    onUnmount() {
      held.release();
      signaller.stop();
    },
  });
  const crash = new Promise((_resolve, reject) => process.once('uncaughtException', reject));
  try {
    await Promise.race([app.waitUntilExit(), crash]);
  } finally {
    // Leave the alternate screen first, or an error's message would vanish with it.
    app.unmount();
    stopViewFeeds();
    stopBaselines();
    stopBoard();
    stopAccountFigures();
    stopPlayer();
    navigator.stop();
  }
}
