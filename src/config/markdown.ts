import type { Token } from 'marked';
import { library } from '../text/libraries.ts';

export interface Markdown {
  /** Without the HTML comments that stand as blocks of their own. */
  text: string;
  /** Each @word outside code, as written. */
  mentions: string[];
}

const MENTION = /(?:^|\s)@((?:[^\s\\\p{Cc}]|\\ )+)/gu;
const COMMENT = /<!--[\s\S]*?(?:-->|$)/g;
/** Some of the lexer's patterns take time in the square of a block's length, and no real block is this long. */
const LONGEST_BLOCK = 8000;

const mentionsIn = (text: string) => [...text.matchAll(MENTION)].map((match) => match[1] ?? '');
const isComment = (token: Token) =>
  token.type === 'html' && token.raw.trimStart().startsWith('<!--') && token.raw.includes('-->');

function collect(tokens: readonly Token[], mentions: string[]): void {
  for (const token of tokens) {
    if (!token.raw.includes('@') || token.type === 'code' || token.type === 'codespan') continue;
    const inner = (token as { tokens?: Token[]; items?: Token[] }).tokens ?? (token as { items?: Token[] }).items;
    if (inner) collect(inner, mentions);
    else if (token.type === 'text' || isComment(token))
      for (const mention of mentionsIn(token.raw.replace(COMMENT, ''))) mentions.push(mention);
  }
}

/** Cuts at blank lines outside fences and comments, where no block that matters here goes on. */
function stretchesOf(source: string): string[] {
  const stretches = [''];
  let closer: RegExp | null = null;
  let wasBlank = false;
  for (const line of source.split(/(?<=\n)/)) {
    if (!closer && wasBlank && /^\S/.test(line)) stretches.push('');
    stretches[stretches.length - 1] += line;
    wasBlank = !line.trim();
    const fence: string | undefined = /^ {0,3}(`{3,99}(?![^\n]*`)|~{3,99})/.exec(line)?.[1];
    if (closer) closer = closer.test(line) ? null : closer;
    else if (fence) closer = new RegExp(`^ {0,3}${fence}+\\s*$`);
    else if (/^ {0,3}<!--/.test(line) && !line.includes('-->')) closer = /-->/;
  }
  return stretches;
}

function readStretch(source: string, mentions: string[]): string {
  if (!/(^|[^\w])@|_@|<!--/.test(source)) return source;
  const isPlain = !/[`~<>*[\]\\]|\b_|_\b|^[-+\d. ]*( {4}|\t)/m.test(source);
  if (isPlain || (source.length > LONGEST_BLOCK && !/^ {0,3}(```|~~~|<!--)/.test(source))) {
    const prose = source.replace(/^ *(```|~~~)[\s\S]*?(^ *\1|(?![\s\S]))/gm, '').replace(/`[^`\n]*`/g, '');
    for (const mention of mentionsIn(prose.replace(COMMENT, ''))) mentions.push(mention);
    return source;
  }
  const tokens = new (library('marked').Lexer)({ gfm: false }).lex(source);
  collect(tokens, mentions);
  return tokens
    .map((token) => (isComment(token) ? token.raw.replace(COMMENT, '').replace(/^\s+$/, '') : token.raw))
    .join('');
}

export function readMarkdown(source: string): Markdown {
  const mentions: string[] = [];
  if (!source.includes('@') && !source.includes('<!--')) return { text: source, mentions };
  return {
    text: stretchesOf(source)
      .map((stretch) => readStretch(stretch, mentions))
      .join(''),
    mentions,
  };
}
