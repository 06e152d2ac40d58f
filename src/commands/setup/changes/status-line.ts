import { userSettingsPath } from '../../../harnesses/claude-code/settings.ts';
import { fieldsOf, textOf } from '../../../text/json-values.ts';
import { shellWord } from '../../../text/plain-text.ts';
import { ownShellCommand } from '../own-command.ts';
import type { SetupChange } from './change.ts';

/** Without this the client does not redraw the countdown while it is idle. */
const REFRESH_SECONDS = 30;

/** The client has one command, so the user's gets the input first, and each line of output is a row. */
const OPENING = `i=$(cat); o=$(printf '%s\\n' "$i" | (eval `;
const MIDDLE = `)); [ -z "$o" ] || printf '%s\\n' "$o"; printf %s "$i" | `;
const beside = (theirs: string, ours: string) => `${OPENING}${shellWord(theirs)}${MIDDLE}${ours} || true`;

/** The user's command inside ours. They may have edited it there, or have brought the file from another machine. */
function unwrapped(command: string): string | null {
  const word =
    command.startsWith(OPENING) &&
    command.includes(MIDDLE) &&
    command.slice(OPENING.length, command.lastIndexOf(MIDDLE));
  return word ? (/^'(.*)'$/s.exec(word)?.[1]?.replaceAll(`'\\''`, "'") ?? word) : null;
}

export const statusLineChange: SetupChange = {
  id: 'statusline',
  isUsual: true,
  draft(draft, { environment }) {
    const [file, ours] = [userSettingsPath(environment), ownShellCommand('statusline')];
    const at = (...keys: string[]) => ({ file, keys: ['statusLine', ...keys] });
    const line = fieldsOf(draft.fieldsOf(file).statusLine);
    const inside = unwrapped(textOf(line.command));
    const theirs = inside ?? textOf(line.command);
    if (!theirs || draft.ownStep(at()))
      draft.set(
        this.id,
        at(),
        JSON.stringify({
          ...line,
          type: 'command',
          command: ours,
          refreshInterval: line.refreshInterval ?? REFRESH_SECONDS,
        }),
      );
    else if (/ctxtop\S* statusline/.test(theirs)) draft.notes.push('Your status line already runs ctxtop.');
    else {
      draft.set(this.id, at('command'), JSON.stringify(beside(theirs, ours)));
      if (inside === null && line.refreshInterval === undefined)
        draft.set(this.id, at('refreshInterval'), String(REFRESH_SECONDS));
    }
  },
  undoUnrecorded(draft, environment) {
    const place = { file: userSettingsPath(environment), keys: ['statusLine', 'command'] };
    const inside = unwrapped(textOf(fieldsOf(draft.fieldsOf(place.file).statusLine).command));
    const before = draft.ownStep(place)?.before;
    if (inside !== null && (!before || JSON.parse(before) !== inside)) draft.put(place, JSON.stringify(inside));
  },
};
