import { knownCost } from '../analysis/cost/bill.ts';
import { watchedIn } from '../live/alerts.ts';
import { boardOf, shownActivity, shownBill, viewedContext } from '../live/selectors.ts';
import type { State } from '../live/store.ts';
import { drawActivity } from '../render/panels/activity.ts';
import { drawCommand } from '../render/panels/advice.ts';
import { drawBoardHeader } from '../render/panels/board.ts';
import { drawHeader } from '../render/panels/header.ts';
import { billCell } from '../render/panels/misses.ts';
import {
  firstFitting,
  joinFitting,
  keyTarget,
  type Line,
  lineText,
  lineWidth,
  muted,
  type Size,
  spread,
  styled,
  wrap,
} from '../render/primitives/line.ts';
import { plural } from '../text/format.ts';
import { projectName } from '../text/plain-text.ts';
import { activeBindings } from './keymap.ts';
import { listState } from './list.ts';
import type { View } from './view.ts';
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
  const place = VIEWS.indexOf(viewOf(state));
  const tabs = (space: string, gap: string, titleOf: (view: View, index: number) => string): Line =>
    VIEWS.flatMap((view, index) => {
      const [key, title] = [String(index + 1), titleOf(view, index)];
      const [open, close] = state.hasLetters ? '[]' : [space, space];
      const tab: Line =
        index === place
          ? [styled('tab', `${open}${key}${space}${title}${close}`)]
          : [space, styled('accent', key), muted(title && space + title), space];
      return [index ? gap : '', keyTarget(key, lineWidth(tab)), ...tab];
    });
  const short = ({ title, shortTitle }: View) => shortTitle ?? title;
  const near = (reach: number) => (view: View, index: number) => (Math.abs(index - place) <= reach ? short(view) : '');
  return firstFitting(
    width,
    tabs(' ', ' ', ({ title }) => title),
    tabs(' ', '', ({ title }) => title),
    tabs('', '  ', ({ title }) => title),
    tabs('', ' ', ({ title }) => title),
    ...[7, 6, 5, 4, 3, 2, 1, 0].map((reach) => tabs('', ' ', near(reach))),
  );
}

/** A terminal does not say whether it has copied, so the text is then shown to select by hand. */
function copiedLines({ copied }: State, { width, height }: Size): Line[] {
  if (!copied) return [];
  if (copied.isSure) return [[styled('good', 'Copied.')]];
  const note = firstFitting(
    width,
    [muted('Asked the terminal to copy this. If that did nothing, hold Shift and select it:')],
    [muted('Asked the terminal to copy:')],
  );
  return [note, ...drawCommand(copied.text, width)].slice(0, Math.max(1, Math.floor(height / 2)));
}

export const noticeLines = (state: State, size: Size): Line[] => [
  ...copiedLines(state, size),
  ...sessionNotices(state, size.width),
];

/** What the user should know about the session's file or its neighbours. */
function sessionNotices(state: State, width: number): Line[] {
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

export function footerLine(state: State, width: number, hasTabs: boolean): Line {
  const { filter } = listState(state, state.view);
  if (state.isFiltering)
    return spread(
      [styled('accent', '/'), filter, styled('accent', '▌')],
      width > 50 ? [muted('⏎ keep  esc clear')] : [],
      width,
    );
  const filtered: Line[] = filter && state.helpScroll === null ? [[styled('warning', `/${filter}`)]] : [];
  const hints = activeBindings(state).flatMap(({ keys: [key = '', ...others], label, hint }): Line[] => {
    const isOneAction = !others.length || label === '⏎' || label === 'esc';
    const target = isOneAction && hint ? keyTarget(key, label.length + hint.length + 1) : '';
    return hint ? [[target, styled('accent', label), muted(` ${hint}`)]] : [];
  });
  // Help and quit come last in the table, and must show at any width.
  // Without the tabs, nothing else shows that there are other views.
  const isViews = (hint: Line) => !hasTabs && lineText(hint).endsWith(' views');
  const others = hints.slice(0, -2).toSorted((a, b) => Number(isViews(b)) - Number(isViews(a)));
  const last = joinFitting(width, hints.slice(-2), '  ');
  const first = joinFitting(
    width - lineWidth(last) - 2,
    [...filtered, ...others].filter((hint) => lineWidth(hint) <= width - lineWidth(last) - 2),
    '  ',
  );
  return first.length ? spread(first, last, width) : last;
}
