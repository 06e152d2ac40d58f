import { formatShare } from '../../text/format.ts';
import { homeRelative } from '../../text/plain-text.ts';
import { type Line, muted, type Size, strong, styled, wrap } from '../primitives/line.ts';
import { bar } from './legend.ts';

export interface Waiting {
  reason: 'searching' | 'starting' | 'loading';
  places: string[];
  progress: number;
}

export function drawProgress(share: number, width: number): Line {
  const filled = bar(share, Math.max(0, width - 5));
  return [
    styled('accent', filled),
    styled('faint', '─'.repeat(Math.max(0, width - 5 - filled.length))),
    formatShare(share).padStart(5),
  ];
}

export function drawWaiting(
  { reason, places, progress }: Waiting,
  { width, height }: Size,
  where: { cwd: string; home: string },
): Line[] {
  const prose = (text: string): Line[] => wrap(text, width).map((line) => [line]);
  const paths = (list: string[]): Line[] =>
    list.flatMap((path) => wrap(homeRelative(path, where.home), width - 2, 3)).map((line) => [muted(`  ${line}`)]);
  if (reason === 'loading')
    return [[], [strong('Reading the session')], drawProgress(progress, Math.min(width, 60)), ...paths(places)];
  const offer: Line = [styled('accent', 'd'), ' plays a demo meanwhile.'];
  const lines =
    reason === 'starting'
      ? [
          [strong('A session is starting')],
          ...prose('Its figures appear with its first prompt.'),
          [],
          ['Watching'],
          ...paths(places),
        ]
      : [
          [strong('No session here yet')],
          ...prose(`Start your agent in ${homeRelative(where.cwd, where.home)} and it appears here.`),
          [],
          ['Watching'],
          ...paths(places),
        ];
  return [...(height > 8 ? [[]] : []), ...lines].slice(0, Math.max(1, height - 2)).concat([[], offer]);
}
