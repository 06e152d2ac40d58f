import { memoize } from '../collections/memoize.ts';
import type { Item } from '../session/events.ts';
import type { ContextOverview } from './context.ts';

export interface FailingCheck {
  /** Such as `npm test`, with no arguments. */
  name: string;
  result: Item;
}

/** After this many requests the work has moved on. */
const RECENT_REQUESTS = 40;
const PREFIX = /^(?:\(|\w+=… |(?:timeout … |time |npx |bunx |(?:uv|poetry|bundle) (?:run|exec) |python[\d.]* -m ))*/;
const RUNNER = '(?:npm|pnpm|yarn|bun|deno|make|just|cargo|go|mix|dotnet|swift|mvn|(?:\\./)?gradlew?)(?: run)?';
const check = (scripts: string, programs: string) =>
  new RegExp(`^(?:${RUNNER} (?:${scripts})(?::[\\w:-]+)?|${programs})(?= |$)`);
const KINDS = [
  check('test', 'pytest|vitest|jest|rspec|phpunit|playwright test'),
  check('build|compile|typecheck|check|vet', 'tsc|mypy|pyright'),
  check('lint|clippy', 'eslint|ruff check|biome (?:check|lint)'),
];
/** These do not fail by themselves, so a chain that has them failed in its check. */
const PREPARES = /^(?:cd|echo|export|source|\.) /;

function checkIn(step: string): { name: string; kind: RegExp } | undefined {
  const command = step.replace(PREFIX, '');
  const kind = KINDS.find((own) => own.test(command));
  return kind && { kind, name: kind.exec(command)?.[0] ?? '' };
}

/**
 * The test, build or lint that failed last time it ran. Any later run of its kind replaces it, since a pipe hides how
 * that ended. A chain counts only if nothing else in it can have failed.
 */
export const failingCheckOf = memoize((context: ContextOverview): FailingCheck | null => {
  const ranLater = new Set<RegExp>();
  for (const result of toolResultsOf(context).toReversed()) {
    const { action, hasFailed, since } = result;
    if (since < context.requests.length - RECENT_REQUESTS) break;
    if (action?.kind !== 'command' || action.didNotRun) continue;
    const steps = action.target.split(/ && | \|\|? |; /).filter((step) => !PREPARES.test(step));
    const checks = steps.flatMap((step) => checkIn(step) ?? []);
    const isProven = hasFailed && checks.length > 0 && checks.length === steps.length && !/[;|]/.test(action.target);
    if (isProven && !checks.some(({ kind }) => ranLater.has(kind)))
      return { name: [...new Set(checks.map(({ name }) => name))].join(' && '), result };
    for (const { kind } of checks) ranLater.add(kind);
  }
  return null;
});

/** Those in the window and those on their way into it, the oldest first. */
export const toolResultsOf = memoize(({ entries, isMeasured, moment }: ContextOverview): Item[] =>
  [...entries, ...(isMeasured ? moment.pending : [])]
    .map(({ item }) => item)
    .filter(({ category }) => category === 'toolResults'),
);
