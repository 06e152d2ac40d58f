import { memoize } from '../../collections/memoize.ts';
import { isSameModel } from '../../models/resolve.ts';
import { type Category, SETUP_CATEGORIES } from '../../session/categories.ts';
import type { Layer } from '../../session/events.ts';
import { entriesOf } from '../../session/ledger/conversation.ts';
import { sumTokens } from '../../session/ledger/entries.ts';
import type { Request } from '../../session/request.ts';
import type { ContextOverview } from '../context.ts';
import { type Miss, missesByRequest } from './misses.ts';

export interface PrefixLayer {
  name: string;
  /** The category whose colour stands for it. */
  category: Category;
  tokens: number;
  /** How many requests in a row have sent it unchanged. The conversation counts as unchanged while it only grows. */
  stableFor: number;
  change: { time: number; reason: string } | null;
}

const [TOOLS, SYSTEM, PROJECT, CONVERSATION] = [0, 1, 2, 3];
const DEPTHS: Record<Layer, number> = { tools: TOOLS, system: SYSTEM, messages: CONVERSATION };

/** The first layer that a request did not carry over. Matching is cumulative, so the later ones went with it. */
function breakOf(
  request: Request,
  previous: Request,
  miss: Miss | undefined,
  ends: number[],
): [depth: number, reason: string] | null {
  const { change, follows } = request;
  if (!isSameModel(previous.model, request.model)) return [TOOLS, 'model changed'];
  if (change && (follows === null || change.layer !== 'messages'))
    return [change.isAtStart ? PROJECT : DEPTHS[change.layer], change.detail];
  if (follows === 'compaction') return [PROJECT, 'compacted'];
  if (follows) return [CONVERSATION, follows === 'rewind' ? 'rewound' : 'old content cleared'];
  // An entry that only expired was written again as it was.
  if (!miss || miss.cause === 'ttl') return null;
  const reached = ends.filter((end) => end <= request.cacheReadTokens).length;
  return [
    miss.cause in DEPTHS ? DEPTHS[miss.cause as Layer] : reached,
    miss.cause === 'unexplained' ? 'lost, cause unknown' : miss.detail,
  ];
}

export const prefixLayers = memoize((context: ContextOverview): PrefixLayer[] => {
  const { window, request: latest } = context.moment;
  const inPreamble = (...categories: Category[]) =>
    sumTokens(window.preamble.filter(({ item }) => categories.includes(item.category)));
  const [tools, system, startup] = [
    inPreamble('systemTools', 'mcp'),
    inPreamble('systemPrompt'),
    inPreamble('startup'),
  ];
  const conversation = [...entriesOf(window.conversation), ...(context.isMeasured ? [] : context.moment.pending)];
  const opening = conversation.findIndex(({ item }) => !SETUP_CATEGORIES.has(item.category));
  const project = sumTokens(opening < 0 ? conversation : conversation.slice(0, opening));
  const preamble = tools + system + startup;
  const layer = (name: string, category: Category, tokens: number): PrefixLayer => ({
    name,
    category,
    tokens,
    stableFor: 0,
    change: null,
  });
  const layers = [
    startup ? layer('Start-up', 'startup', tools + startup) : layer('Tools', 'systemTools', tools),
    layer('System', 'systemPrompt', system),
    layer('Project', 'memory', project),
    layer('Conversation', 'toolResults', context.tokens - preamble - project),
  ];

  const misses = missesByRequest(context);
  const ends = [tools + startup, preamble, preamble + project];
  let open = layers.length;
  for (let request = latest; request && open; request = request.previous) {
    for (const stable of layers.slice(0, open)) stable.stableFor++;
    const [depth = open, reason = ''] =
      (request.previous && breakOf(request, request.previous, misses.get(request), ends)) ?? [];
    for (const changed of layers.slice(depth, open)) changed.change = { time: request.sentAt, reason };
    open = Math.min(open, depth);
  }
  return layers.filter(({ tokens }) => tokens > 0);
});
