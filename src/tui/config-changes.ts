import { describeEffect } from '../config/changes.ts';
import type { State } from '../live/store.ts';
import { marked, severityMark } from '../render/panels/advice.ts';
import { type Line, muted } from '../render/primitives/line.ts';
import { plural } from '../text/format.ts';

/** What the config's edits since the session loaded it will do to that session. */
export function changeLines({ config, shown, cursor }: State, width: number, most = 3): Line[] {
  if (!config || !shown || cursor !== null) return [];
  const { changes } = config;
  const lines = changes.slice(0, most).flatMap((change) => {
    const { now, breaksOnResume } = change.effect;
    const mark = severityMark(now === 'breaks' ? 'urgent' : breaksOnResume ? 'warning' : 'info');
    return marked(mark, `${change.name} was ${change.change}: it ${describeEffect(change, shown.context)}.`, width, 4);
  });
  return changes.length > most ? [...lines, [muted(`  and ${plural(changes.length - most, 'more change')}`)]] : lines;
}
