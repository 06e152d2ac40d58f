import type { Recommendation } from '../../analysis/insights/insights.ts';
import { formatRough } from '../../text/format.ts';
import { TRIMMED_TOKENS } from '../items/groups.ts';
import type { Flood } from './item-costs.ts';
import { isWorthIt } from './simulations.ts';

const LEAST = { times: 5, sessions: 3, share: 0.003 };
const MOST_TARGETS = 3;
/** Some of what was cut would have been asked for after all. */
const SAVED_SHARE = 0.5;

const COMMAND_TRIMS: [RegExp, string][] = [
  [/^(git (diff|show)|gh pr diff)$/, 'run it with --stat first, then on one file at a time'],
  [/^git log$/, 'add --oneline -20'],
  [/^(rg|grep|egrep|ag|ack|git grep)$/, 'list the files with -l first, and end a wide search with | head -50'],
  [/^(cat|sed|nl|head|tail)$/, 'find the place with a search, and print at most 150 lines'],
  [/^(ls|find|tree|fd)$/, 'limit the depth, and end it with | head -100'],
  [/^gh /, 'ask for the fields that you need with --json and --jq'],
  [/^(curl|wget)$/, 'save the answer to a file, and take what you need with jq or grep'],
];
const USUAL_TRIM = 'send its output to a file, and print the errors and the last 40 lines';
const GENERATED = /(?:\.lock|-lock\.\w+|\.min\.\w+|\.(?:snap|map|log|csv|jsonl?))$/;
/** Their size cannot be chosen. */
const WHOLE_FILES = /\.(?:png|jpe?g|gif|webp|pdf)$|SKILL\.md$/i;

function trimOf({ kind, label }: Flood): string {
  if (kind === 'command') return COMMAND_TRIMS.find(([pattern]) => pattern.test(label))?.[1] ?? USUAL_TRIM;
  return GENERATED.test(label)
    ? 'search it, and never read it whole'
    : 'search it first, and read only the lines that you need';
}

/** The files and commands that keep flooding the window. */
export function heavyOutput(
  floods: Iterable<Flood>,
  periodUsd: number,
  fileOf: (harnessId: string) => string,
): Recommendation[] {
  const worst = [...floods]
    .filter(
      ({ times, sessions, excessUsd }) =>
        times >= LEAST.times && sessions.size >= LEAST.sessions && excessUsd * SAVED_SHARE >= periodUsd * LEAST.share,
    )
    .filter(({ label }) => !WHOLE_FILES.test(label) && !label.includes(' + '))
    .sort((a, b) => b.excessUsd - a.excessUsd)
    .slice(0, MOST_TARGETS);
  const savedUsd = worst.reduce((sum, { excessUsd }) => sum + excessUsd * SAVED_SHARE, 0);
  if (!isWorthIt(savedUsd, periodUsd / 2)) return [];
  const harnessIds = [...new Set(worst.flatMap(({ sessions }) => [...sessions].map(({ harnessId }) => harnessId)))];
  const sizeOf = ({ excessTokens, times }: Flood) => formatRough(excessTokens / times + TRIMMED_TOKENS);
  const rules = worst.map((flood) => `${flood.label}: ${trimOf(flood)}.`);
  return [
    {
      id: 'heavy-output',
      harnessId: harnessIds[0] ?? '',
      title: 'Trim output that keeps flooding the window',
      evidence: worst
        .map(
          (flood) =>
            `${flood.label} gave ${flood.times} large results in ${flood.sessions.size} sessions, ${sizeOf(flood)} tokens on average.`,
        )
        .join(' '),
      assumes: `Each is cut to ${formatRough(TRIMMED_TOKENS)} tokens, and half of what was cut is asked for later.`,
      how: `Add to ${[...new Set(harnessIds.map(fileOf))].join(' and ')}: ${rules.map((rule) => `"${rule}"`).join(' ')}`,
      copied: rules.join(' '),
      targets: worst.map(({ label }) => label),
      savedUsd,
      savedTokens: null,
      change: null,
    },
  ];
}
