import { memoizeByText } from '../../collections/memoize.ts';

const rankOf = memoizeByText((version) =>
  [0, 1, 2].reduce((rank, index) => rank * 1e5 + (Number.parseInt(version.split('.')[index] ?? '', 10) || 0), 0),
);

/** An unknown version counts as the oldest. */
export const isAtLeast = (version: string | null, floor: string): boolean => rankOf(version ?? '') >= rankOf(floor);

/** The first clients seen with each behaviour. */
export const SINCE = {
  smallCompactReserve: '2.1.15',
  compactsMillionWindow: '2.1.180',
  recordsPrompt: '2.1.290',
  compactsWhenIdle: '2.1.290',
  cappedWindow: '2.1.347',
} as const;
