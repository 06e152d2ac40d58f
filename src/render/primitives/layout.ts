import { type Line, type Size, sideBySide } from './line.ts';

export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

const COLUMN_GAP = 3;

type Draw = (size: Size) => readonly Line[];

/** Two panels beside each other, the right one of a given width. */
export function twoColumns({ width, height }: Size, rightWidth: number, left: Draw, right: Draw): Line[] {
  const leftWidth = width - rightWidth - COLUMN_GAP;
  return sideBySide(
    left({ width: leftWidth, height }),
    leftWidth,
    COLUMN_GAP,
    right({ width: rightWidth, height }),
  ).slice(0, height);
}
