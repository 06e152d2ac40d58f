import { type Span, styled } from '../primitives/line.ts';
import type { Role } from '../primitives/theme.ts';
import { blockAt } from './growth-chart.ts';

export interface Segment {
  role: Role;
  /** Stands for it where there is no colour. */
  letter: string;
  tokens: number;
}

/** One bar's cells from the bottom up. Each takes the colour of the segment that fills most of it. */
export function stackedBar(segments: readonly Segment[], tokensPerRow: number, hasLetters: boolean): Span[] {
  const total = segments.reduce((sum, segment) => sum + segment.tokens, 0);
  return Array.from({ length: Math.ceil(total / tokensPerRow - 1e-9) }, (_, row) => {
    let [start, most] = [0, -1];
    let winner = segments[0] as Segment;
    for (const segment of segments) {
      const overlap = Math.min(start + segment.tokens, (row + 1) * tokensPerRow) - Math.max(start, row * tokensPerRow);
      if (overlap > most) [winner, most] = [segment, overlap];
      start += segment.tokens;
    }
    const block = blockAt(total / tokensPerRow, row);
    return block === ' ' ? block : styled(winner.role, hasLetters ? winner.letter : block);
  });
}

/** Segments side by side, each at least a cell wide. */
export function segmentedBar(segments: readonly Segment[], width: number, hasLetters: boolean): Span[] {
  const total = segments.reduce((sum, segment) => sum + segment.tokens, 0);
  const spare = Math.max(0, width - segments.length);
  let seen = 0;
  return segments.map(({ role, letter, tokens }) => {
    const start = Math.round((seen / total) * spare);
    seen += tokens;
    return styled(role, (hasLetters ? letter : '█').repeat(1 + (Math.round((seen / total) * spare) - start || 0)));
  });
}
