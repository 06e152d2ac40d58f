import { storeFaults } from '../../catalogue/listing.ts';
import type { Invocation } from '../../reading/invocation.ts';
import type { Line } from '../../render/primitives/line.ts';
import { paintAll } from '../../render/primitives/paint.ts';
import type { Look } from '../../render/primitives/theme.ts';
import { withoutControls } from '../../text/plain-text.ts';

const WIDEST_PAGE = 120;
const PIPED_WIDTH = 80;

export const pageWidth = (): number =>
  Math.min(WIDEST_PAGE, process.stdout.columns || Math.max(0, Math.floor(Number(process.env.COLUMNS))) || PIPED_WIDTH);

export const printLines = (lines: readonly Line[], look: Look): void =>
  void process.stdout.write(`${paintAll(lines, look)}\n`);

/** JSON leaves DEL and the C1 controls as they are, and a terminal may act on them. */
export function printJson(value: unknown): void {
  const json = JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined);
  process.stdout.write(
    `${json.replace(/[\u007f-\u009f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`)}\n`,
  );
}

/** On standard error, so that JSON stays whole. The other harnesses' sessions are still given. */
export function printStoreFaults(invocation: Invocation): void {
  for (const fault of storeFaults(invocation)) process.stderr.write(`ctxtop: ${withoutControls(fault)}\n`);
}
