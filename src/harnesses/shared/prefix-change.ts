import type { PrefixChange } from '../../session/events.ts';
import { digestOf } from '../../text/digest.ts';
import { listSome } from '../../text/format.ts';
import { toLabel } from '../../text/plain-text.ts';

/** Named pieces of a prompt, in order, each with a digest of its text. */
export type Fingerprint = ReadonlyMap<string, number>;

const NAMES_LISTED = 4;

export const toolFingerprint = (tools: readonly { name: string; text: string }[]): Fingerprint =>
  new Map(tools.map(({ name, text }) => [toLabel(name), digestOf([text])]));

/** A block can be pages long, so it is cut at its headings. */
export function systemFingerprint(blocks: readonly string[]): Fingerprint {
  const sections = new Map<string, number>();
  blocks.forEach((block, index) => {
    for (const section of block.split(/^(?=#{1,2} )/m)) {
      const title = /^#+ (.*)/.exec(section)?.[1];
      const name = `block ${index + 1}${title ? ` "${toLabel(title, 40)}"` : ''}`;
      sections.set(name, digestOf([String(sections.get(name) ?? ''), section]));
    }
  });
  return sections;
}

const listed = (verb: string, names: readonly string[]): string[] =>
  names.length ? [`${verb} ${listSome(names, NAMES_LISTED)}`] : [];

export function compareFingerprints(
  layer: 'tools' | 'system',
  before?: Fingerprint | null,
  after?: Fingerprint | null,
): PrefixChange | null {
  if (!before || !after || before === after) return null;
  const [earlier, later] = [[...before.keys()], [...after.keys()]];
  const changes = [
    ...listed(
      'added',
      later.filter((name) => !before.has(name)),
    ),
    ...listed(
      'removed',
      earlier.filter((name) => !after.has(name)),
    ),
    ...listed(
      'changed',
      later.filter((name) => before.has(name) && before.get(name) !== after.get(name)),
    ),
  ];
  const detail = changes.join('; ') || (earlier.join() === later.join() ? '' : 'the order changed');
  return detail ? { layer, detail: layer === 'system' ? `system prompt: ${detail}` : detail } : null;
}
