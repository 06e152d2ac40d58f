import { serverKey } from '../../config/config.ts';
import type { Category } from '../../session/categories.ts';
import { type Fields, fieldsOf, listOf, textOf, textsOf } from '../../text/json-values.ts';
import { shortPath, toLabel } from '../../text/plain-text.ts';
import { roughly } from '../../tokens/estimate.ts';
import { listedName, listingOwners, ownedBy, serverOf } from '../shared/owners.ts';
import type { Part } from '../shared/parts.ts';
import { contentOf } from './parts.ts';
import { userTextPart } from './user-parts.ts';

interface Kind {
  category?: Category;
  label?: (attachment: Fields, cwd: string) => string;
  /** For clients that do not record the rendered text: the recorded part of it, or null if nothing is sent. */
  texts?: (attachment: Fields) => string[] | null;
  /** …and the typical size of the wording that the client puts around that. */
  wording?: number;
  ties?: (attachment: Fields) => Pick<Part, 'owners' | 'listsAll' | 'uses'>;
}

const named = (label: string) => () => label;
const aboutFile = (prefix: string) => (attachment: Fields, cwd: string) =>
  prefix + shortPath(textOf(attachment.filename ?? attachment.path), cwd);
const field = (key: string) => (attachment: Fields) =>
  typeof attachment[key] === 'string' ? [attachment[key]] : textsOf(attachment[key]);
const asJson = (key: string) => (attachment: Fields) =>
  listOf(attachment[key]).map((entry) => JSON.stringify(Object.values(fieldsOf(entry))));
const fixed = (wording: number): Kind => ({ texts: () => [], wording });
const hook = (texts: Kind['texts']): Kind => ({
  category: 'hooks',
  label: (a) => `Hook ${textOf(a.hookName)}`,
  texts,
  wording: 25,
  ties: (a) => ({ owners: ownedBy('hook', textOf(a.hookEvent)) }),
});

const TOKENS_PER_LINE_NUMBER = ' 100\t';
function numberedLines(attachment: Fields): string[] {
  const text = textOf(fieldsOf(fieldsOf(attachment.content).file).content);
  return [text.replaceAll('\n', `\n${TOKENS_PER_LINE_NUMBER}`)];
}

export const SENDS_PLAIN_OUTPUT = ['SessionStart', 'UserPromptSubmit', 'UserPromptExpansion'];

