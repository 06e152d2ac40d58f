import { isMeasured, type OpeningSizes, openingSizes, type Sizes, sizesOf } from '../../analysis/gauge.ts';
import type { Harness } from '../../harnesses/harness.ts';
import { resolveModel } from '../../models/resolve.ts';
import { Itemising } from '../../reading/itemising.ts';
import { foldPresent } from '../../reading/present-fold.ts';
import { Transcript } from '../../reading/transcript.ts';
import type { Item } from '../../session/events.ts';
import { sumTokens } from '../../session/ledger/entries.ts';
import { sizePending } from '../../session/ledger/pending.ts';
import type { Source } from '../../sources/source.ts';
import type { Scanned } from './entry.ts';

const OPENING_SLICE_BYTES = 1 << 15;

/** While a request measures the window, only what came after it needs items. Otherwise nothing but the fold can tell. */
export function presentSizes({ entry: { standing }, checkpoint }: Scanned, harness: Harness, source: Source): Sizes {
  const { request } = standing;
  if (request && isMeasured(standing)) {
    const [items, reply]: [Item[], Item[]] = [[], []];
    const itemising = new Itemising(harness, source, (event) => {
      if (event.type === 'input' || event.type === 'output') items.push(event.item);
      if (event.type === 'output' && event.requestId === request.id) reply.push(event.item);
    });
    for (const content of checkpoint.pending) itemising.apply(content);
    const { entries } = sizePending(items, { ...request, reply }, resolveModel(request.model).tokenizer);
    return { windowTokens: request.contextTokens, keptPreambleTokens: 0, pendingTokens: sumTokens(entries) };
  }
  const isBlank = !standing.latest && !checkpoint.log.hasContent;
  return isBlank
    ? { windowTokens: 0, keptPreambleTokens: 0, pendingTokens: 0 }
    : sizesOf(foldPresent(source, [harness]).session.present());
}

/** Folds as far as the first request. */
export function readOpening(harness: Harness, source: Source): OpeningSizes {
  const transcript = new Transcript(source, [harness]);
  while (transcript.read(OPENING_SLICE_BYTES) && !transcript.session.requests.length);
  return openingSizes(transcript.session.requests[0]);
}
