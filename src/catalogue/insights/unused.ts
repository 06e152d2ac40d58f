import type { Recommendation } from '../../analysis/insights/insights.ts';
import { groupBy } from '../../collections/group-by.ts';
import { mergeSettings, type Switch, type Tuning, type UnusedId } from '../../config/tuning.ts';
import { sumTokens } from '../../session/ledger/entries.ts';
import { formatRough, listSome, plural } from '../../text/format.ts';
import type { Fields } from '../../text/json-values.ts';
import type { Carried } from './item-costs.ts';

const CARRIED = { sessions: 10, ms: 7 * 86_400_000 };
/** It is worth a line from so many tokens on every request, or from fewer if they make this share of the period's cost. */
const LEAST = { tokens: 500, fewerTokens: 100, share: 0.003 };
const NAMED = 4;

const WORDS: Record<UnusedId, { noun: string; verb: string; loses: string }> = {
  'unused-skills': {
    noun: 'skill',
    verb: 'Hide',
    loses: 'You can still call each one with its /command, but the model will not pick it by itself.',
  },
  'unused-agents': {
    noun: 'agent',
    verb: 'Turn off',
    loses: 'Their files stay, but they cannot be started until you undo it.',
  },
  'unused-mcp': {
    noun: 'MCP server',
    verb: 'Turn off',
    loses: 'Their definitions stay, but they will not start until you undo it.',
  },
  'unused-plugins': { noun: 'plugin', verb: 'Turn off', loses: 'They stay installed.' },
};

export interface ConfigUse {
  carried: ReadonlyMap<string, Carried>;
  /** By `kind:name`, in every session that was read. */
  lastUses: ReadonlyMap<string, number>;
}

/** Whose config it is. */
export interface Reach {
  where: string;
  commandFor(id: UnusedId): string;
}

/** What several projects carried, as one. */
export function joinCarried(projects: Iterable<ReadonlyMap<string, Carried>>): Map<string, Carried> {
  const joined = new Map<string, Carried>();
  for (const [key, own] of [...projects].flatMap((project) => [...project])) {
    const all = joined.get(key) ?? { usd: 0, sessions: new Map(), lastAt: 0, tokens: 0 };
    all.usd += own.usd;
    for (const [session, time] of own.sessions) all.sessions.set(session, time);
    if (own.lastAt > all.lastAt) [all.lastAt, all.tokens] = [own.lastAt, own.tokens];
    joined.set(key, all);
  }
  return joined;
}

function isLongCarried(parts: readonly Carried[]): boolean {
  const sessions = new Map(parts.flatMap((part) => [...part.sessions]));
  const times = [...sessions.values()].sort((a, b) => a - b);
  return sessions.size >= CARRIED.sessions && (times.at(-1) ?? 0) - (times[0] ?? 0) >= CARRIED.ms;
}

/** A skill may be called by its name alone, and a server through one of its prompts. */
function usedTest(lastUses: ConfigUse['lastUses']): (key: string) => boolean {
  const keys = new Set([...lastUses.keys()].flatMap((key) => [key, key.replace(/^skill:mcp__(.+?)__.*/, 'mcp:$1')]));
  return (key) => keys.has(key) || keys.has(key.replace(/^(skill|agent):[^:]+:/, '$1:'));
}

/** What many sessions carried and none used. Only what the transcripts show to have been sent is counted. */
export function unusedRecommendations(
  harnessId: string,
  readTuning: () => Tuning,
  { carried, lastUses }: ConfigUse,
  periodUsd: number,
  { where, commandFor }: Reach,
): Recommendation[] {
  const isUsed = usedTest(lastUses);
  // Reading the config takes longer than the rest, so it is read only if something may be unused.
  if (![...carried].some(([key, own]) => !isUsed(key) && isLongCarried([own]))) return [];
  const tuning = readTuning();
  const { file } = tuning;
  if (!file) return [];
  const partsOf = ({ keys }: Switch) => keys.flatMap((key) => carried.get(key) ?? []);
  const unused = (tuning.switches?.() ?? []).filter(
    (own) => !own.isUsed && !own.keys.some(isUsed) && isLongCarried(partsOf(own)),
  );
  const wanted = unused.filter(({ plugin }) => !unused.some(({ name }) => name === plugin));
  return groupBy(wanted, ({ id }) => id).flatMap(([id, switches]): Recommendation[] => {
    const sizeOf = (own: Switch) => sumTokens(partsOf(own));
    const targets = switches.sort((a, b) => sizeOf(b) - sizeOf(a)).map(({ name }) => name);
    const parts = switches.flatMap(partsOf);
    const settings = switches.reduce<Fields>((all, own) => mergeSettings(all, own.settings), {});
    const regained = id === 'unused-skills' || id === 'unused-plugins' ? (tuning.regainedWith?.(settings) ?? []) : [];
    const savedTokens = Math.max(0, Math.round(sumTokens(parts) - sumTokens(regained)));
    const savedUsd = (parts.reduce((sum, { usd }) => sum + usd, 0) * savedTokens) / (sumTokens(parts) || 1);
    if (
      !regained.length &&
      savedTokens < LEAST.tokens &&
      (savedTokens < LEAST.fewerTokens || savedUsd < periodUsd * LEAST.share)
    )
      return [];
    const { noun, verb, loses } = WORDS[id];
    const sessions = new Set(parts.flatMap((part) => [...part.sessions.keys()])).size;
    const gain = regained.length
      ? ` ${plural(regained.length, 'skill')} would get ${regained.length === 1 ? 'its description' : 'their descriptions'} back: ${listSome(
          regained.map(({ name }) => name),
          NAMED,
        )}.`
      : '';
    return [
      {
        id,
        harnessId,
        title: `${verb} ${plural(targets.length, noun)} that nothing has used${where}`,
        evidence: `Sent in ${sessions} sessions and used in none: ${listSome(targets, NAMED)}. Each request would be about ${formatRough(savedTokens)} tokens smaller.${gain}`,
        assumes: loses,
        how: commandFor(id),
        targets,
        savedUsd,
        savedTokens,
        change: { file, settings },
      },
    ];
  });
}
