// Holds the size that is promised for after a compaction against what followed, and fits each harness's figures.
//   npm run compactions -- FOLDER...
import { tmpdir } from 'node:os';
import { describeContext } from '../src/analysis/context.ts';
import { compactionSizes } from '../src/analysis/cost/options.ts';
import { groupBy } from '../src/collections/group-by.ts';
import { HARNESSES } from '../src/harnesses/registry.ts';
import { inputsFor, type LoadedSession } from '../src/reading/loaded-session.ts';
import { entriesOf } from '../src/session/ledger/conversation.ts';
import { sumTokens } from '../src/session/ledger/entries.ts';
import type { Request } from '../src/session/request.ts';
import { sessionsIn } from './sessions-in.ts';

const invocation = {
  environment: { home: tmpdir(), cwd: tmpdir(), variables: {} },
  harnesses: HARNESSES,
  preferences: () => ({}),
};

const readsIn = ({ context }: Request) =>
  [...entriesOf(context.conversation)].filter(
    ({ item }) => item.category === 'toolResults' && item.action?.kind === 'read',
  );

function samplesIn(loaded: LoadedSession) {
  const { requests } = loaded.session;
  const inputs = inputsFor(loaded, invocation);
  return requests.flatMap((after, index) => {
    const before = requests[index - 1];
    if (after.follows !== 'compaction' || !before) return [];
    const context = describeContext(loaded.session, inputs, before);
    const { afterTokens, isFromLastTime } = compactionSizes(context, context.opening);
    const next = requests.findIndex((own) => own.index > index && own.follows === 'compaction');
    const known = new Set(readsIn(before).map(({ item }) => item.action?.target));
    const reread = readsIn(requests.at(next < 0 ? -1 : next - 1) ?? after).filter(
      ({ item }) => item.since > index && known.has(item.action?.target),
    );
    return {
      harness: loaded.harness.name,
      key: loaded.source.key,
      actual: after.contextTokens,
      promised: afterTokens,
      // What the promise rests on besides the fitted figure; null where it is the size from last time.
      base: isFromLastTime ? null : afterTokens - inputs.policy.compaction.carriedTokens,
      reread: sumTokens(reread),
    };
  });
}

type Sample = ReturnType<typeof samplesIn>[number];

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const promiseWith = (carried: number) => (sample: Sample) =>
  sample.base === null ? sample.promised : sample.base + carried;
const errorsOf = (samples: Sample[], guess: (sample: Sample) => number) =>
  samples.map((sample) => Math.abs(guess(sample) / sample.actual - 1));

/** In steps of 500, the amount with the least median error. */
function carriedIn(samples: Sample[]): number {
  const errorWith = (carried: number) => median(errorsOf(samples, promiseWith(carried)));
  return Array.from({ length: 81 }, (_, step) => step * 500).reduce((best, own) =>
    errorWith(own) < errorWith(best) ? own : best,
  );
}

function score(samples: Sample[], guess: (sample: Sample) => number): string {
  const errors = errorsOf(samples, guess);
  return [median(errors), Math.max(...errors)].map((error) => `${Math.round(error * 100)}%`).join(' / ');
}

const all: Sample[] = [];
for (const loaded of sessionsIn('compactions')) all.push(...samplesIn(loaded));
console.table(
  groupBy(all, ({ harness }) => harness).map(([harness, samples]) => ({
    harness,
    compactions: samples.length,
    'error, median / worst': score(samples, ({ promised }) => promised),
    'fitted without its session': score(samples, (sample) =>
      promiseWith(carriedIn(samples.filter(({ key }) => key !== sample.key)))(sample),
    ),
    carriedTokens: carriedIn(samples),
    rereadTokens: Math.round(samples.reduce((sum, { reread }) => sum + reread, 0) / samples.length),
  })),
);
