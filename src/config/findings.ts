import { groupBy } from '../collections/group-by.ts';
import { formatTokens, listSome } from '../text/format.ts';
import type { ConfigEntry, Flaw, FlawId, ResolvedConfig } from './config.ts';

export interface Finding {
  id: FlawId;
  severity: 'info' | 'warning';
  /** The file with the most at stake. */
  path: string;
  paths: string[];
  tokens: number | null;
  message: string;
  fix: string;
}

interface Kind {
  severity: Finding['severity'];
  /** What is said of one, and of several. */
  one: string;
  many: string;
  fix: string;
}

const warning = (one: string, many: string, fix: string): Kind => ({ severity: 'warning', one, many, fix });
const info = (one: string, many: string, fix: string): Kind => ({ severity: 'info', one, many, fix });

const KINDS: Record<FlawId, Kind> = {
  'unreadable-file': warning(
    'cannot be read',
    'files cannot be read',
    'Repair or remove it; nothing in it is counted here.',
  ),
  'broken-json': warning(
    'does not parse, so nothing in it applies',
    'files do not parse, so nothing in them applies',
    'Correct that line. JSON allows no comments and no trailing commas.',
  ),
  'not-utf8': warning(
    'is saved as UTF-16, which the client reads as garbage',
    'files are saved as UTF-16, which the client reads as garbage',
    'Save it as UTF-8. In Windows PowerShell, > and Out-File write UTF-16.',
  ),
  'setting-refused': warning(
    'has a setting that stops the client',
    'files have settings that stop the client',
    'Remove the setting.',
  ),
  'broken-front-matter': warning(
    'has front matter that does not parse, so all of it is ignored',
    'files have front matter that does not parse',
    'Put each value, and each glob in a list, in double quotes.',
  ),
  'broken-import': warning(
    'imports a file that does not load',
    'imports do not load',
    'Correct the path, which is relative to the importing file, or put it in backticks if it is no import.',
  ),
  'import-too-deep': warning(
    'imports a file too deep to load',
    'imports are too deep to load',
    'Import that file from nearer the top.',
  ),
  'import-loop': info(
    'imports a file that led to it',
    'imports form loops',
    'Remove the import; each file loads once anyway.',
  ),
  'import-not-approved': info(
    'refers to a file outside the project, which is left out',
    'files outside the project are left out',
    'Move the file into the project.',
  ),
  'skill-listing-overflow': warning(
    'has lost its description to the listing budget, and will seldom trigger',
    'skills have lost their descriptions to the listing budget, and will seldom trigger',
    'Remove or disable skills that you do not use.',
  ),
  'skill-description-missing': warning(
    'has no description',
    'skills have no description',
    'Add a description that says what it does and when to use it.',
  ),
  'skill-description-cut': warning(
    'has a description that is cut short in the listing',
    'descriptions are cut short in the listing',
    'Put the words that should trigger it first, and move the rest into the body.',
  ),
  'skill-description-too-long': info(
    'has a description past the Agent Skills limit of 1,024 characters',
    'descriptions are past the Agent Skills limit of 1,024 characters',
    'Shorten it; it is paid for on every request.',
  ),
  'skill-name-invalid': info(
    'has a name against the Agent Skills specification',
    'skill names are against the Agent Skills specification',
    "Use the folder's name: up to 64 lower-case letters, digits and single hyphens.",
  ),
  'skill-body-large': info(
    'has a body over 5k tokens',
    'skills have a body over 5k tokens',
    'Move reference material into files beside SKILL.md, which cost nothing until they are read.',
  ),
  'skill-duplicate': warning(
    'is installed twice and listed twice',
    'skills are installed twice and listed twice',
    'Keep one copy: remove the loose one or disable the plugin.',
  ),
  'skill-misplaced': warning(
    'is not where the client looks for a skill',
    'skills are not where the client looks',
    'A skill is skills/NAME/SKILL.md, one folder deep, in capitals.',
  ),
  shadowed: info(
    'is hidden by another of its name',
    'entries are hidden by others of their name',
    'Rename or remove the hidden one.',
  ),
  'agent-ignored': warning(
    'is not loaded as an agent',
    'files are not loaded as agents',
    'Give it a name and a description in its front matter.',
  ),
  'hook-duplicate': warning(
    'is installed twice, so its output may be sent twice',
    'hooks are installed twice',
    'Keep one copy: remove it from the settings or disable the plugin.',
  ),
  'memory-long': warning(
    'is long, and is sent with every request',
    'instruction files are long, and are sent with every request',
    'Move what is about one part of the code into a scoped rule or a file in that folder, and procedures into skills.',
  ),
  'memory-cut': warning(
    'is past its cap, so its end is never sent',
    'files are past their cap, so their ends are never sent',
    'Keep it to an index, and move the detail into topic files beside it.',
  ),
  'memory-duplicate': warning(
    'has the same text as another instruction file, and both are sent',
    'instruction files have the same text as another, and both are sent',
    'Keep one copy. Rules for every project belong in your own folder only.',
  ),
  'readme-as-rule': warning(
    'is a README in a folder of rules, so it is sent as a rule',
    'READMEs are in folders of rules, so they are sent as rules',
    'Move it out of the folder, or give it another ending than .md.',
  ),
  'rule-uses-globs': warning(
    'always loads, because the wrong key scopes it',
    'rules always load, because the wrong key scopes them',
    'Use the key that the client knows.',
  ),
  'mcp-loaded-up-front': warning(
    "has its tools' schemas sent with every request",
    "MCP servers have their tools' schemas sent with every request",
    'Disable servers that you do not use.',
  ),
};

