import type { Activity } from '../analysis/activity.ts';
import { describeContext } from '../analysis/context.ts';
import { billFor, callsOf } from '../analysis/cost/bill.ts';
import type { Board, Card } from '../catalogue/board.ts';
import { figuresOf } from '../catalogue/session-rows.ts';
import { once } from '../collections/memoize.ts';
import { claudeCode } from '../harnesses/claude-code/index.ts';
import { Transcript } from '../reading/transcript.ts';
import type { LimitReading } from '../session/limit-readings.ts';
import { memorySource } from '../sources/memory.ts';
import { type Fields, timeOf } from '../text/json-values.ts';
import { Filler } from './filler.ts';
import { Recorder } from './recorder.ts';
import { endedSessions } from './sessions.ts';

const NOW = Date.UTC(2027, 0, 4, 14);
const [MINUTE, HOUR] = [60_000, 3_600_000];

interface Plot {
  place: [project: string, branch: string];
  title: string;
  state: Activity['state'];
  minutes: number;
  /** How many files it has read, and how much it thinks at each. */
  work: [files: number, thinking: number];
  /** A command that has no result yet, or else its last words. */
  last: string;
}

const PLOTS: Plot[] = [
  {
    place: ['api', 'rate-limits'],
    title: 'Move rate limits into the gateway',
    state: 'waiting',
    minutes: 6,
    work: [9, 1500],
    last: 'git push',
  },
  {
    place: ['infra', 'main'],
    title: 'Why does the nightly backup stall?',
    state: 'idle',
    minutes: 56,
    work: [21, 500],
    last: 'The snapshot waits on a lock that the report job holds.',
  },
  {
    place: ['shop', 'main'],
    title: 'Split the order service',
    state: 'working',
    minutes: 3,
    work: [24, 2600],
    last: 'npm test',
  },
  {
    place: ['shop', 'gift-cards'],
    title: 'Let a gift card pay part of an order',
    state: 'working',
    minutes: 0.4,
    work: [3, 900],
    last: 'npm run build',
  },
  {
    place: ['site', 'pricing-page'],
    title: 'Add a yearly plan to the pricing page',
    state: 'idle',
    minutes: 12,
    work: [6, 200],
    last: 'Done. The page now has both plans.',
  },
];

function recordsOf({ title, state, minutes, work: [files, thinking], last }: Plot): Fields[] {
  const [session, filler] = [new Recorder(0), new Filler()];
  session.preamble(filler.prose(3300), [{ name: 'Bash', description: filler.prose(10_000) }]);
  session.prompt(title);
  for (let file = 0; file < files; file++) {
    const read = { name: 'Read', input: { file_path: `part${file}.ts` }, result: filler.code(4200) };
    const edit = {
      name: 'Edit',
      input: { file_path: `part${file}.ts`, new_string: filler.code(900) },
      result: 'Updated.',
    };
    session.respond(thinking, filler.prose(120), [read, edit]);
  }
  if (state === 'idle') session.respond(0, last);
  else session.respond(0, '', [{ name: 'Bash', input: { command: last }, result: '' }]);
  const { bursts } = session;
  const shift = NOW - minutes * MINUTE - (bursts.at(-1)?.time ?? 0);
  const moved = (record: Fields) => ({
    ...record,
    timestamp: new Date((timeOf(record.timestamp) ?? 0) + shift).toISOString(),
  });
  return bursts.flatMap(({ records }) => records.map(moved)).slice(0, state === 'idle' ? undefined : -1);
}

function cardOf(plot: Plot, index: number): Card {
  const {
    place: [name, branch],
    title,
    state,
    minutes,
  } = plot;
  const [id, cwd, since] = [`demo-running-${index}`, `/demo/${name}`, NOW - minutes * MINUTE];
  const { session } = new Transcript(memorySource(id, recordsOf(plot)), [claudeCode]).readWhole();
  const policy = claudeCode.policies({ home: '/demo', cwd, variables: {} })({ id, key: id, cwd });
  const context = describeContext(session, { policy, preferences: () => ({}) });
  const figures = figuresOf(context, () => billFor(callsOf(context.requests), context.inputs));
  const activity = { state, since, waitingFor: state === 'waiting' ? 'permission prompt' : '' };
  const times = { startedAt: index, lastActive: since };
  const row = {
    id,
    key: id,
    harness: claudeCode,
    cwd,
    project: cwd,
    branch,
    activity,
    title: () => title,
    ...times,
    figures,
  };
  return { row, activity, context };
}

const readingOf = (minutesAgo: number, fiveHours: number, week: number): LimitReading => ({
  seenAt: NOW - minutesAgo * MINUTE,
  windows: [
    { windowMinutes: 300, usedPercent: fiveHours, resetsAt: NOW + 2.2 * HOUR },
    { windowMinutes: 10_080, usedPercent: week, resetsAt: NOW + 83 * HOUR },
  ],
});

/** Five made-up sessions at one moment of an afternoon. Their figures come from the real reader. */
export const demoBoard = once((): { board: Board; now: number } => {
  const cards = PLOTS.map(cardOf);
  const spenders = cards
    .map(({ row }) => ({ project: row.project, title: row.title(), usd: row.figures?.bill().usd ?? 0 }))
    .sort((a, b) => b.usd - a.usd)
    .slice(0, 3);
  const plan = {
    id: 'demo',
    name: claudeCode.name,
    readings: [readingOf(60, 41, 38), readingOf(0, 68, 41)],
    spendersSince: () => spenders,
  };
  return { now: NOW, board: { cards, rows: endedSessions(NOW), plans: [plan], hints: [], unread: 0, unreadable: 0 } };
});
