import { deadWeightOf } from '../../analysis/dead-weight.ts';
import { type ItemNode, itemTree } from '../../analysis/item-tree.ts';
import type { Overview } from '../../analysis/overview.ts';
import { viewedContext, viewedOverview } from '../../live/selectors.ts';
import type { State } from '../../live/store.ts';
import { previewOf } from '../../reading/preview.ts';
import { drawGrid } from '../../render/panels/grid.ts';
import { drawSize } from '../../render/panels/headline.ts';
import { drawDeadWeight, type ItemRow, itemColumns } from '../../render/panels/items.ts';
import { clamp, twoColumns } from '../../render/primitives/layout.ts';
import { type Line, muted, type Size } from '../../render/primitives/line.ts';
import { fixedPanel, stackPanels } from '../../render/primitives/stack.ts';
import { drawTable } from '../../render/primitives/table.ts';
import { CATEGORY_NAMES } from '../../render/primitives/theme.ts';
import type { Entry } from '../../session/ledger/entries.ts';
import { changeList, createList, listState, matcher, type Sorts, sortRows, toggleRow } from '../list.ts';
import { drawPreview, PREVIEW_BINDINGS } from '../preview.ts';
import type { Binding, View } from '../view.ts';

const SORTS: Sorts<ItemNode> = {
  Size: (node) => node.tokens,
  Cost: (node) => node.usd ?? 0,
  Dead: (node) => node.deadTokens,
  Age: (node) => -node.since,
  Name: (node) => (node.name || node.category).toLowerCase(),
};
const DEAD_FILTER = 'is:dead';
const GRID_BESIDE_FROM_WIDTH = 110;

const list = createList<ItemRow>({
  id: 'items',
  keyOf: (row) => row.key,
  sorts: SORTS,
  rows(state, filter, sortedBy) {
    const context = viewedContext(state);
    if (!context) return [];
    const { toggled } = listState(state, 'items');
    const { reasons } = deadWeightOf(context);
    const matches = matcher(filter);
    const isWanted = ({ item }: Entry) =>
      matches(
        `${CATEGORY_NAMES[item.category].name} ${item.label} ${reasons.has(item) ? `${DEAD_FILTER} ${reasons.get(item)}` : ''}`,
      );
    const flatten = (nodes: ItemNode[]): ItemRow[] =>
      sortRows(nodes, SORTS[sortedBy]).flatMap((node) => {
        // At first the largest kinds of thing show. A filter shows down to the files and commands that it found.
        const startsOpen = filter ? node.depth < 2 : node.depth === 0 && node.tokens > context.tokens / 3;
        const isOpen = node.children && startsOpen !== toggled.has(node.key);
        return [{ ...node, isOpen }, ...(isOpen && node.children ? flatten(node.children()) : [])];
      });
    return flatten(itemTree(context, filter ? context.entries.filter(isWanted) : context.entries));
  },
});

function open(state: State): Partial<State> | undefined {
  const { row } = list.view(state);
  const item = row?.entries[0]?.item;
  if (row?.children) return toggleRow(state, 'items', row.key);
  return item && state.shown
    ? { preview: { title: item.label, text: previewOf(item, state.shown.harness, state.shown.source), scroll: 0 } }
    : undefined;
}

function close(state: State): Partial<State> | undefined {
  const { rows, row, selected } = list.view(state);
  const parent = row?.isOpen
    ? row
    : rows.findLast((other, index) => index < selected && other.depth < (row?.depth ?? 0));
  return parent && toggleRow(state, 'items', parent.key);
}

const TREE_BINDINGS: Binding[] = [
  {
    keys: ['enter', 'right', 'l'],
    label: '⏎',
    help: "Open a row, or show an item's text (or →, l)",
    hint: 'open',
    run: open,
  },
  ...list.bindings,
  { keys: ['left', 'h'], label: '←', help: 'Close the row, or its parent (or h)', run: close },
  {
    keys: ['escape'],
    label: 'esc',
    help: 'Close the row, or its parent',
    when: (state) => (list.view(state).row?.depth ?? 0) > 0,
    run: close,
  },
  {
    keys: ['w'],
    label: 'w',
    help: 'Show only dead weight',
    hint: 'dead weight',
    run: (state) =>
      changeList(state, 'items', { filter: listState(state, 'items').filter === DEAD_FILTER ? '' : DEAD_FILTER }),
  },
];

function drawItems(state: State, overview: Overview, { width, height }: Size): Line[] {
  const { context } = overview;
  const { rows, row, selected, sortedBy } = list.view(state);
  const lit = new Set(row?.entries);
  const grid = (size: Size) =>
    drawGrid(context, size, {
      hasLetters: state.hasLetters,
      isZoomed: true,
      isInPromptOrder: true,
      isLit: (entry) => lit.has(entry),
    });
  const table = (size: Size) =>
    rows.length
      ? drawTable(itemColumns(context, state.hasLetters), rows, size, { selected, sortedBy })
      : [[muted('Nothing matches.')]];
  const isWide = width >= GRID_BESIDE_FROM_WIDTH;
  return stackPanels(
    [
      fixedPanel(3, [drawSize(context, width)]),
      !isWide && {
        rank: 4,
        least: 2,
        most: clamp(Math.round(height / 5) + 1, 2, 8),
        draw: (lines) => grid({ width, height: lines }),
      },
      {
        rank: 1,
        least: Math.max(3, Math.round(height / 2)),
        draw: (lines) =>
          isWide
            ? twoColumns({ width, height: lines }, Math.round(width * 0.3), table, grid)
            : table({ width, height: lines }),
      },
      fixedPanel(
        2,
        deadWeightOf(context).isLarge || listState(state, 'items').filter === DEAD_FILTER
          ? [drawDeadWeight(context, width)]
          : [],
      ),
    ],
    height,
  );
}

export const itemsView: View = {
  id: 'items',
  title: 'Items',
  draw(state, size) {
    const overview = viewedOverview(state);
    return state.preview ? drawPreview(state.preview, size) : overview ? drawItems(state, overview, size) : [];
  },
  bindings: [
    ...PREVIEW_BINDINGS,
    ...TREE_BINDINGS.map(
      (binding): Binding => ({ ...binding, when: (state) => !state.preview && (binding.when?.(state) ?? true) }),
    ),
  ],
};
