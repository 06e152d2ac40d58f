import { posix } from 'node:path';
import type { Action } from '../../session/events.ts';
import { countOf, type Fields, fieldsOf, listOf, parseFields, textOf, textsOf } from '../../text/json-values.ts';
import { shortPath, toId, toLabel } from '../../text/plain-text.ts';
import { roughly } from '../../tokens/estimate.ts';
import { patchedFile, subjectOf } from '../shared/call-subject.ts';
import { commandLabel } from '../shared/command-label.ts';
import { ownedBy, serverOf } from '../shared/owners.ts';
import { labelOf, type NamedPart, type Part, toolTitle } from '../shared/parts.ts';
import { imagePart } from './message-parts.ts';

/** Codex has no tool for reading: it prints a file, or a stretch of one, with a command. */
const READS = [/^cat ()([^\s|;&<>-][^\s|;&<>]*)$/, /^sed -n '?([\d,]+)p'? ([^\s|;&<>]+)$/];
const WORKDIR = /\bworkdir"?\s*:\s*"([^"]*)/;
const COMMAND_IN_SCRIPT = /\bcmd"?\s*:\s*(["'`])((?:(?!\1)[^\\]|\\.){0,400})/s;

function commandAction(tool: string, command: string, cwd: string, workdir: string): Action {
  const line = command.slice(0, 400).replace(/^cd \S+ *(&&|;|\n)\s*/, '');
  const [, range, file] = READS.map((pattern) => pattern.exec(line)).find(Boolean) ?? [];
  if (!file) return { kind: 'command', tool, target: toLabel(commandLabel(command)) };
  const [folder = '', name = ''] = [/^cd (\S+)/.exec(command)?.[1], file].map((path) =>
    path?.replace(/^["']|["']$/g, ''),
  );
  const path = [workdir, folder, name].reduce(
    (base, next) => (/^([/~]|\w:)/.test(next) ? next : posix.join(base, next)),
    cwd,
  );
  return { kind: 'read', tool: 'Read', target: toLabel(shortPath(path, cwd)), range: range || undefined };
}

/** A list is a shell with its script, or a program with its arguments. */
function lineOf(command: unknown): string {
  const words = textsOf([command].flat());
  if (words.length < 2 || (/^-(l?c|Command)$/i.test(words.at(-2) ?? '') && /sh(ell)?(\.exe)?$/.test(words[0] ?? '')))
    return words.at(-1) ?? '';
  return words.map((word) => (/^[\w./=-]+$/.test(word) ? word : JSON.stringify(word))).join(' ');
}

function actionOf(call: Fields, input: string, cwd: string): Action {
  // Current models call every tool from a script, through one tool named exec.
  const inScript = call.name === 'exec' ? [...input.matchAll(/\btools\.(\w+)\(/g)].map((match) => match[1]) : [];
  const name = [textOf(call.namespace).replace(/__$/, ''), inScript[0] ?? textOf(call.name)]
    .filter((word, index) => index || word.startsWith('mcp__'))
    .join('__');
  const tool = toLabel(toolTitle(name));
  const file = name === 'apply_patch' && patchedFile(input);
  if (file) return { kind: 'edit', tool: 'Patch', target: toLabel(shortPath(file, cwd)) };
  const values = inScript.length || !input.startsWith('{') ? {} : fieldsOf(parseFields(input));
  const scripted = inScript.length
    ? COMMAND_IN_SCRIPT.exec(input)?.[2]?.replace(/\\(.)/g, (_whole, own) => (own === 'n' ? '\n' : own))
    : undefined;
  const command = scripted ?? lineOf(values.cmd ?? values.command);
  if (!command) return { kind: 'other', tool, target: subjectOf(values, cwd, name.startsWith('mcp__')) };
  return commandAction(
    'Shell',
    inScript.length > 1 ? `${command}; …` : command,
    cwd,
    WORKDIR.exec(input.slice(0, 2000))?.[1] ?? '',
  );
}

export function callPart(call: Fields, cwd: string): Part {
  const given = call.arguments ?? call.input ?? call.action ?? '';
  const input = typeof given === 'string' ? given : JSON.stringify(given);
  const named = call.name ? call : { name: textOf(call.type).replace(/_call$/, '') };
  const action = actionOf(named, input, cwd);
  const server = action.tool.includes(': ') && action.tool.split(': ')[0];
  return {
    category: 'toolCalls',
    label: labelOf(action),
    action,
    uses: server ? `mcp:${server}` : undefined,
    texts: [textOf(call.name), input],
    markup: { call: 1 },
  };
}

/** A search's results enter the context, but are not recorded. */
export const searchResultsPart = (): Part => ({
  category: 'toolResults',
  label: 'Web search results',
  texts: [],
  unseen: roughly(4000),
  isOpaque: true,
});

/** The rollout can hold more of an output than the client sends. */
const SENT_LIMIT = { tokens: 12_000, bytesPerToken: 4 };
const FAILURE = /^(?:Process exited with code|Exit code:) [1-9]|^Script failed|"exit_code":[1-9]/m;

export function outputPart(output: Fields, metadata: Fields, call: Part | undefined): Part {
  const blocks = typeof output.output === 'string' ? [{ text: output.output }] : listOf(output.output).map(fieldsOf);
  const limit = (countOf(metadata.fallback_token_limit_override) || SENT_LIMIT.tokens) * SENT_LIMIT.bytesPerToken;
  const whole = blocks.map((block) => textOf(block.text)).join('\n');
  const text = whole.length > limit ? `${whole.slice(0, limit / 2)}\n…\n${whole.slice(-limit / 2)}` : whole;
  const image = blocks.find((block) => 'image_url' in block);
  // The lines before the output hold a timing and an id, which differ between two runs with the same output.
  const start = text.slice(0, 300).indexOf('Output:\n');
  return {
    ...(image && imagePart(image)),
    id: toId(textOf(output.call_id)) || undefined,
    category: 'toolResults',
    label: call?.label ?? 'Tool result',
    action: call?.action,
    hasFailed: FAILURE.test(text.slice(0, 300)),
    texts: [text],
    sameIf: [text.slice(Math.max(0, start))],
    markup: { result: 1 },
  };
}

/** Definitions, which may be grouped in namespaces. */
export function toolParts(tools: unknown, namespace = ''): NamedPart[] {
  return listOf(tools)
    .map(fieldsOf)
    .flatMap((tool): NamedPart[] => {
      const name = toLabel(textOf(tool.name ?? tool.type));
      if (tool.type === 'namespace' && !namespace) return toolParts(tool.tools, name || 'functions');
      const server = serverOf(namespace || name);
      const title = namespace && namespace !== 'functions' ? `${server ?? namespace}: ${name}` : name;
      return [
        {
          id: `tool:${title}`,
          category: server ? 'mcp' : 'systemTools',
          label: `Tool ${title}`,
          owners: server ? ownedBy('mcp', server) : undefined,
          texts: [JSON.stringify(tool)],
        },
      ];
    });
}

export const toolName = ({ id }: NamedPart): string => id.slice('tool:'.length);
