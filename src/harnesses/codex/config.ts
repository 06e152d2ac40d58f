import { basename, dirname, join } from 'node:path';
import type { Budget, ConfigEntry } from '../../config/config.ts';
import type { ConfigFiles } from '../../config/config-files.ts';
import {
  type Count,
  chooseModel,
  estimateFor,
  lineCount,
  mcpEntry,
  memoryEntry,
  notLoaded,
  type Resolver,
} from '../../config/resolver.ts';
import { checkAgainstSpec, readSkillFile, SKILL_FILE, skillEntry } from '../../config/skill-file.ts';
import { Failure } from '../../platform/failure.ts';
import { filesUnder } from '../../platform/files.ts';
import { formatTokens } from '../../text/format.ts';
import { countOf, fieldsOf, isFields, listOf, textOf, textsOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import { USABLE_SHARE, usableWindow } from './catalogue.ts';
import { codexHome } from './paths.ts';
import type { Settings } from './settings.ts';
import { PROFILE_FILES_SINCE, readSettings, SYSTEM_FOLDER } from './settings.ts';

const USUAL_MODEL = 'gpt-6.3-astra';
const USUAL_CAP_BYTES = 32_768;
const LISTING = { windowShare: 0.02, descriptionLength: 1024, deepestFolder: 6 };

interface Project extends Settings {
  files: ConfigFiles;
  home: string;
  count: Count;
}

function openProject(files: ConfigFiles, count: Count, profile?: string): Project {
  const home = codexHome(files.environment);
  const settings = readSettings(files, home, files.environment.cwd, profile);
  const named = settings.layers.find(({ scope }) => scope === 'profile');
  if (named && !files.exists(named.path)) throw new Failure(`there is no profile at ${named.path}`);
  if (settings.user.values.profile !== undefined)
    files.flaw('broken-json', settings.user.path, {
      detail: `"profile" stops Codex from starting since ${PROFILE_FILES_SINCE}`,
      fix: "Move the profile's settings to NAME.config.toml beside this file, and start Codex with --profile NAME.",
    });
  return { ...settings, files, home, count };
}

/** One file a folder. The project's files share a cap, and what is past it is cut from the deepest. */
function memoryEntries({ files, home, folders, layers, get, count }: Project): {
  entries: ConfigEntry[];
  budget: Budget;
} {
  const chosen = get('project_doc_max_bytes');
  const limit = typeof chosen === 'number' ? countOf(chosen) : USUAL_CAP_BYTES;
  const mistyped = layers.find(({ values }) => typeof (values.project_doc_max_bytes ?? 0) !== 'number');
  if (mistyped)
    files.flaw('broken-json', mistyped.path, {
      detail: 'project_doc_max_bytes must be a number',
      fix: 'Write it without quotes.',
    });
  const entries: ConfigEntry[] = [];
  let wanted = 0;
  const add = (paths: string[], scope: string) => {
    const [path, ...passedOver] = paths;
    const whole = path ? (files.text(path) ?? '') : '';
    if (path && whole.trim()) {
      const room = scope === 'user' ? Infinity : Math.max(0, limit - wanted);
      const bytes = Buffer.from(whole);
      const sent = bytes.subarray(0, Math.min(room, bytes.length)).toString();
      const entry = { ...memoryEntry(files, path, scope, sent, count), lines: lineCount(sent) };
      wanted += scope === 'user' ? 0 : bytes.length;
      const note = room ? `cut after line ${lineCount(sent)} of ${lineCount(whole)}` : 'past the cap';
      const fix = `The project's files share ${formatTokens(limit)} bytes. Shorten the ones above it, or raise project_doc_max_bytes.`;
      if (bytes.length > room)
        files.flaw('memory-cut', path, {
          detail: room ? note : 'none of it is sent',
          tokens: count(whole.slice(sent.length)),
          fix,
        });
      entries.push(bytes.length <= room ? entry : room ? { ...entry, note } : notLoaded(entry, note));
    }
    for (const other of passedOver)
      entries.push(
        notLoaded(
          memoryEntry(files, other, scope, '', () => 0),
          `${toLabel(basename(path ?? ''))} is read in its place`,
        ),
      );
  };
  const names = ['AGENTS.override.md', 'AGENTS.md'];
  add(
    names.map((name) => join(home, name)).filter((path) => files.text(path)?.trim()),
    'user',
  );
  const inProject = [...new Set([...names, ...textsOf(get('project_doc_fallback_filenames')).filter(Boolean)])];
  for (const folder of folders)
    add(
      inProject.map((name) => join(folder, name)).filter((path) => files.exists(path)),
      'project',
    );
  return { entries, budget: { name: 'AGENTS.md files', unit: 'bytes', limit, wanted } };
}

function skillEntries(
  { files, home, folders, layers, get, count }: Project,
  modelWindow: number,
): { entries: ConfigEntry[]; budget: Budget } {
  const roots = [
    ...folders.flatMap((folder) =>
      ['.agents', '.codex'].map((name) => ['project', join(folder, name, 'skills')] as const),
    ),
    ['user', join(files.environment.home, '.agents', 'skills')],
    ['user', join(home, 'skills')],
    ['managed', join(SYSTEM_FOLDER, 'skills')],
  ] as const;
  const settings = layers.flatMap(({ values }) => listOf(fieldsOf(values.skills).config).map(fieldsOf));
  const isDescribed = fieldsOf(get('features')).omit_skill_descriptions === false;
  const seen = new Set<string>();
  const listedAt = new Map<string, string>();
  const entries = roots.flatMap(([scope, root]) =>
    (files.exists(root) ? filesUnder(root, (name) => name === SKILL_FILE, LISTING.deepestFolder).sort() : []).flatMap(
      (path): ConfigEntry[] => {
        const place = path.slice(root.length + 1);
        const skill = /(^|[\\/])\./.test(place) || seen.has(files.realPath(path)) ? null : readSkillFile(files, path);
        seen.add(files.realPath(path));
        if (!skill) return [];
        const name = skill.declaredName || basename(dirname(path));
        const isImplicit = !/^\s*allow_implicit_invocation:\s*false/m.test(
          files.text(join(dirname(path), 'agents', 'openai.yaml')) ?? '',
        );
        const description = isDescribed
          ? `${skill.description.replace(/\s+/g, ' ').slice(0, LISTING.descriptionLength)} `
          : '';
        const entry = skillEntry(
          skill,
          { name, scope, line: isImplicit ? `- ${name}: ${description}(file: r0/${place})` : null },
          count,
        );
        if (
          settings.some(
            (own) => own.enabled === false && (own.name === name || [path, dirname(path)].includes(textOf(own.path))),
          )
        )
          return [notLoaded(entry, 'disabled')];
        checkAgainstSpec(files, skill, entry.name);
        if (!skill.description) return [notLoaded(entry, 'it has no description')];
        if (!isImplicit) return [{ ...entry, note: 'only you can invoke it' }];
        const twin = listedAt.get(name);
        if (twin)
          files.flaw('skill-duplicate', path, {
            subject: entry.name,
            detail: `also in ${files.nameOf(twin)}`,
            tokens: entry.tokens ?? 0,
            fix: 'Keep one copy.',
          });
        listedAt.set(name, path);
        return [isDescribed ? entry : { ...entry, listing: 'name-only', note: 'Codex lists names and paths' }];
      },
    ),
  );
  const limit = Math.floor((modelWindow / USABLE_SHARE) * LISTING.windowShare);
  let wanted = 0;
  for (const { name, path, tokens } of entries.filter((entry) => entry.loading === 'always')) {
    wanted += tokens ?? 0;
    if (wanted > limit)
      files.flaw('skill-listing-overflow', path, {
        subject: name,
        tokens: tokens ?? 0,
        fix: 'Codex shortens descriptions first, then leaves skills out. Remove or disable those that you do not use.',
      });
  }
  return { entries, budget: { name: 'Skill listing', unit: 'tokens', limit, wanted } };
}

function mcpEntries({ layers }: Project): ConfigEntry[] {
  const servers = new Map<string, ConfigEntry>();
  for (const { scope, path, values } of layers.toReversed()) {
    for (const [name, definition] of Object.entries(fieldsOf(values.mcp_servers))) {
      if (!isFields(definition)) continue;
      const entry = mcpEntry(name, definition, path, scope, true);
      servers.set(name, definition.enabled === false ? notLoaded(entry, 'disabled') : entry);
    }
  }
  return [...servers.values()];
}

export const codexConfig: Resolver = {
  resolve(files, choice) {
    const project = openProject(files, choice.countExactly ?? estimateFor('o200k'), choice.profile);
    const [model, modelSource] = chooseModel(choice, textOf(project.get('model')), USUAL_MODEL);
    const modelWindow = choice.windowFor?.(model) ?? usableWindow(model, countOf(project.get('model_context_window')));
    const [memory, skills] = [memoryEntries(project), skillEntries(project, modelWindow)];
    return {
      model,
      modelSource,
      modelWindow,
      isExact: choice.countExactly !== undefined,
      entries: [...memory.entries, ...skills.entries, ...mcpEntries(project)],
      budgets: [memory.budget, skills.budget],
      switches: [],
      effectOf: (kind) => ({
        now: 'waits',
        until: kind === 'mcp' ? 'a restart' : 'a new thread, or a resume, which appends a new copy',
      }),
    };
  },
};
