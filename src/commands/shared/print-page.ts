import { Failure } from '../../platform/failure.ts';
import { toHtml } from '../../render/pages/html.ts';
import { toMarkdown } from '../../render/pages/markdown.ts';
import { type Page, pageLines } from '../../render/pages/page.ts';
import type { Look } from '../../render/primitives/theme.ts';
import { pageWidth, printLines } from './output.ts';

export interface PageOptions {
  format?: 'text' | 'markdown' | 'html';
  redact?: boolean;
  json?: boolean;
}

/** A shared page is the same from any terminal. */
const WIDTHS = { markdown: 88, html: 116 };

export function checkFormat({ format, json }: PageOptions): void {
  if (format && json) throw new Failure('give either --format or --json', 2);
}

export function printPage(
  pageAt: (width: number, hasLetters: boolean) => Page,
  { format = 'text' }: PageOptions,
  look: Look,
): void {
  if (format === 'text') printLines(pageLines(pageAt(pageWidth(), look.colorDepth === 1), pageWidth()), look);
  else if (format === 'html') process.stdout.write(toHtml(pageAt(WIDTHS.html, false)));
  else process.stdout.write(toMarkdown(pageAt(WIDTHS.markdown, true), look.isAscii));
}
