import { isAbsolute } from 'node:path';
import { HEAVY_KINDS, type Heavy, type HeavyKind, type SessionName } from '../../analysis/insights/insights.ts';
import { entryIn } from '../../collections/entry-in.ts';
import { addTo } from '../../collections/sums.ts';
import { homeRelative, projectName, shortPath } from '../../text/plain-text.ts';
import type { Group } from '../items/groups.ts';
import type { GroupCost } from './spend.ts';

/** A config entry that sessions carried. */
export interface Carried {
  usd: number;
  /** When each session last took it in. */
  sessions: Map<SessionName, number>;
  lastAt: number;
  /** Its size in the latest session. */
  tokens: number;
}

/** A file or a command whose results are large. */
export interface Flood {
  kind: 'file' | 'command';
  label: string;
  times: number;
  excessTokens: number;
  excessUsd: number;
  sessions: Set<SessionName>;
}

const HEAVY_BY_SUBJECT: Record<string, HeavyKind> = {
  file: 'file',
  command: 'command',
  mcp: 'mcp',
  skill: 'skill',
  body: 'skill',
  hook: 'hook',
};

/** What is left by rounding, of a group that came and went before the period. */
const NEGLIGIBLE_USD = 1e-9;

/** What files, commands, tools and config entries have cost, across sessions. */
export class ItemCosts {
  /** By label. */
  readonly heavy = Object.fromEntries(HEAVY_KINDS.map((kind) => [kind, new Map()])) as Record<
    HeavyKind,
    Map<string, Heavy>
  >;
  /** By harness id, then by project, and then by `kind:name`. */
  readonly carried = new Map<string, Map<string, Map<string, Carried>>>();
  readonly floods = new Map<string, Flood>();
  readonly #home: string;

  constructor(home: string) {
    this.#home = home;
  }

  /** One transcript's groups. `isTunable`: it ran with the config that could be changed. */
  add(groups: readonly Group[], costs: readonly GroupCost[], session: SessionName, isTunable: boolean): void {
    const [usd, tokens] = [new Map<string, number>(), new Map<string, number>()];
    costs.forEach((cost, index) => {
      const group = groups[index] as Group;
      if (!cost.times && cost.usd < NEGLIGIBLE_USD) return;
      if (group[2]) this.#addSubject(group, cost, session, isTunable);
      if (!group[1]) return;
      addTo(usd, group[1], cost.usd);
      addTo(tokens, group[1], cost.tokens);
    });
    for (const [tool, own] of usd) {
      const [name = '', inServer] = tool.split(': ');
      this.#addHeavy(inServer ? 'mcp' : 'tool', name, { usd: own, tokens: tokens.get(tool) ?? 0 }, session);
    }
  }

  #addSubject([, , subject, isExcess]: Group, cost: GroupCost, session: SessionName, isTunable: boolean): void {
    const [prefix, name] = [subject.slice(0, subject.indexOf(':')), subject.slice(subject.indexOf(':') + 1)];
    const kind = HEAVY_BY_SUBJECT[prefix];
    const label = kind === 'file' ? this.#pathOf(name, session) : name;
    if (kind) this.#addHeavy(kind, label, cost, session);
    if (isExcess && (kind === 'file' || kind === 'command')) {
      const flood = entryIn(this.floods, `${kind} ${label}`, () => ({
        kind,
        label,
        times: 0,
        excessTokens: 0,
        excessUsd: 0,
        sessions: new Set<SessionName>(),
      }));
      flood.times += cost.times;
      flood.excessTokens += cost.tokens;
      flood.excessUsd += cost.usd;
      flood.sessions.add(session);
    }
    if (!isTunable || !['skill', 'agent', 'mcp'].includes(prefix)) return;
    const projects = entryIn(this.carried, session.harnessId, () => new Map<string, Map<string, Carried>>());
    const own = entryIn(projects, session.project ?? '', () => new Map<string, Carried>());
    const carried = entryIn(own, subject, () => ({
      usd: 0,
      sessions: new Map<SessionName, number>(),
      lastAt: 0,
      tokens: 0,
    }));
    carried.usd += cost.usd;
    if (cost.lastAt) carried.sessions.set(session, cost.lastAt);
    if (cost.lastAt > carried.lastAt) [carried.lastAt, carried.tokens] = [cost.lastAt, cost.lastTokens];
  }

  /** From its project's name, so that it is one file in every worktree. */
  #pathOf(path: string, { project }: SessionName): string {
    const isOutside = isAbsolute(path) || /^(~|\w:)/.test(path);
    if (!project || (isOutside && shortPath(path, project) === path)) return homeRelative(path, this.#home);
    return `${projectName(project)}/${shortPath(path, project).replaceAll('\\', '/')}`;
  }

  #addHeavy(
    kind: HeavyKind,
    label: string,
    { usd, tokens }: Pick<GroupCost, 'usd' | 'tokens'>,
    session: SessionName,
  ): void {
    const heavy = entryIn(this.heavy[kind], label, () => ({
      kind,
      label,
      tokens: 0,
      usd: 0,
      sessions: new Map<SessionName, number>(),
    }));
    heavy.tokens += tokens;
    heavy.usd += usd;
    heavy.sessions.set(session, (heavy.sessions.get(session) ?? 0) + usd);
  }
}
