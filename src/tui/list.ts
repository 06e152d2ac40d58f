import { memoize } from '../collections/memoize.ts';
import { type ListState, NEW_LIST, type State, type ViewId } from '../live/store.ts';
import { clamp } from '../render/primitives/layout.ts';
import type { TableOptions } from '../render/primitives/table.ts';
import type { Binding } from './view.ts';

/** Larger first for numbers; alphabetical for text. */
export type Sorts<Row> = Record<string, (row: Row) => number | string>;

export const listState = (state: State, id: ViewId): ListState => state.lists[id] ?? NEW_LIST;

export const changeList = (state: State, id: ViewId, changes: Partial<ListState>): Partial<State> => ({
  lists: { ...state.lists, [id]: { ...listState(state, id), ...changes } },
});

/** Opens or closes a row of a tree, and selects it. */
export function toggleRow(state: State, id: ViewId, key: string): Partial<State> {
  const toggled = new Set(listState(state, id).toggled);
  if (!toggled.delete(key)) toggled.add(key);
  return changeList(state, id, { toggled, selectedKey: key });
}

function sortName(state: State, id: ViewId, sorts: object): string {
  const names = Object.keys(sorts);
  return names[listState(state, id).sort % names.length] ?? '';
}

export function sortRows<Row>(rows: readonly Row[], by: Sorts<Row>[string] | undefined): Row[] {
  return rows
    .map((row) => ({ row, value: by?.(row) ?? 0 }))
    .sort((a, b) => (a.value === b.value ? 0 : (a.value < b.value ? 1 : -1) * (typeof a.value === 'string' ? -1 : 1)))
    .map(({ row }) => row);
}

/** Every word of the filter must be in the text, in any case. */
export function matcher(filter: string): (text: string) => boolean {
  const words = filter.toLowerCase().normalize().split(' ').filter(Boolean);
  return (text) => words.every((word) => text.toLowerCase().normalize().includes(word));
}

export const MOVE_KEYS = ['up', 'down', 'k', 'j', 'pageUp', 'pageDown', 'home', 'end', 'g', 'G'];

export function moveBy(key: string, viewHeight: number): number {
  const page = Math.max(1, viewHeight - 4);
  const distance = key.startsWith('page') ? page : ['home', 'end', 'g', 'G'].includes(key) ? Infinity : 1;
  return ['up', 'k', 'pageUp', 'home', 'g'].includes(key) ? -distance : distance;
}

interface ListSource<Row> {
  id: ViewId;
  keyOf(row: Row): string;
  /** The names of its orders, which are the titles of their columns. */
  sorts: object;
  /** The rows, filtered and sorted. */
  rows(state: State, filter: string, sortedBy: string): readonly Row[];
}

export interface List<Row> {
  view(state: State): Required<TableOptions> & { rows: readonly Row[]; row: Row | undefined };
  bindings: Binding[];
}

/** Selection, order and filter for any view's rows. The selection is kept by key, so it stays put as rows move. */
export function createList<Row>({ id, keyOf, sorts, rows: rowsOf }: ListSource<Row>): List<Row> {
  const view = memoize((state: State) => {
    const { selectedKey, filter } = listState(state, id);
    const sortedBy = sortName(state, id, sorts);
    const rows = rowsOf(state, filter, sortedBy);
    const selected = Math.max(
      0,
      rows.findIndex((row) => keyOf(row) === selectedKey),
    );
    return { rows, selected, sortedBy, row: rows[selected] };
  });
  const bindings: Binding[] = [
    {
      keys: MOVE_KEYS,
      label: '↑↓',
      help: 'Select (or j, k; PgUp, PgDn; g, G)',
      hint: 'select',
      run(state, { key, size }) {
        const { rows, selected } = view(state);
        const row = rows[clamp(selected + moveBy(key, size.height), 0, rows.length - 1)];
        return row && changeList(state, id, { selectedKey: keyOf(row) });
      },
    },
    {
      keys: ['s'],
      label: 's',
      help: `Sort by ${Object.keys(sorts).join(', ').toLowerCase()}`,
      hint: 'sort',
      run: (state) => changeList(state, id, { sort: listState(state, id).sort + 1, selectedKey: null }),
    },
    { keys: ['/'], label: '/', help: 'Filter', hint: 'filter', run: () => ({ isFiltering: true }) },
    {
      keys: ['escape'],
      label: 'esc',
      help: 'Clear the filter',
      when: (state) => listState(state, id).filter !== '',
      run: (state) => changeList(state, id, { filter: '' }),
    },
  ];
  return { view, bindings };
}

/** A list whose rows need only be filtered by their text and sorted. */
export function createFlatList<Row>(
  source: Pick<ListSource<Row>, 'id' | 'keyOf'> & {
    sorts: Sorts<Row>;
    all(state: State): readonly Row[];
    textOf(row: Row): string;
  },
): List<Row> {
  return createList({
    ...source,
    rows(state, filter, sortedBy) {
      const matches = matcher(filter);
      return sortRows(
        source.all(state).filter((row) => !filter || matches(source.textOf(row))),
        source.sorts[sortedBy],
      );
    },
  });
}
