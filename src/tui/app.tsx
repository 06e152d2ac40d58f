import { Box, type Instance, type Key, render, Text, useApp, useInput, usePaste, useWindowSize } from 'ink';
import { memo, useEffect, useLayoutEffect, useMemo, useRef } from 'react';
import { type StoreApi, useStore } from 'zustand';
import type { Size } from '../render/primitives/line.ts';
import { hasOldReport, type MouseEvent, mouseEventsIn } from './mouse.ts';
import type { TerminalHold } from './terminal.ts';

export interface AppProps<State> {
  store: StoreApi<State>;
  /** The screen as terminal text, a line each. */
  draw(state: State, size: Size): string[];
  onKey(input: string, key: Key, size: Size): void;
  onPaste(text: string): void;
  onMouse(event: MouseEvent, size: Size): void;
  onSuspend: TerminalHold['suspend'];
  /** Also runs when a signal ends the process. */
  onUnmount(): void;
}

const Row = memo(({ text }: { text: string }) => <Text wrap="truncate">{text || ' '}</Text>);

function App<State>({ store, draw, onKey, onPaste, onMouse, onSuspend, onUnmount }: AppProps<State>) {
  const { columns: width, rows: height } = useWindowSize();
  const state = useStore(store);
  const { suspendTerminal } = useApp();
  const isNoKey = useRef(false);
  useInput((input, key) => {
    if (isNoKey.current) return;
    // In raw mode the terminal sends Ctrl-Z as a key. Windows has no job control.
    if (key.ctrl && input === 'z' && process.platform !== 'win32') onSuspend(suspendTerminal).catch(() => {});
    else onKey(input, key, { width, height });
  });
  usePaste(onPaste);
  // Ink drops the mouse's reports, so they are picked out of what it reads.
  useEffect(() => {
    const listener = (input: string | Buffer) => {
      isNoKey.current = hasOldReport(String(input));
      for (const event of mouseEventsIn(String(input))) onMouse(event, { width, height });
    };
    process.stdin.on('data', listener);
    return () => void process.stdin.off('data', listener);
  }, [onMouse, width, height]);
  useLayoutEffect(() => onUnmount, [onUnmount]);
  const lines = useMemo(
    () => draw(state, { width, height }).map((text, row) => ({ row, text })),
    [draw, state, width, height],
  );
  return (
    <Box flexDirection="column">
      {lines.map(({ row, text }) => (
        <Row key={row} text={text} />
      ))}
    </Box>
  );
}

/** Ink restores the terminal on any exit, signals and crashes included. */
export function mount<State>(props: AppProps<State>): Instance {
  return render(<App {...props} />, {
    alternateScreen: true,
    incrementalRendering: true,
    interactive: true,
    patchConsole: false,
    maxFps: 60,
  });
}
