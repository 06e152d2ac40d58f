import { withoutControls } from '../text/plain-text.ts';
import type { Environment } from './environment.ts';

type Variables = Environment['variables'];

const ESCAPE = '\u001b';
export const BELL = '\u0007';
export const SAVE_TITLE = `${ESCAPE}[22;2t`;
export const RESTORE_TITLE = `${ESCAPE}[23;2t`;

const command = (body: string) => `${ESCAPE}]${body}${BELL}`;

/** tmux swallows what it does not know unless it is wrapped, and passes that on if allow-passthrough is set. */
const throughTmux = (code: string) => `${ESCAPE}Ptmux;${code.replaceAll(ESCAPE, ESCAPE + ESCAPE)}${ESCAPE}\\`;

export const titleCode = (title: string): string => command(`2;${withoutControls(title)}`);

export function clipboardCode(text: string, { TMUX }: Variables): string {
  const code = command(`52;c;${Buffer.from(withoutControls(text)).toString('base64')}`);
  return TMUX ? code + throughTmux(code) : code;
}

/** One dialect only: a terminal that knows two would notify twice. */
export function notificationCode(
  message: string,
  { TMUX, TERM = '', KITTY_WINDOW_ID, VTE_VERSION }: Variables,
): string {
  const text = withoutControls(message).replaceAll(';', ',');
  const isRxvtStyle = VTE_VERSION || /^(foot|rxvt)/.test(TERM);
  const code = command(
    KITTY_WINDOW_ID ? `99;;ctxtop: ${text}` : isRxvtStyle ? `777;notify;ctxtop;${text}` : `9;ctxtop: ${text}`,
  );
  return TMUX ? throughTmux(code) : code;
}
