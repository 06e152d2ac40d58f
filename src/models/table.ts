import type { Model, Prices } from './model.ts';
import { pricesFrom } from './prices.ts';

/** The day on which the table was last held against the vendors' price lists. */
export const TABLE_DATE = '2026-12-21';

const MILLION = 1_000_000;

type Traits = Partial<Omit<Model, 'id' | 'name' | 'prices'>>;
const current: Traits = {};
const latest: Traits = { cacheSurvivesEffort: true };
const early: Traits = { window: 200_000, tokenizer: 'claudeEarly' };
const earliest: Traits = { ...early, dropsThinking: true };
const fast: Traits = { fastFactor: 2 };
const retired: Traits = { ...earliest, hasFlatCloudPrice: true };
const formerly = (until: string, inputFactor: number, outputFactor = inputFactor): Traits => ({
  formerly: { until, inputFactor, outputFactor },
});
const extendable = (until: string): Traits => ({
  extendedWindow: MILLION,
  longPrompt: { above: 200_000, inputFactor: 2, outputFactor: 1.5, until },
});

export const claudeId = (name: string): string => `claude-${name.toLowerCase().replace(/[ .]/g, '-')}`;

const model = (id: string, window: number, prices: Prices, traits: Partial<Omit<Model, 'id' | 'prices'>>): Model => ({
  id,
  name: id,
  window,
  tokenizer: 'o200k',
  dropsThinking: false,
  cacheSurvivesEffort: false,
  prices,
  ...traits,
});

const claude = (name: string, input: number, cacheRead: number, output: number, traits: Traits): Model =>
  model(claudeId(name), MILLION, pricesFrom({ input, cacheRead, output }), { name, tokenizer: 'claude', ...traits });

const OVER_272K = { above: 272_000, inputFactor: 2, outputFactor: 1.5 };

/** From GPT-5.6 on, reasoning stays in the context and cache writes are charged for. */
function gpt(name: string, input: number, cacheRead: number, output: number, traits: Traits = {}): Model {
  const isEarly = dropsReasoning(`gpt-${name}`);
  const prices = pricesFrom({ input, cacheRead, output, cacheWrite: isEarly ? input : input * 1.25 });
  return model(`gpt-${name}`, 1_050_000, prices, { dropsThinking: isEarly, longPrompt: OVER_272K, ...fast, ...traits });
}

export const dropsReasoning = (id: string): boolean => /^(gpt-5(\.[0-5])?(-|$)|gpt-4|o\d|codex-mini)/.test(id);

const gemini = (name: string, input: number, cacheRead: number, output: number, traits: Traits = {}): Model =>
  model(`gemini-${name}`, 1_048_576, pricesFrom({ input, cacheRead, output }), traits);

const small: Traits = { window: 400_000, longPrompt: undefined };
const doubled = formerly('2027-01-01', 0.5);
const tiered: Traits = { longPrompt: { ...OVER_272K, above: 200_000 } };

