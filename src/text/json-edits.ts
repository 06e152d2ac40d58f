import type { Node } from 'jsonc-parser';
import { library } from './libraries.ts';

// The library's own edits lay the lines around them out anew. These touch nothing else, so a removal undoes an insertion.

function nodeAt(text: string, path: readonly string[]): Node | undefined {
  const root = library('jsonc-parser').parseTree(text.replace(/^\ufeff/, ' '));
  // Of two keys with one name, the last counts.
  const child = (node: Node | undefined, key: string) =>
    node?.type === 'object'
      ? node.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1]
      : undefined;
  return path.reduce(child, root);
}

const endOf = ({ offset, length }: Node) => offset + length;
const splice = (text: string, from: number, to: number, put: string) => text.slice(0, from) + put + text.slice(to);

/** A value as it is written. */
export function jsonAt(text: string, path: readonly string[]): string | undefined {
  const node = nodeAt(text, path);
  return node && text.slice(node.offset, endOf(node));
}

/** `json` is the value as it is to be written. The object that holds it must exist. */
export function withJsonAt(text: string, path: readonly string[], json: string): string {
  const [own, holder] = [nodeAt(text, path), nodeAt(text, path.slice(0, -1))];
  if (own) return splice(text, own.offset, endOf(own), json);
  if (holder?.type !== 'object') throw new Error(`${path.slice(0, -1).join('.')} is not an object`);
  const [property, last] = [`${JSON.stringify(path.at(-1))}: ${json}`, holder.children?.at(-1)];
  if (!last)
    return splice(text, holder.offset + 1, holder.offset + 1, path.length > 1 ? property : `\n  ${property}\n`);
  const before = text.slice(0, last.offset);
  return splice(text, endOf(last), endOf(last), `,${before.slice(before.trimEnd().length) || ' '}${property}`);
}

export function withoutJsonAt(text: string, path: readonly string[]): string {
  const property = nodeAt(text, path)?.parent;
  const holder = property?.parent;
  if (!property || !holder?.children) return text;
  const index = holder.children.indexOf(property);
  const [earlier, later] = [holder.children[index - 1], holder.children[index + 1]];
  if (earlier) return splice(text, endOf(earlier), endOf(property), '');
  return later
    ? splice(text, property.offset, later.offset, '')
    : splice(text, holder.offset + 1, endOf(property) + Number(text[endOf(property)] === '\n'), '');
}
