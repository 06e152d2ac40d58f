import { Box, type Instance, type Key, render, Text, useInput, useWindowSize } from 'ink';
import { memo, useLayoutEffect, useMemo } from 'react';
import { type StoreApi, useStore } from 'zustand';
import type { Size } from '../render/primitives/line.ts';

export interface AppProps<State> {
  store: StoreApi<State>;
  /** The screen as terminal text, a line each. */
  draw(state: State, size: Size): string[];
  onKey(input: string, key: Key, size: Size): void;
  /** Also runs when a signal ends the process. */
  onUnmount(): void;
}

const Row = memo(({ text }: { text: string }) => <Text wrap="truncate">{text || ' '}</Text>);

function App<State>({ store, draw, onKey, onUnmount }: AppProps<State>) {
  const { columns: width, rows: height } = useWindowSize();
  const state = useStore(store);
  useInput((input, key) => onKey(input, key, { width, height }));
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