const KINDS = new Map<string, Kind>(
  Object.entries({
    skill_listing: {
      category: 'skills',
      label: named('Skill listing'),
      texts: field('content'),
      wording: 30,
      ties: (a) => ({
        owners: listingOwners('skill', textOf(a.content).split(/\n(?=- )/), listedName, (line) => !line.includes(': ')),
        listsAll: a.isInitial ? 'skill' : undefined,
      }),
    },
    dynamic_skill: { category: 'skills', label: named('Skill listing') },
    invoked_skills: {
      category: 'skills',
      label: named('Skills kept after compaction'),
      texts: asJson('skills'),
      wording: 100,
    },
    agent_listing_delta: {
      category: 'agents',
      label: named('Agent listing'),
      texts: field('addedLines'),
      wording: 60,
      ties: (a) => ({
        owners: listingOwners('agent', textsOf(a.addedLines), listedName),
        listsAll: a.isInitial ? 'agent' : undefined,
      }),
    },
    mcp_instructions_delta: {
      category: 'mcp',
      label: named('MCP server instructions'),
      texts: field('addedBlocks'),
      ties: (a) => ({
        owners: listingOwners('mcp', textsOf(a.addedBlocks), (block) => serverKey(/^## (.+)/.exec(block)?.[1] ?? '')),
      }),
      wording: 50,
    },
    deferred_tools_delta: {
      category: 'systemTools',
      label: named('Deferred tool names'),
      texts: field('addedLines'),
      wording: 90,
    },
    nested_memory: {
      category: 'memory',
      label: aboutFile(''),
      ties: (a) => ({ owners: ownedBy('memory', textOf(a.path)), uses: `memory:${textOf(a.path)}` }),
      texts: (a) => [textOf(a.path), textOf(fieldsOf(a.content).content)],
      wording: 20,
    },
    output_style_instructions: {
      category: 'systemPrompt',
      label: named('Output style'),
      ties: () => ({ owners: ownedBy('outputStyle', '') }),
    },
    hook_success: hook((a) =>
      a.content && SENDS_PLAIN_OUTPUT.includes(textOf(a.hookEvent)) ? field('content')(a) : null,
    ),
    hook_additional_context: hook(field('content')),
    hook_blocking_error: hook((a) => [JSON.stringify(a.blockingError ?? '')]),
    async_hook_response: hook((a) => {
      const { systemMessage, hookSpecificOutput } = fieldsOf(a.response);
      const texts = textsOf([systemMessage, fieldsOf(hookSpecificOutput).additionalContext]);
      return texts.length ? texts : null;
    }),
    file: { category: 'toolResults', label: aboutFile('Read '), texts: numberedLines, wording: 100 },
    directory: { category: 'toolResults', label: aboutFile('List '), texts: field('content'), wording: 80 },
    edited_text_file: {
      label: aboutFile('Changed on disk: '),
      texts: field('snippet'),
      ties: (a) => ({ owners: ownedBy('memory', textOf(a.filename)).map((owner) => ({ ...owner, isNote: true })) }),
      wording: 110,
    },
    compact_file_reference: { label: aboutFile('File reference: '), ...fixed(80) },
    selected_lines_in_ide: { label: aboutFile('Selection in '), texts: field('content'), wording: 60 },
    opened_file_in_ide: { label: named('Editor context'), ...fixed(60) },
    diagnostics: {
      texts: (a) =>
        listOf(a.files).flatMap((file) =>
          listOf(fieldsOf(file).diagnostics).map(
            (d) => `  [Line 10:10] ${textOf(fieldsOf(d).message)} [code] (source)`,
          ),
        ),
      wording: 50,
    },
    task_reminder: {
      texts: (a) => listOf(a.content).map((task) => `#1. [pending] ${textOf(fieldsOf(task).subject)}`),
      wording: 132,
    },
    todo_reminder: { texts: asJson('content'), wording: 130 },
    total_tokens_reminder: { label: named('Token budget reminder'), texts: field('text'), wording: 10 },
    auto_mode_rules: { texts: field('text') },
    auto_mode: fixed(250),
    auto_mode_exit: fixed(80),
    plan_mode: fixed(1000),
    plan_mode_exit: fixed(50),
    date_change: fixed(50),
    ultra_effort_enter: fixed(150),
    remote_session_change: { label: named('Commit attribution') },
    session_context: { label: named('Git status') },
    model: { label: named('Model identity') },
  } satisfies Record<string, Kind>),
);

const sentenceCase = (type: string) => type.charAt(0).toUpperCase() + type.slice(1).replaceAll('_', ' ');

/** One part a file, cut from the rendered text at the headings that name them. */
function instructionParts(attachment: Fields, rendered: string, cwd: string): Part[] {
  let searchFrom = 0;
  const files = listOf(attachment.files).map((value) => {
    const { path, content } = fieldsOf(value);
    const start = rendered.indexOf(`Contents of ${textOf(path)}`, searchFrom);
    searchFrom = Math.max(searchFrom, start + 1);
    return {
      start,
      owners: ownedBy('memory', textOf(path)),
      label: toLabel(shortPath(textOf(path), cwd)),
      content: textOf(content),
    };
  });
  const isCut = files.every((file) => file.start >= 0);
  if (!files.length) return [{ category: 'memory', label: 'Memory files changed', texts: [rendered] }];
  return files.map(({ start, label, content, owners }, index) => ({
    category: 'memory',
    owners,
    listsAll: attachment.changed ? undefined : 'memory',
    label,
    texts: [isCut ? rendered.slice(index ? start : 0, files[index + 1]?.start) : content],
  }));
}

/** Splits a list of deferred tools, so that MCP servers are charged for their own names. */
function deferredParts(part: Part): Part[] {
  const lines = part.texts.flatMap((text) => text.split('\n'));
  const mcp = lines.filter((line) => line.startsWith('mcp__'));
  const own = { ...part, texts: [lines.filter((line) => !line.startsWith('mcp__')).join('\n')] };
  return mcp.length
    ? [
        own,
        {
          category: 'mcp',
          label: 'Deferred MCP tool names',
          texts: [mcp.join('\n')],
          owners: listingOwners('mcp', mcp, serverOf),
        },
      ]
    : [own];
}

/** `recordsRendering`: this client records the text of what it sends, so an attachment without it was not sent. */
export function attachmentParts(row: Fields, cwd: string, recordsRendering: boolean): Part[] {
  const attachment = fieldsOf(row.attachment);
  const type = textOf(attachment.type);
  const rendered = listOf(row.rendered).flatMap((message) => {
    const { content } = fieldsOf(message);
    return typeof content === 'string' ? [{ type: 'text', text: content }] : listOf(content);
  });
  const content = rendered.length ? contentOf(rendered) : null;
  if (type === 'instructions') return instructionParts(attachment, content?.texts.join('\n') ?? '', cwd);
  if (type === 'queued_command') {
    const typed = contentOf(attachment.prompt);
    const { category, label } = userTextPart(typed.texts.join('\n'), attachment);
    return [{ category, label, ...(content ?? { ...typed, unseen: typed.unseen ?? roughly(50) }) }];
  }
  const kind = KINDS.get(type) ?? (type.includes('hook') ? hook(undefined) : {});
  const texts = content || (recordsRendering && type !== 'auto_mode_rules') ? null : kind.texts?.(attachment);
  const sent = content ?? (texts && { texts, unseen: roughly(kind.wording ?? 0), isOpaque: texts.length === 0 });
  if (!sent) return [];
  const part = {
    category: kind.category ?? 'reminders',
    label: toLabel(kind.label?.(attachment, cwd) ?? sentenceCase(type)),
    ...sent,
    ...kind.ties?.(attachment),
  };
  return type === 'deferred_tools_delta' ? deferredParts(part) : [part];
}
