import { type Fields, fieldsOf } from '../text/json-values.ts';
import { library } from '../text/libraries.ts';

export interface Document {
  data: Fields;
  body: string;
  /** It has front matter, but the client can make nothing of it. */
  isBroken: boolean;
}

const OPENING = /^---[ \t]*\r?\n/;
const CLOSING = /^---[ \t]*(\r?\n|$)/m;
/** Far above any real front matter. */
const LONGEST_BLOCK = 1 << 16;

function refuse(): never {
  throw new Error('front matter is never run');
}

function parseYaml(yaml: string): Fields | null {
  try {
    // The block gets a fence of our own, so that a file cannot choose the engine.
    return fieldsOf(library('gray-matter')(`---\n${yaml}\n---`, { engines: { javascript: refuse } }).data);
  } catch {
    return null;
  }
}

const NEEDS_QUOTES = /[{}[\]*&#!|>%@`]|: /;

/** What clients forgive: a value that should have had quotes, tabs for indentation, and a key given twice. */
function repaired(yaml: string): string {
  const blocks = yaml.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length)).split(/\r?\n(?=[\w-]+:)/);
  const lastOfEach = new Map(blocks.map((block) => [block.split(':', 1)[0], block]));
  return [...lastOfEach.values()].join('\n').replace(/^([\w-]+:)[ \t]+(\S.*)$/gm, (line, key: string, rest: string) => {
    const value = rest.trimEnd();
    const isSound =
      /^(".*"|'.*'|[|>][+-]?)$/.test(value) || !NEEDS_QUOTES.test(value) || (/^\[.*\]$/.test(value) && parseYaml(line));
    return isSound ? line : `${key} ${JSON.stringify(value)}`;
  });
}

export function parseDocument(text: string): Document {
  const rest = text.slice(OPENING.exec(text)?.[0].length ?? text.length);
  const closing = CLOSING.exec(rest);
  if (!closing) return { data: {}, body: text, isBroken: false };
  const yaml = rest.slice(0, closing.index);
  const data = yaml.length > LONGEST_BLOCK ? null : (parseYaml(yaml) ?? parseYaml(repaired(yaml)));
  return { data: data ?? {}, body: rest.slice(closing.index + closing[0].length), isBroken: !data };
}

/** A value as text. Lists and maps are not text. */
export function scalarOf(value: unknown): string {
  if (value instanceof Date) return value.toISOString().slice(0, 10);
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value).trim() : '';
}

export const isTrue = (value: unknown): boolean => /^(true|yes|on|1)$/i.test(scalarOf(value));

/** A list, or a text with commas between its parts. */
export function wordsOf(value: unknown): string[] {
  const texts = (Array.isArray(value) ? value : [value]).filter((entry) => typeof entry === 'string');
  return texts.flatMap((text) => text.split(',').map((word) => word.trim())).filter(Boolean);
}