export const MODELS: readonly Model[] = [
  claude('Fable 5.2', 8, 0.2, 40, { ...latest, ...fast }),
  claude('Fable 5.1', 10, 0.25, 50, latest),
  claude('Fable 5', 10, 1, 50, current),
  claude('Mythos 5.2', 8, 0.2, 40, latest),
  claude('Mythos 5.1', 10, 0.25, 50, latest),
  claude('Mythos 5', 10, 1, 50, current),
  claude('Opus 5.6', 4, 0.2, 20, { ...latest, ...fast }),
  claude('Opus 5.5', 4, 0.2, 20, { ...latest, ...fast }),
  claude('Opus 5', 5, 0.5, 25, fast),
  claude('Opus 4.8', 5, 0.5, 25, fast),
  claude('Opus 4.7', 5, 0.5, 25, current),
  claude('Opus 4.6', 5, 0.5, 25, { ...early, ...extendable('2026-03-13'), fastFactor: 6 }),
  claude('Opus 4.5', 5, 0.5, 25, early),
  claude('Opus 4.1', 15, 1.5, 75, retired),
  claude('Opus 4', 15, 1.5, 75, retired),
  claude('Sonnet 5.6', 2, 0.1, 10, latest),
  claude('Sonnet 5.5', 2, 0.1, 10, latest),
  claude('Sonnet 5', 2, 0.2, 10, current),
  claude('Sonnet 4.6', 3, 0.3, 15, { ...early, ...extendable('2026-03-13') }),
  claude('Sonnet 4.5', 3, 0.3, 15, { ...earliest, ...extendable('2026-04-30') }),
  claude('Sonnet 4', 3, 0.3, 15, retired),
  { ...claude('Sonnet 3.7', 3, 0.3, 15, retired), id: 'claude-3-7-sonnet' },
  { ...claude('Sonnet 3.5', 3, 0.3, 15, retired), id: 'claude-3-5-sonnet' },
  claude('Haiku 5.5', 0.1, 0.01, 0.5, { ...latest, longPrompt: { above: 100_000, inputFactor: 5, outputFactor: 5 } }),
  claude('Haiku 4.5', 1, 0.1, 5, earliest),
  { ...claude('Haiku 3.5', 0.8, 0.08, 4, retired), id: 'claude-3-5-haiku' },
  gpt('6.3-astra', 8, 0.4, 40, latest),
  gpt('6.2-astra', 8, 0.4, 40),
  gpt('6.2-sol', 2, 0.1, 10),
  gpt('6.1-sol', 2, 0.1, 10),
  gpt('6.1-terra', 1, 0.05, 5),
  gpt('6-astra', 10, 1, 50),
  gpt('6-sol', 2, 0.2, 10),
  gpt('6-luna', 0.1, 0.01, 0.5),
  gpt('5.6-sol', 4, 0.4, 20, formerly('2026-08-21', 1.25, 1.5)),
  gpt('5.6-terra', 2, 0.2, 12, formerly('2026-07-30', 1.25)),
  gpt('5.6-luna', 0.2, 0.02, 1.2, formerly('2026-07-30', 5)),
  gpt('5.5', 5, 0.5, 30, { window: MILLION, fastFactor: 2.5 }),
  gpt('5.4', 2.5, 0.25, 15),
  gpt('5.4-mini', 0.75, 0.075, 4.5, small),
  gpt('5.4-nano', 0.2, 0.02, 1.25, small),
  ...['5.3-codex', '5.2', '5.2-codex'].map((name) => gpt(name, 1.75, 0.175, 14, small)),
  ...['5.1', '5.1-codex', '5.1-codex-max', '5', '5-codex'].map((name) => gpt(name, 1.25, 0.125, 10, small)),
  ...['5.1-codex-mini', '5-mini'].map((name) => gpt(name, 0.25, 0.025, 2, small)),
  gemini('4-argon', 4, 0.2, 20, formerly('2026-12-01', 0.5)),
  gemini('4-carbon', 4, 0.2, 20),
  gemini('4-neon', 3, 0.15, 15),
  gemini('4-hydrogen', 1.5, 0.075, 7.5),
  gemini('3.8-flash', 1.5, 0.15, 7.5, doubled),
  gemini('3.7-flash', 1.5, 0.15, 7.5, doubled),
  gemini('3.6-flash', 1.5, 0.15, 7.5, doubled),
  gemini('3.5-flash', 1.5, 0.15, 9),
  gemini('3.5-flash-lite', 0.3, 0.03, 2.5),
  ...['3.1-pro-preview', '3.1-pro-preview-customtools', '3-pro-preview'].map((name) =>
    gemini(name, 2, 0.2, 12, tiered),
  ),
  gemini('3.1-flash-lite', 0.25, 0.025, 1.5),
  ...['3-flash-preview', '3-flash'].map((name) => gemini(name, 0.5, 0.05, 3)),
  gemini('2.5-pro', 1.25, 0.125, 10, tiered),
  gemini('2.5-flash', 0.3, 0.03, 2.5),
  gemini('2.5-flash-lite', 0.1, 0.01, 0.4),
];
