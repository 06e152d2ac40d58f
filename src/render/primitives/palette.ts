/** A colour of the terminal's 256, from 16 on, where every terminal has the same. */
export function paletteColor(index: number): string {
  const level = (step: number) => (step ? 55 + 40 * step : 0);
  const cube = index - 16;
  const parts =
    index >= 232
      ? Array<number>(3).fill(8 + 10 * (index - 232))
      : [cube / 36, (cube / 6) % 6, cube % 6].map((step) => level(Math.floor(step)));
  return `#${parts.map((part) => part.toString(16).padStart(2, '0')).join('')}`;
}
