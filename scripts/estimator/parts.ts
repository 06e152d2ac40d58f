import type { Harness } from '../../src/harnesses/harness.ts';
import type { NamedPart } from '../../src/harnesses/shared/parts.ts';
import { Itemising } from '../../src/reading/itemising.ts';
import type { Emit, SessionEvent } from '../../src/session/events.ts';

/** Reads a transcript, and shows each part, with its text, just before it becomes an item. */
export function readParts(
  harness: Harness,
  path: string,
  onPart: (part: NamedPart) => void,
  emit: Emit<SessionEvent>,
): void {
  const source = harness.sourceOf(path);
  const createItemiser = () => {
    const itemiser = harness.createItemiser();
    return {
      partsOf(...args: Parameters<typeof itemiser.partsOf>) {
        const parts = itemiser.partsOf(...args);
        for (const part of [...(parts.system ?? []), ...(parts.tools ?? []), ...parts.conversation]) onPart(part);
        return parts;
      },
    };
  };
  const scanner = harness.createScanner(new Itemising({ ...harness, createItemiser }, source, emit).apply, source);
  source.open().read((record, position) => scanner.read(record, position));
}
