import { USUAL_GUARD_DOLLARS } from '../analysis/advice/guard.ts';
import type { Insights } from '../analysis/insights/insights.ts';
import { heavyOutput } from '../catalogue/insights/heavy-output.ts';
import { USUAL_DAYS } from '../catalogue/insights/read-insights.ts';
import { Simulations } from '../catalogue/insights/simulations.ts';
import { SpendAccumulator } from '../catalogue/insights/spend-accumulator.ts';
import { itemEntryOf } from '../catalogue/items/item-entry.ts';
import { once } from '../collections/memoize.ts';
import { claudeCode } from '../harnesses/claude-code/index.ts';
import { Transcript } from '../reading/transcript.ts';
import { memorySource } from '../sources/memory.ts';
import { DEMO_FOLDER } from './recorder.ts';
import { demoBursts } from './story.ts';

const DAY_MS = 86_400_000;
const SESSIONS = 14;

/** The demo's morning, worked again on other days. It goes through the real index and replays. */
export const demoInsights = once((): Insights => {
  const now = Date.UTC(2027, 0, 4, 14);
  const since = now - USUAL_DAYS * DAY_MS;
  const environment = { home: '/demo', cwd: DEMO_FOLDER, variables: {} };
  const preferences = () => ({});
  const policy = claudeCode.policies(environment)({ id: 'demo', key: 'demo', cwd: null });
  const records = demoBursts(now - DAY_MS).flatMap((burst) => burst.records);
  const loaded = new Transcript(memorySource('demo', records), [claudeCode]).readWhole();
  const { entry, flow } = itemEntryOf(loaded, '');
  const tuning = claudeCode.tuning({ environment, preferences, isHereOnly: false, now });
  const simulations = new Simulations(claudeCode, tuning, USUAL_GUARD_DOLLARS);
  // No call is taken for a repeat, since none is given to compare with.
  const accumulator = new SpendAccumulator({ since, earliest: since }, environment.home, []);
  for (let index = 0; index < SESSIONS; index++) {
    const name = {
      harnessId: claudeCode.id,
      key: `demo-${index}`,
      id: '',
      project: DEMO_FOLDER,
      title: () => loaded.session.title,
    };
    const conversation = accumulator.add({
      entry,
      withFlow: () => ({ entry, flow }),
      name,
      rules: { policy, preferences },
      isTunable: true,
    });
    if (conversation) simulations.add(conversation);
  }
  const { spend, itemCosts } = accumulator;
  const actions = [
    ...simulations.recommendations(spend.usd, ''),
    ...heavyOutput(itemCosts.floods.values(), spend.usd, () => tuning.instructionFile),
  ];
  return {
    since,
    now,
    spend,
    before: null,
    heaviest: accumulator.heaviest(),
    actions: actions.sort((a, b) => (b.savedUsd ?? 0) - (a.savedUsd ?? 0)),
    notes: [],
    priceKind: 'list',
    unreadable: 0,
  };
});
