import { summariseSubagent } from '../../src/analysis/subagent.ts';
import { demoBoard } from '../../src/demo/board.ts';
import { demoConfig } from '../../src/demo/config.ts';
import { demoInsights } from '../../src/demo/insights.ts';
import { SessionMonitor } from '../../src/live/session-monitor.ts';
import { createAppStore } from '../../src/live/store.ts';
import { lineText } from '../../src/render/primitives/line.ts';
import { Session } from '../../src/session/session.ts';
import { press } from '../../src/tui/keymap.ts';
import { screenLines } from '../../src/tui/screen.ts';
import { invocationFor, transcriptAt } from './run.ts';
import { scratchFile } from './scratch.ts';

/** The live view's store, keys and drawing in this process, with no terminal. */
export function screenOf(log, { width = 120, height = 40, path = scratchFile(log), now = log.time, ...place } = {}) {
  const invocation = invocationFor(place);
  const store = createAppStore();
  const feed = new SessionMonitor(store, invocation, transcriptAt(path));
  feed.read();
  store.setState({ now });
  const commands = new Proxy({}, { get: () => () => undefined });
  const size = { width, height };
  const screen = {
    store,
    feed,
    invocation,
    lines: (own = size) => screenLines(store.getState(), own, invocation),
    get text() {
      return screen.lines().map(lineText).join('\n');
    },
    press(...keys) {
      for (const key of keys) {
        screen.lines();
        store.setState(press(store.getState(), { key, commands, size }) ?? {});
      }
      return screen;
    },
  };
  return screen;
}

/** Gives the views that have feeds of their own something to show. */
export function withEveryView(screen) {
  const { shown } = screen.store.getState();
  const resolved = demoConfig();
  const subagents = [{ ...summariseSubagent(shown.session, new Session(), shown.context.inputs), key: '' }];
  screen.store.setState({
    config: { resolved, preferences: () => ({}), changes: [], cwd: '/demo/shop' },
    board: demoBoard().board,
    insights: demoInsights(),
    relatedCalls: [],
    subagents,
  });
  return screen;
}
