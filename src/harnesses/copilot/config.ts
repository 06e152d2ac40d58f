import { dirname, join, resolve } from 'node:path';
import type { ConfigEntry } from '../../config/config.ts';
import type { ConfigFiles } from '../../config/config-files.ts';
import { parseDocument, scalarOf } from '../../config/front-matter.ts';
import { type InstructionFormat, instructionEntries, mentionedPaths } from '../../config/instruction-files.ts';
import { listedAgents, listedSkills, type ScopedFolder } from '../../config/listed-skills.ts';
import { serverEntries } from '../../config/mcp-servers.ts';
import { nestedFiles } from '../../config/nested-files.ts';
import { type Count, chooseModel, estimateFor, type Resolver } from '../../config/resolver.ts';
import type { SkillFile } from '../../config/skill-file.ts';
import { resolveModel } from '../../models/resolve.ts';
import { ancestorsOf, isInside, realPath } from '../../platform/files.ts';
import { gitRootOf } from '../../platform/repository.ts';
import { textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import { copilotHome } from './discovery.ts';
import { ASSUMED_WINDOW } from './policy.ts';

const PROJECT_FILES = [join('.github', 'copilot-instructions.md'), 'AGENTS.md', 'CLAUDE.md', 'GEMINI.md'];
const DEEPEST_IMPORT = 5;
/** Skills past this many characters of the listing are given by name only. */
const LISTING_CHARACTERS = 15_000;

function withImports(
  files: ConfigFiles,
  [scope, path]: ScopedFolder,
  count: Count,
  seen: Set<string>,
  chain: readonly string[] = [],
): ConfigEntry[] {
  if (seen.has(files.realPath(path)) || chain.length > DEEPEST_IMPORT) return [];
  seen.add(files.realPath(path));
  const tag = chain.length ? 'imported_custom_instruction' : 'custom_instruction';
  const wrap = (_path: string, text: string) =>
    `<${tag}${chain.length ? ` source="${path}"` : ''}>\n${text}\n</${tag}>\n\n`;
  return instructionEntries(files, [scope, path], { count, wrap }).flatMap((entry) => [
    { ...entry, importedBy: chain.at(-1), depth: chain.length },
    ...mentionedPaths(files.text(path) ?? '')
      .map((written) => resolve(dirname(path), written))
      .filter((target) => files.stat(target)?.isFile())
      .flatMap((target) => withImports(files, [scope, target], count, seen, [...chain, path])),
  ]);
}

/** One that is for every file is sent whole. Of the others only the pattern and the path are. */
function scopedRules(files: ConfigFiles, [scope, folder]: ScopedFolder, count: Count): ConfigEntry[] {
  return files
    .markdownUnder(folder)
    .filter((path) => path.endsWith('.instructions.md'))
    .flatMap((path) => {
      const pattern = scalarOf(parseDocument(files.text(path) ?? '').data.applyTo);
      const note = pattern && !/^\*\*(\/\*)?$/.test(pattern) ? `for ${toLabel(pattern, 60)}` : undefined;
      return instructionEntries(files, [scope, path], { count, wrap: (_path, text) => text }, note);
    });
}

function withinListing(files: ConfigFiles, skills: ConfigEntry[], lengths: Map<string, number>, count: Count) {
  let wanted = 0;
  const entries = skills.map((entry): ConfigEntry => {
    if (entry.loading !== 'always') return entry;
    wanted += lengths.get(entry.path) ?? 0;
    if (wanted <= LISTING_CHARACTERS) return entry;
    files.flaw('skill-listing-overflow', entry.path, { subject: entry.name, tokens: entry.tokens ?? 0 });
    return { ...entry, listing: 'name-only', tokens: count(`${entry.name}, `) };
  });
  return { entries, budget: { name: 'Skill listing', unit: 'characters', limit: LISTING_CHARACTERS, wanted } };
}

function skillsIn(files: ConfigFiles, folders: readonly ScopedFolder[], count: Count) {
  const lengths = new Map<string, number>();
  const tagsOf = ({ path, description }: SkillFile, name: string, location: string) => {
    const empty = '<skill>\n  <name></name>\n  <description></description>\n  <location></location>\n</skill>\n';
    lengths.set(path, (empty + name + description + location).length);
    return { name, description, location };
  };
  return withinListing(files, listedSkills(files, folders, { count, tagsOf, hidesManual: true }), lengths, count);
}

export const copilotConfig: Resolver = {
  resolve(files, choice) {
    const { cwd, home, variables } = files.environment;
    const [folder, root] = [realPath(copilotHome(files.environment)), gitRootOf(cwd) ?? cwd];
    const configured =
      variables.COPILOT_MODEL || textOf(files.json(join(folder, 'settings.json'), { allowsComments: true }).model);
    const [model, modelSource] = chooseModel(choice, configured === 'auto' ? '' : configured, 'claude-sonnet-4.6');
    const count = estimateFor(resolveModel(model).tokenizer);
    const places = ancestorsOf(cwd).filter((above) => isInside(root, above));
    const inProject = (...names: string[]) =>
      places.flatMap((place) => names.map((name): ScopedFolder => ['project', join(place, name)]));
    const inUser = (name: string): ScopedFolder => ['user', join(folder, name)];
    const seen = new Set<string>();
    const format: InstructionFormat = { count, wrap: (_path, text) => text };
    const skills = skillsIn(
      files,
      [
        ...inProject('.github/skills', '.agents/skills', '.claude/skills').filter(() => root !== home),
        inUser('skills'),
        ['user', join(home, '.agents', 'skills')],
      ],
      count,
    );
    const serverFiles = [...inProject('.mcp.json', '.github/mcp.json'), inUser('mcp-config.json')].map(
      ([scope, path]) => ({ scope, path, servers: files.json(path).mcpServers }),
    );
    const last = choice.lastSetup();
    return {
      model,
      modelSource,
      modelWindow: choice.windowFor?.(model) ?? (last?.model === model ? last.recordedWindow : null) ?? ASSUMED_WINDOW,
      entries: [
        ...[inUser('copilot-instructions.md'), ...inProject(...PROJECT_FILES)].flatMap((file) =>
          withImports(files, file, count, seen),
        ),
        ...[inUser('instructions'), ...inProject('.github/instructions')].flatMap((own) =>
          scopedRules(files, own, count),
        ),
        ...nestedFiles(cwd, ['AGENTS.md']).flatMap((path) =>
          instructionEntries(files, ['project', path], format, 'when its folder is touched'),
        ),
        ...skills.entries,
        ...listedAgents(
          files,
          [inUser('agents'), ...inProject('.github/agents')],
          count,
          ({ description }) => !description && 'it needs a description',
        ),
        ...serverEntries(files, serverFiles, {
          whyOff: (_name, { disabled }) => disabled === true && 'disabled',
          fix: 'Name the tools that you use under "tools" in the server\'s entry, or remove the server.',
        }),
      ],
      budgets: [skills.budget],
      switches: [],
      effectOf: (kind) => ({
        now: 'waits',
        until: 'a restart',
        breaksOnResume: true,
        from: kind === 'mcp' || kind === 'agent' ? 'tools' : 'system',
      }),
    };
  },
};
