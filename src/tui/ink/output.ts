/**
 * Stands in for Ink's compositor, which splits every frame into cells so that boxes can overlap.
 * ctxtop's rows are whole lines that never overlap, and joining them takes a tenth of the time.
 */
export default class Output {
  readonly height: number;
  readonly #rows: string[];

  constructor({ height }: { height: number }) {
    this.height = height;
    this.#rows = new Array<string>(height).fill('');
  }

  write(x: number, y: number, text: string): void {
    text.split('\n').forEach((line, row) => {
      if (y + row < this.height) this.#rows[y + row] = (' '.repeat(x) + line).trimEnd();
    });
  }

  // Only Ink's screen for a failed component clips, and that may as well run over.
  clip(): void {}
  unclip(): void {}

  get(): { output: string; height: number } {
    return { output: this.#rows.join('\n'), height: this.height };
  }
}
