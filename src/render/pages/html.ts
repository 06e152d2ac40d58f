import type { Span } from '../primitives/line.ts';
import { textWidth } from '../primitives/text-width.ts';
import { STYLES, type Style } from '../primitives/theme.ts';
import { type Page, type Section, sectionsOf } from './page.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const escaped = (text: string) => text.replace(/[&<>"]/g, (character) => ENTITIES[character] as string);

/** A terminal's style as CSS, so that the two cannot drift apart. */
function cssOf({ text, background, isBold, isDim }: Style): string {
  return [
    isBold && 'font-weight:700',
    isDim && 'opacity:.5',
    text && `color:${text[0]}`,
    background && `background:${background[0]};border-radius:3px`,
  ]
    .filter(Boolean)
    .join(';');
}

const STYLE_SHEET = `
:root{color-scheme:light dark;--page:#f4f5f7;--card:#fff;--ink:#1c2027;--quiet:#5f6672;--rule:#dfe2e7}
@media(prefers-color-scheme:dark){:root{--page:#0e1013;--card:#16181d;--ink:#dde1e8;--quiet:#9199a5;--rule:#292d35}}
body{margin:0;background:var(--page);color:var(--ink);font:16px/1.55 system-ui,sans-serif}
main{max-width:1000px;margin:auto;padding:40px 20px}
.kind{margin:0;color:var(--quiet);font-size:14px}.kind span{padding:2px 8px;margin-right:8px}
h1{margin:12px 0 4px;font-size:26px;line-height:1.25;overflow-wrap:anywhere}
.opening{margin:16px 0 28px;max-width:72ch;font-size:18px}
section{margin:16px 0;padding:16px 20px;background:var(--card);border:1px solid var(--rule);border-radius:10px}
h2{margin:0;font-size:17px}h2 small{margin-left:12px;color:var(--quiet);font-size:14px;font-weight:400}
h2+pre{margin-top:12px}
pre{margin:0;overflow-x:auto;font:13px/1.2 ui-monospace,"DejaVu Sans Mono",Menlo,Consolas,monospace}
pre div{min-height:1.2em}pre i{display:inline-block;width:1ch;font-style:normal;text-align:center}pre i.wide{width:2ch}
footer{margin-top:24px;color:var(--quiet);font-size:13px}
${Object.entries(STYLES)
  .map(([role, style]) => `.${role}{${cssOf(style)}}`)
  .join('')}`;

/** A font may lack a symbol, and its stand-in has another width. Each is given the cells that it has in a terminal. */
const inCells = (text: string) =>
  escaped(text).replace(
    /[^ -~\u00a1-\u02ff](?:\p{M}|\p{Emoji_Modifier})*(?:\u200d.\p{M}*)*/gu,
    (symbol) => `<i${textWidth(symbol) > 1 ? ' class="wide"' : ''}>${symbol}</i>`,
  );

const spanHtml = (span: Span) =>
  typeof span === 'string' ? inCells(span) : `<span class="${span.role}">${inCells(span.text)}</span>`;

function sectionHtml({ title, note, lines }: Section): string {
  const heading = title && `<h2>${escaped(title)}${note && `<small>${escaped(note)}</small>`}</h2>`;
  const rows = lines.map((line) => `<div>${line.map(spanHtml).join('')}</div>`).join('');
  return `<section>${heading}${rows && `<pre>${rows}</pre>`}</section>`;
}

/** One page, with no script and nothing to fetch. Its policy forbids both as well. */
export function toHtml({ kind, project, title, harness, model, summary, lines, notes }: Page): string {
  const name = escaped([project, title].filter(Boolean).join(' · ') || `ctxtop ${kind}`);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${name}</title>
<style>${STYLE_SHEET}</style>
<main>
<p class="kind"><span class="brand">ctxtop</span>${escaped([kind, harness, model].filter(Boolean).join(' · '))}</p>
<h1>${name}</h1>
<p class="opening">${escaped(summary)}</p>
${sectionsOf(lines).map(sectionHtml).join('\n')}
<footer>${escaped(notes)}</footer>
</main>
</html>
`;
}