const LARGE_BODY_TOKENS = 5000;
const LONG_MEMORY = { lines: 200, tokens: 5000 };
const SUBJECTS_NAMED = 3;
/** Each of these needs its own repair, so a few are listed one by one. */
const FAULTS: ReadonlySet<FlawId> = new Set([
  'unreadable-file',
  'not-utf8',
  'setting-refused',
  'broken-json',
  'broken-import',
]);
const WHOLE_FILE: ReadonlySet<FlawId> = new Set(['rule-uses-globs', 'broken-front-matter', 'readme-as-rule']);
const FAULTS_LISTED = 6;

function sizeFlaws({ kind, name, path, loading, tokens, onDemandTokens, lines = 0, scope }: ConfigEntry): Flaw[] {
  if (kind === 'skill' && loading !== 'never' && (onDemandTokens ?? 0) > LARGE_BODY_TOKENS)
    return [{ id: 'skill-body-large', path, subject: name, tokens: onDemandTokens ?? 0 }];
  const isLong = lines > LONG_MEMORY.lines || (tokens ?? 0) > LONG_MEMORY.tokens;
  return kind === 'memory' && loading === 'always' && scope !== 'auto' && isLong
    ? [{ id: 'memory-long', path, subject: name, detail: `${lines} lines`, tokens: tokens ?? 0 }]
    : [];
}

/** The later of each pair is the copy. */
function duplicateFlaws(entries: readonly ConfigEntry[]): Flaw[] {
  const sent = entries.filter(({ loading, textDigest }) => loading === 'always' && textDigest !== undefined);
  return groupBy(sent, ({ textDigest }) => textDigest).flatMap(([, [first, ...copies]]) =>
    copies.map(
      ({ path, name, tokens }): Flaw => ({
        id: 'memory-duplicate',
        path,
        subject: name,
        detail: `also ${first?.name}`,
        tokens: tokens ?? 0,
      }),
    ),
  );
}

function toFinding(flaws: readonly Flaw[], fixes: ResolvedConfig['fixes']): Finding {
  const sorted = flaws.toSorted((a, b) => (b.tokens ?? 0) - (a.tokens ?? 0));
  const first = sorted[0] as Flaw;
  const { severity, one, many, fix } = KINDS[first.id];
  const tokens = flaws.reduce((sum, flaw) => sum + (flaw.tokens ?? 0), 0) || null;
  const stake = tokens ? `~${formatTokens(tokens)} tokens` : '';
  const bracketed = (...parts: (string | undefined)[]) =>
    parts.some(Boolean) ? ` (${parts.filter(Boolean).join('; ')})` : '';
  const named = sorted.map(({ subject, detail }) => subject + bracketed(detail));
  const message =
    flaws.length === 1
      ? `${first.subject} ${one}${bracketed(first.detail, stake)}.`
      : `${flaws.length} ${many}${bracketed(stake)}: ${listSome(named, SUBJECTS_NAMED)}.`;
  return {
    id: first.id,
    severity,
    path: first.path,
    paths: [...new Set(sorted.map((flaw) => flaw.path))],
    tokens,
    message,
    fix: first.fix ?? fixes?.[first.id] ?? fix,
  };
}

/** One finding for each kind of flaw, so that 300 skills give a page. Warnings first, then by tokens at stake. */
export function findingsOf(
  entries: readonly ConfigEntry[],
  { flaws, fixes }: Pick<ResolvedConfig, 'flaws' | 'fixes'>,
): Finding[] {
  // What is at stake in a rule that always loads is its size, which a session may know better than the files do.
  const sizes = new Map(entries.map(({ path, tokens }) => [path, tokens ?? 0]));
  const sized = flaws.map((flaw) =>
    flaw.tokens && WHOLE_FILE.has(flaw.id) ? { ...flaw, tokens: sizes.get(flaw.path) } : flaw,
  );
  const weight = ({ id, severity, tokens }: Finding) =>
    (severity === 'info' ? 0 : FAULTS.has(id) ? 2e12 : 1e12) + (tokens ?? 0);
  return groupBy([...sized, ...entries.flatMap(sizeFlaws), ...duplicateFlaws(entries)], (flaw) => flaw.id)
    .flatMap(([id, group]) =>
      FAULTS.has(id) && group.length <= FAULTS_LISTED
        ? group.map((flaw) => toFinding([flaw], fixes))
        : toFinding(group, fixes),
    )
    .sort((a, b) => weight(b) - weight(a));
}
