import { capitalised } from '../../text/format.ts';
import { paintAll } from '../primitives/paint.ts';
import { type Page, sectionsOf } from './page.ts';

const longestRun = (text: string) => Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));

/** Nothing in code is a link, a mention or a tag, and no run of backticks inside can end it. */
function inlineCode(text: string): string {
  const fence = '`'.repeat(longestRun(text) + 1);
  return `${fence} ${text} ${fence}`;
}

function codeBlock(text: string): string {
  const fence = '`'.repeat(Math.max(3, longestRun(text) + 1));
  return `${fence}text\n${text}\n${fence}`;
}

/** A pair of dollar signs would be drawn as a formula, and a pair of tildes struck through. */
const escaped = (text: string) => text.replace(/[\\`*_[\]<>#$~|&@!]/g, '\\$&');

export function toMarkdown({ kind, project, title, summary, lines, notes }: Page, isAscii: boolean): string {
  const name = [project, title].filter(Boolean).join(' · ');
  const sections = sectionsOf(lines).flatMap((section) => [
    section.title && `## ${escaped(section.title)}`,
    section.note && escaped(capitalised(section.note)),
    section.lines.length > 0 && codeBlock(paintAll(section.lines, { colorDepth: 1, isAscii })),
  ]);
  return `${[`# ctxtop ${kind}${name && `: ${inlineCode(name)}`}`, escaped(summary), ...sections, escaped(notes)].filter(Boolean).join('\n\n')}\n`;
}
