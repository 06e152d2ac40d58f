import type { Card } from '../../catalogue/board.ts';
import { SESSION_ORDERS } from '../../catalogue/find-rows.ts';
import type { SessionRow } from '../../catalogue/session-rows.ts';
import { boardOf } from '../../live/selectors.ts';
import type { State } from '../../live/store.ts';
import { resolveModel } from '../../models/resolve.ts';
import { drawBoard } from '../../render/panels/board.ts';
import { viewOfCard } from '../../render/panels/cards.ts';
import { muted } from '../../render/primitives/line.ts';
import { projectName } from '../../text/plain-text.ts';
import { changeList, createList, MOVE_KEYS, matcher, type Sorts, sortRows } from '../list.ts';
import type { Binding, View } from '../view.ts';

const SORTS: Sorts<SessionRow> = {
  Active: SESSION_ORDERS.active,
  Cost: SESSION_ORDERS.cost,
  Size: SESSION_ORDERS.size,
  Project: (row) => projectName(row.project).toLowerCase(),
};
const HOLD_MS = 5000;

/** Working and idle are one rank, or a row would move with every turn. */
function attentionRank(card: Card, now: number): number {
  if (card.activity.state === 'waiting') return 0;
  return card.activity.state !== 'working' && viewOfCard(card, now).advice?.severity === 'urgent' ? 1 : 2;
}

/** Who has waited longest comes first. The others stay put, with a repository's worktrees together. */
function byAttention(cards: readonly Card[], now: number): Card[] {
  const ranks = new Map(cards.map((card) => [card, attentionRank(card, now)]));
  const waitedSince = ({ activity }: Card) => (activity.state === 'waiting' ? (activity.since ?? 0) : 0);
  return cards.toSorted(
    (a, b) =>
      (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0) ||
      waitedSince(a) - waitedSince(b) ||
      (a.row.project ?? '').localeCompare(b.row.project ?? '') ||
      a.row.startedAt - b.row.startedAt,
  );
}

function inHeldOrder(cards: readonly Card[], { heldOrder, now }: State): readonly Card[] {
  if (!heldOrder || now >= heldOrder.until) return cards;
  const placeOf = ({ row }: Card) =>
    heldOrder.keys.includes(keyOf(row)) ? heldOrder.keys.indexOf(keyOf(row)) : heldOrder.keys.length;
  return cards.toSorted((a, b) => placeOf(a) - placeOf(b));
}

/** It holds when a new session gets its file. */
const keyOf = ({ harness, id }: SessionRow) => `${harness.id} ${id}`;
const isCard = (entry: Card | SessionRow): entry is Card => 'row' in entry;
const rowOf = (entry: Card | SessionRow) => (isCard(entry) ? entry.row : entry);

const textOf = ({ cwd, branch, id, harness, figures, title }: SessionRow) =>
  `${cwd} ${branch ?? ''} ${id} ${harness.name} ${figures?.model} ${resolveModel(figures?.model ?? '').name} ${title()}`;

const list = createList<Card | SessionRow>({
  id: 'sessions',
  keyOf: (entry) => keyOf(rowOf(entry)),
  sorts: SORTS,
  rows(state, filter, sortedBy) {
    const { board, now } = boardOf(state);
    const matches = matcher(filter);
    const isWanted = (entry: Card | SessionRow) => !filter || matches(textOf(rowOf(entry)));
    const [cards, by] = [byAttention((board?.cards ?? []).filter(isWanted), now), SORTS[sortedBy]];
    const sorted = sortedBy === 'Active' ? cards : sortRows(cards, ({ row }) => by?.(row) ?? 0);
    return [...inHeldOrder(sorted, state), ...sortRows((board?.rows ?? []).filter(isWanted), by)];
  },
});

/** While the user is choosing, the rows stay where they are. */
const holdingOrder = (binding: Binding): Binding => ({
  ...binding,
  run: (state, press) => ({
    ...binding.run(state, press),
    heldOrder: MOVE_KEYS.includes(press.key)
      ? {
          keys: list
            .view(state)
            .rows.filter(isCard)
            .map(({ row }) => keyOf(row)),
          until: Date.now() + HOLD_MS,
        }
      : null,
  }),
});

export const sessionsView: View = {
  id: 'sessions',
  title: 'Sessions',
  shortTitle: 'Sess',
  standsAlone: true,
  draw(state, size) {
    const { board, now } = boardOf(state);
    if (!board) return [[muted('Looking for sessions…')]];
    const { rows: all, selected, sortedBy } = list.view(state);
    const [cards, rows] = [all.filter(isCard), all.filter((entry): entry is SessionRow => !isCard(entry))];
    return drawBoard(board, size, now, { cards, rows, selected, sortedBy, hasLetters: state.hasLetters });
  },
  bindings: [
    {
      keys: ['enter'],
      label: '⏎',
      help: 'Open the session',
      hint: 'open',
      when: (state) => !state.isDemo,
      run(state, { commands }) {
        const { row: entry } = list.view(state);
        const row = entry && rowOf(entry);
        // One that has written nothing has its id for a key.
        if (!row || row.key === row.id) return undefined;
        commands.open({ harnessId: row.harness.id, key: row.key });
        return changeList(state, 'sessions', { selectedKey: keyOf(row) });
      },
    },
    ...list.bindings.map(holdingOrder),
  ],
};
