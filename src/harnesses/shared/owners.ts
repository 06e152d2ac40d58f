import type { ConfigKind } from '../../config/config.ts';
import type { Owner } from '../../session/events.ts';
import { toLabel } from '../../text/plain-text.ts';

export const ownedBy = (kind: ConfigKind, name: string): Owner[] => [
  { key: `${kind}:${toLabel(name, 4096)}`, share: 1 },
];

/** Shares a listing among the things that it names, by the length of their pieces. */
export function listingOwners(
  kind: ConfigKind,
  pieces: readonly string[],
  nameOf: (piece: string) => string | undefined,
  isBare?: (piece: string) => boolean,
): Owner[] {
  const total = pieces.reduce((sum, piece) => sum + piece.length + 1, 0);
  return pieces.flatMap((piece) => {
    const name = nameOf(piece);
    return name
      ? [{ key: `${kind}:${toLabel(name)}`, share: (piece.length + 1) / total, isBare: isBare?.(piece) }]
      : [];
  });
}

/** Lines of the form `- name: description` or `- name (alias)`. */
export const listedName = (line: string): string | undefined => /^- (.{1,200}?)(?: \(|: |$)/m.exec(line)?.[1];

export const serverOf = (toolName: string): string | undefined => /^mcp__(.+?)(?:__|$)/.exec(toolName)?.[1];

/** A skill is also used by reading its file. */
export const skillReadIn = (path: string): string | undefined => /skills[\\/]([\w.-]+)[\\/]SKILL\.md$/.exec(path)?.[1];
