import { muted, type Span } from './line.ts';

/** Undefined for a row with nothing under it. */
export const treeMark = (isOpen: boolean | undefined): Span =>
  muted(isOpen === undefined ? '  ' : isOpen ? '▾ ' : '▸ ');
