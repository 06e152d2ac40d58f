import { basename, dirname, isAbsolute, join } from 'node:path';
import { groupBy } from '../../../collections/group-by.ts';
import type { ConfigEntry } from '../../../config/config.ts';
import type { ConfigFiles } from '../../../config/config-files.ts';
import {
  firstInstructions,
  foldersToRoot,
  type InstructionFormat,
  instructionEntries,
} from '../../../config/instruction-files.ts';
import { nestedFiles } from '../../../config/nested-files.ts';
import { type Count, notLoaded } from '../../../config/resolver.ts';
import { type Fields, textsOf } from '../../../text/json-values.ts';
import { library } from '../../../text/libraries.ts';
import { expandHome } from '../../../text/plain-text.ts';
import { opencodeConfigFolder } from '../paths.ts';

const PROJECT_NAMES = ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'];

function matching(files: ConfigFiles, pattern: string): string[] {
  const { base, glob, isGlob } = library('picomatch').scan(pattern.replaceAll('\\', '/'));
  if (!isGlob) return [join(pattern)];
  const isMatch = library('picomatch')(glob, { dot: true });
  const paths = glob.includes('/') ? files.markdownUnder(join(base)) : files.list(join(base)).map(({ path }) => path);
  return paths.filter(
    (path) => isMatch(path.slice(base.length + 1).replaceAll('\\', '/')) && files.stat(path)?.isFile(),
  );
}

/** In the order in which the client sends them. Version 2 reads no CLAUDE.md. */
export function opencodeMemory(files: ConfigFiles, settings: Fields, count: Count, isSecond: boolean): ConfigEntry[] {
  const { environment } = files;
  const { cwd, home, variables } = environment;
  const readsClaude =
    !isSecond && !variables.OPENCODE_DISABLE_CLAUDE_CODE && !variables.OPENCODE_DISABLE_CLAUDE_CODE_PROMPT;
  const names = PROJECT_NAMES.filter((name) => (isSecond ? name === 'AGENTS.md' : readsClaude || name !== 'CLAUDE.md'));
  const format: InstructionFormat = { count, wrap: (path, text) => `Instructions from: ${path}\n${text}\n` };
  const places = foldersToRoot(cwd);
  const user = [
    join(opencodeConfigFolder(environment), 'AGENTS.md'),
    ...(readsClaude ? [join(home, '.claude', 'CLAUDE.md')] : []),
  ];
  const [sent = [], ...hidden] = names
    .map((name) => places.map((place) => join(place, name)).filter((path) => files.exists(path)))
    .filter((paths) => paths.length);
  const listed = textsOf(settings.instructions)
    .filter((pattern) => !/^https?:/.test(pattern))
    .map((pattern) => expandHome(pattern, home))
    .flatMap((pattern) => (isAbsolute(pattern) ? [pattern] : places.map((place) => join(place, pattern))))
    .flatMap((pattern) => matching(files, pattern));
  const always = new Set([...sent, ...listed]);
  const entriesOf = (paths: Iterable<string>, note?: string) =>
    [...paths].flatMap((path) => instructionEntries(files, ['project', path], format, note));
  // In a folder below, the first of the names that is there is sent.
  const nested = groupBy(nestedFiles(cwd, names), dirname).flatMap(([, paths]) =>
    paths.toSorted((a, b) => names.indexOf(basename(a)) - names.indexOf(basename(b))).slice(0, 1),
  );
  return [
    ...firstInstructions(files, 'user', user, format),
    ...entriesOf(always),
    ...entriesOf(hidden.flat().filter((path) => !always.has(path))).map((entry) =>
      notLoaded(entry, `hidden by ${files.nameOf(sent[0] ?? '')}`),
    ),
    ...entriesOf(
      nested.filter((path) => !always.has(path)),
      'when a file in its folder is read',
    ),
  ];
}
