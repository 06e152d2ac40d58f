import { memoizeByText } from '../../collections/memoize.ts';

const rankOf = memoizeByText((version) =>
  [0, 1, 2].reduce((rank, index) => rank * 1e5 + (Number.parseInt(version.split('.')[index] ?? '', 10) || 0), 0),
);

/** An unknown version counts as the oldest. */
export const isAtLeast = (version: string | null, floor: string): boolean => rankOf(version ?? '') >= rankOf(floor);
