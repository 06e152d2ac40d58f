// Holds the model table against the genai-prices package, and lists the differences. Exits 1 if a price differs.
import { calcPrice, findProvider } from '@pydantic/genai-prices';
import type { Model } from '../src/models/model.ts';
import { listPrices } from '../src/models/prices.ts';
import { resolveModel } from '../src/models/resolve.ts';
import { MODELS } from '../src/models/table.ts';

const PROVIDERS: Record<string, string> = { claude: 'anthropic', gpt: 'openai', gemini: 'google' };
/** The text models that the agents can be set to. */
const WANTED =
  /^(claude-[a-z]+-[4-9]|gpt-[5-9]|gemini-(2\.5|[3-9]))(?!.*(image|audio|tts|live|search|chat|transcribe))/;
const DAY_MS = 86_400_000;

/** Their price of each kind of token, in dollars per million, for a prompt of this size. */
function theirPrices(id: string, size: number, time: number) {
  const options = { providerId: PROVIDERS[id.split('-')[0] ?? ''], timestamp: new Date(time) };
  const cost = (usage: object) => calcPrice({ input_tokens: size, ...usage }, id, options);
  const plain = cost({ output_tokens: 1e6 });
  // It matches by prefix, which would give a newer model an older one's prices.
  if (!plain || resolveModel(plain.model.id).id !== id) return null;
  const cacheRead = (cost({ cache_read_tokens: size })?.input_price ?? 0) * (1e6 / size);
  return { input: plain.input_price * (1e6 / size), cacheRead, output: plain.output_price };
}

function differencesOf(model: Model): string[] | null {
  const changes = [model.formerly?.until, model.longPrompt?.until].flatMap((day) => (day ? Date.parse(day) : []));
  const times = [Date.now(), ...changes.flatMap((time) => [time - DAY_MS / 2, time + DAY_MS / 2])];
  const sizes = [50_000, 150_000, 250_000, 300_000].filter(
    (size) => size < (model.extendedWindow ?? model.window ?? 0),
  );
  const differences: string[] = [];
  for (const time of times) {
    for (const size of sizes) {
      const [ours, theirs] = [listPrices(model, size, time), theirPrices(model.id, size, time)];
      if (!ours || !theirs) return null;
      const kinds = (['input', 'cacheRead', 'output'] as const).filter(
        (kind) => Math.abs(ours[kind] - theirs[kind]) > 1e-6,
      );
      const pairs = kinds.map((kind) => `${kind} ${+ours[kind].toFixed(4)} here, ${+theirs[kind].toFixed(4)} there`);
      if (pairs.length)
        differences.push(
          `${model.id}, ${size / 1000}k, ${new Date(time).toISOString().slice(0, 10)}: ${pairs.join('; ')}`,
        );
    }
  }
  return differences;
}

const results = MODELS.map((model) => ({ id: model.id, differences: differencesOf(model) }));
const differences = results.flatMap((result) => result.differences ?? []);
const onlyHere = results.filter((result) => !result.differences).map(({ id }) => id);
const onlyThere = Object.values(PROVIDERS)
  .flatMap((providerId) => findProvider({ providerId })?.models ?? [])
  .map(({ id }) => id)
  .filter((id) => WANTED.test(id) && !resolveModel(id).prices);

console.log(`${MODELS.length - onlyHere.length} models compared, ${differences.length} differences`);
for (const line of differences) console.log(`  ${line}`);
console.log(`Only in our table: ${onlyHere.join(', ') || 'none'}`);
console.log(`Only in the package: ${[...new Set(onlyThere)].join(', ') || 'none'}`);
process.exitCode = differences.length ? 1 : 0;
