import type { Change, ConfigKind, Effect } from '../../../config/config.ts';
import { isAtLeast } from '../../shared/versions.ts';
import { SINCE } from '../versions.ts';

const RELOAD = '/compact or /clear';

/** As seen in clients 2.1.179 and 2.1.358. Those that record their prompt also keep it fixed for a conversation. */
export function effectOf(
  kind: ConfigKind | 'switch',
  change: Change,
  clientVersion: string | null,
  defersTools: boolean,
): Effect {
  const isFixed = isAtLeast(clientVersion, SINCE.recordsPrompt);
  switch (kind) {
    case 'memory':
      return {
        now: change === 'edited' ? 'appended' : 'waits',
        until: RELOAD,
        breaksOnResume: !isFixed,
        from: 'project',
      };
    case 'skill':
      return { now: change === 'removed' ? 'waits' : 'appended', until: RELOAD };
    case 'agent':
      return { now: change === 'added' ? 'appended' : 'waits', until: RELOAD };
    case 'mcp':
      return { now: 'waits', until: 'a restart', breaksOnResume: !isFixed || !defersTools, from: 'tools' };
    case 'outputStyle':
      return isFixed ? { now: 'appended' } : { now: 'breaks', from: 'system' };
    case 'switch':
      return { now: isFixed ? 'appended' : 'breaks', breaksOnResume: !defersTools, from: 'tools' };
    case 'hook':
      return { now: 'nothing' };
  }
}
