import { knownCost } from '../analysis/cost/bill.ts';
import { watchedIn } from '../live/alerts.ts';
import { boardOf, shownActivity, shownBill, viewedContext } from '../live/selectors.ts';
import type { State } from '../live/store.ts';
import { drawActivity } from '../render/panels/activity.ts';
import { drawBoardHeader } from '../render/panels/board.ts';
import { drawHeader } from '../render/panels/header.ts';
import { billCell } from '../render/panels/misses.ts';
import {
  firstFitting,
  joinFitting,
  type Line,
  lineWidth,
  muted,
  prose,
  type Size,
  spread,
  styled,
  wrap,
} from '../render/primitives/line.ts';
import { plural } from '../text/format.ts';
import { projectName } from '../text/plain-text.ts';
import { activeBindings } from './keymap.ts';
import { listState } from './list.ts';
import { VIEWS, viewOf } from './views/index.ts';

function statusOf(state: State): Line {
  const { cursor, isPlaying, shown, now } = state;
  const activity = shownActivity(state);
  if (cursor === null) return activity ? drawActivity(activity, now) : [];
  return [
    styled('warningBadge', ` ${isPlaying ? 'PLAYING' : 'REPLAY'} ${cursor + 1}/${shown?.session.requests.length} `),
  ];
}

export function headerLine(state: State, width: number, hasTabs: boolean): Line {
  const { shown, isDemo } = state;
  const flag = isDemo ? 'DEMO' : undefined;
  if (state.view === 'sessions') {
    const { board } = boardOf(state);
    return drawBoardHeader(board, flag, width);
  }
  if (state.view === 'insights')
    return drawHeader({ project: 'Insights', title: 'all projects', harness: '', model: '', flag }, width);
  const isViewNamed = !hasTabs && state.view !== 'context';
  const bill = shownBill(state);
  const facts = {
    project: isViewNamed ? viewOf(state).title : projectName(shown?.session.cwd ?? null),
    title: shown?.session.title ?? '',
    harness: shown?.harness.name ?? '',
    model: viewedContext(state)?.model?.name ?? '',
    cost: bill && knownCost(bill) !== null ? billCell(bill) : undefined,
    status: statusOf(state),
    flag: flag ?? (shown?.session.parentId ? 'SUBAGENT' : undefined),
  };
  return drawHeader(facts, width);
}

export function tabsLine(state: State, width: number): Line {
  const tabs = (isNamed: boolean, gap: string) =>
    VIEWS.flatMap(
      ({ id, title }, index): Line =>
        id === state.view
          ? [styled('tab', state.hasLetters ? `[${index + 1} ${title}]` : ` ${index + 1} ${title} `), gap]
          : [styled('accent', ` ${index + 1}`), muted(isNamed ? ` ${title} ` : ''), isNamed ? gap : ''],
    );

  return firstFitting(width, tabs(true, ' '), tabs(true, ''), tabs(false, ''));
}

/** What the user should know about the session's file or its neighbours. */
export function noticeLines(state: State, width: number): Line[] {
  const { fault, otherSessions, shown, view } = state;
  if (view === 'sessions') return [];
  const waiting = watchedIn(state).filter(({ activity, isOnScreen }) => !isOnScreen && activity?.state === 'waiting');
  if (fault) return wrap(`! ${fault}`, width, shown ? 1 : 4).map((text) => [styled('danger', text)]);
  const others = otherSessions === 1 ? 'Another session is' : `${otherSessions} other sessions are`;
  const notice = joinFitting(width, [
    waiting.length > 0 &&
      !state.isDemo && [styled('dangerBadge', ' NEEDS YOU '), ` ${waiting.map(({ name }) => name).join(', ')}`],
    otherSessions > 0 && [
      styled('warning', `${others} ${width < 50 ? 'here' : 'running here'}: `),
      styled('accent', 'n'),
      muted(' switches'),
    ],
    shown !== null && shown.skippedLines > 0 && [muted(`${plural(shown.skippedLines, 'damaged line')} skipped`)],
  ]);
  return notice.length ? [notice] : [];
}

export function footerLine(state: State, width: number): Line {
  const { filter } = listState(state, state.view);
  if (state.isFiltering)
    return spread(
      [styled('accent', '/'), filter, styled('accent', '▌')],
      width > 50 ? [muted('⏎ keep  esc clear')] : [],
      width,
    );
  const filtered: Line[] = filter && state.helpScroll === null ? [[styled('warning', `/${filter}`)]] : [];
  const hints = activeBindings(state).flatMap(({ label, hint }): Line[] =>
    hint ? [[styled('accent', label), muted(` ${hint}`)]] : [],
  );
  // Help and quit come last in the table, and must show at any width.
  const last = joinFitting(width, hints.slice(-2), '  ');
  const first = joinFitting(
    width - lineWidth(last) - 2,
    [...filtered, ...hints.slice(0, -2)].filter((hint) => lineWidth(hint) <= width - lineWidth(last) - 2),
    '  ',
  );
  return first.length ? spread(first, last, width) : last;
}

export function helpLines(state: State, { width, height }: Size): Line[] {
  const bindings = activeBindings({ ...state, helpScroll: null });
  const labelWidth = Math.max(...bindings.map((binding) => binding.label.length)) + 2;
  const notes = [
    'Totals are the usage that the provider reported. ~ marks an estimate.',
    'Zones are a rule of thumb, not a measurement of the model. Set your own with --dumb-zone.',
    'Dollars are API list prices, whatever your plan, unless you have set your own.',
  ];
  const lines = [
    ...bindings.flatMap(({ label, help }) =>
      wrap(help, width - labelWidth).map(
        (text, index): Line => [styled('accent', (index ? '' : label).padEnd(labelWidth)), text],
      ),
    ),
    [],
    ...notes.flatMap((note) => prose(note, width)),
  ];
  return lines.slice(Math.min(state.helpScroll ?? 0, Math.max(0, lines.length - height)));
}
