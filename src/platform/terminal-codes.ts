import { withoutControls } from '../text/plain-text.ts';
import type { Environment } from './environment.ts';

type Variables = Environment['variables'];

const ESCAPE = '\u001b';
export const BELL = '\u0007';
export const SAVE_TITLE = `${ESCAPE}[22;2t`;
export const RESTORE_TITLE = `${ESCAPE}[23;2t`;
/** Reports of clicks and of the wheel, in the form that has no limit on the column. */
export const MOUSE_ON = `${ESCAPE}[?1000h${ESCAPE}[?1006h`;
export const MOUSE_OFF = `${ESCAPE}[?1006l${ESCAPE}[?1000l`;

const command = (body: string) => `${ESCAPE}]${body}${BELL}`;

/** tmux swallows what it does not know unless it is wrapped, and passes that on if allow-passthrough is set. */
const throughTmux = (code: string) => `${ESCAPE}Ptmux;${code.replaceAll(ESCAPE, ESCAPE + ESCAPE)}${ESCAPE}\\`;

export const titleCode = (title: string): string => command(`2;${withoutControls(title)}`);

export function clipboardCode(text: string, { TMUX }: Variables): string {
  const code = command(`52;c;${Buffer.from(withoutControls(text)).toString('base64')}`);
  return TMUX ? code + throughTmux(code) : code;
}

/** Null where the terminal has only the bell. One that says nothing of itself, as over SSH, gets the commonest. */
function notificationDialect({ TERM = '', TERM_PROGRAM, LC_TERMINAL, ...own }: Variables): 9 | 99 | 777 | null {
  // A terminal that was started from another inherits that one's variables, but sets these two itself.
  if (TERM_PROGRAM === 'vscode' || TERM === 'xterm-kitty') return 99;
  if (['iTerm.app', 'WezTerm', 'ghostty'].includes(TERM_PROGRAM ?? '')) return 9;
  if (TERM_PROGRAM === 'Apple_Terminal' || TERM === 'alacritty') return null;
  if (own.KITTY_WINDOW_ID) return 99;
  if (LC_TERMINAL === 'iTerm2') return 9;
  if (own.KONSOLE_VERSION || own.VTE_VERSION || /^(foot|rxvt)/.test(TERM)) return 777;
  return own.WT_SESSION || own.ALACRITTY_WINDOW_ID ? null : 9;
}

/** One dialect only: a terminal that knows two would notify twice. */
export function notificationCode(message: string, variables: Variables): string {
  const [text, dialect] = [withoutControls(message).replaceAll(';', ','), notificationDialect(variables)];
  if (!dialect) return '';
  const code = command(
    { 9: `9;ctxtop: ${text}`, 99: `99;;ctxtop: ${text}`, 777: `777;notify;ctxtop;${text}` }[dialect],
  );
  return variables.TMUX ? throughTmux(code) : code;
}
