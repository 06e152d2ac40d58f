import { blankLines, type Line } from './line.ts';

export interface Panel {
  /** Panels get their `least` rows in order of rank, from 1; what is left is shared out up to their `most`. */
  rank: number;
  least: number;
  most?: number;
  draw(height: number): readonly Line[];
}

export const fixedPanel = (rank: number, lines: readonly Line[], least = lines.length): Panel => ({
  rank,
  least: Math.min(least, lines.length),
  most: lines.length,
  draw: () => lines,
});

const ROOMY_FROM_HEIGHT = 26;

/** Stacks the panels that fit, in the order given. The last one sits on the bottom edge. */
export function stackPanels(panels: readonly (Panel | false)[], height: number): Line[] {
  const wanted = panels.filter((panel): panel is Panel => panel !== false && (panel.most ?? 1) > 0);
  const gap = height >= ROOMY_FROM_HEIGHT ? 1 : 0;
  const heights = new Map<Panel, number>();
  let room = height + gap;
  for (const panel of wanted.toSorted((a, b) => a.rank - b.rank)) {
    if (panel.least + gap > room && heights.size) continue;
    heights.set(panel, Math.min(panel.least, height));
    room -= panel.least + gap;
  }
  for (let before = Infinity; room > 0 && room < before; ) {
    before = room;
    for (const [panel, rows] of heights) {
      if (room <= 0 || rows >= (panel.most ?? Infinity)) continue;
      heights.set(panel, rows + 1);
      room--;
    }
  }
  return wanted
    .filter((panel) => heights.has(panel))
    .flatMap((panel, index) => {
      const rows = heights.get(panel) ?? 0;
      const lines = panel.draw(rows).slice(0, rows);
      return [...blankLines(index ? gap : 0), ...lines, ...blankLines(rows - lines.length)];
    });
}
