import type { ContentEvent } from '../../session/events.ts';
import { type Fields, fieldsOf, listOf, textOf } from '../../text/json-values.ts';
import { type Itemiser, type NamedPart, numbered, type Part, type Parts } from '../shared/parts.ts';
import { ItemParts, thinkingPart } from './item-parts.ts';
import { searchResultsPart, toolName, toolParts } from './tool-parts.ts';

const isToolList = (item: Fields) => item.type === 'additional_tools';

function systemPartsOf(meta: Fields): Part[] {
  const text = textOf(fieldsOf(meta.base_instructions).text ?? meta.instructions);
  return text ? [{ id: 'system', category: 'systemPrompt', label: 'System prompt', texts: [text] }] : [];
}

/** Takes a Codex rollout's records apart. */
export class CodexItemiser implements Itemiser {
  readonly #tools = new Map<string, NamedPart>();
  #items = new ItemParts();

  partsOf(record: Fields, content: ContentEvent, cwd: string): Parts {
    const { aspect, position, sourceKey } = content;
    // Neither of these has a record of its own.
    if (aspect === 'thinking') return { conversation: [{ ...thinkingPart(), id: `${position}:0` }] };
    if (aspect === 'results') return { conversation: [{ ...searchResultsPart(), id: `${position}:1` }] };
    const payload = fieldsOf(record.payload);
    const isCompaction = record.type === 'compacted';
    const toolLists = (isCompaction ? listOf(payload.replacement_history).map(fieldsOf) : [payload]).filter(isToolList);
    if (isCompaction && toolLists.length) this.#tools.clear();
    for (const part of toolLists.flatMap((list) => toolParts(list.tools)))
      this.#tools.set(toolName(part), { ...part, place: { position, sourceKey } });
    const parts = numbered(
      isCompaction
        ? this.#compacted(payload, cwd)
        : record.type === 'session_meta'
          ? systemPartsOf(payload)
          : this.#items.of(payload, fieldsOf(record.metadata), cwd),
      String(position),
    );
    const system = parts.findLast((part) => part.id === 'system');
    return {
      conversation: system ? parts.filter((part) => part.id !== 'system') : parts,
      system: system && [system],
      tools: toolLists.length ? [...this.#tools.values()] : undefined,
    };
  }

  #compacted({ message, replacement_history }: Fields, cwd: string): Part[] {
    // The calls that it remembers have left the window.
    this.#items = new ItemParts();
    const summary = textOf(message);
    const isSummary = (part: Part) => summary !== '' && part.texts.some((text) => text.endsWith(summary));
    const parts = listOf(replacement_history).flatMap((item) => this.#items.of(fieldsOf(item), {}, cwd));
    if (summary && !parts.some(isSummary)) parts.push({ category: 'summary', label: '', texts: [summary] });
    return parts.map((part) => ({
      ...part,
      ...(isSummary(part) && { category: 'summary', label: 'Compaction summary' }),
      uses: undefined,
    }));
  }
}
