import type { Harness } from '../../harnesses/harness.ts';
import type { NamedPart } from '../../harnesses/shared/parts.ts';
import { CATEGORY_NAMES } from '../../render/primitives/theme.ts';
import type { ScanEvent } from '../../session/events.ts';
import type { Report } from './report.ts';

/** What is not known to be safe is named by its category alone. */
function redactPart(part: NamedPart, isPreamble: boolean): NamedPart {
  const { action, category, label } = part;
  const isOurs =
    (isPreamble && label.startsWith('Tool ')) || (category === 'hooks' && /^Hook \w+(:[\w-]+)?$/.test(label));
  return { ...part, label: action?.tool || (isOurs ? label : CATEGORY_NAMES[category].name) };
}

function redactEvent(event: ScanEvent): ScanEvent {
  if (event.type === 'title') return { ...event, title: '' };
  const change = (event.type === 'request' || event.type === 'revision') && event.request.change;
  // The others name a block of the system prompt by its first words.
  if (change && change.layer === 'system') change.detail = 'the system prompt changed';
  return event;
}

/** A harness whose sessions have no prompt, title, path or command line in any label, so that no format can show one. */
export const redacting = (harness: Harness): Harness => ({
  ...harness,
  createScanner: (emit, source, saved) =>
    harness.createScanner((event, subagentId) => emit(redactEvent(event), subagentId), source, saved),
  createItemiser() {
    const itemiser = harness.createItemiser();
    return {
      partsOf(record, content, cwd) {
        const { conversation, system, tools } = itemiser.partsOf(record, content, cwd);
        return {
          conversation: conversation.map((part) => redactPart(part, false)),
          system: system?.map((part) => redactPart(part, false)),
          tools: tools?.map((part) => redactPart(part, true)),
        };
      },
    };
  },
  subagentsOf: (session) => harness.subagentsOf(session).map(({ id, key }) => ({ id, key })),
});

/** The rest: where it lies, and what advice would have the summary keep. */
export function redactReport({ loaded, overview, related, limits }: Report): Report {
  const { compact } = overview.context.inputs.policy.commands;
  return {
    loaded,
    overview: {
      ...overview,
      advice: overview.advice.map((advice) => ({
        ...advice,
        command: advice.command?.startsWith(compact) ? compact : advice.command,
      })),
    },
    related: {
      ...related,
      subagents: related.subagents.map((subagent, index) => ({ ...subagent, key: '', id: `subagent ${index + 1}` })),
    },
    limits,
    isRedacted: true,
  };
}
