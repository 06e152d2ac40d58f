import type { Advice } from '../../analysis/advice/rules.ts';
import { capitalised } from '../../text/format.ts';
import { type Line, muted, type Span, styled, wrap } from '../primitives/line.ts';
import type { Role } from '../primitives/theme.ts';

export const SEVERITY_ROLES: Record<Advice['severity'], Role> = {
  urgent: 'danger',
  warning: 'warning',
  info: 'accent',
};

export const severityMark = (severity: Advice['severity']): Span =>
  styled(SEVERITY_ROLES[severity], severity === 'info' ? 'i ' : '! ');

/** Text that hangs from a mark. */
export function marked(mark: Span, text: string, width: number, mostLines = Infinity): Line[] {
  return wrap(text, width - 2, mostLines).map((line, index) => [index ? '  ' : mark, line]);
}

export function drawMessage({ severity, message, brief }: Advice, width: number, mostLines = Infinity): Line[] {
  const isRoomy = message.length <= (width - 6) * mostLines * 1.5;
  return marked(severityMark(severity), isRoomy ? message : capitalised(brief), width, mostLines);
}

/** On lines of its own, so that it can be selected with the mouse. */
export const drawCommand = (command: string, width: number): Line[] =>
  wrap(command, width).map((line) => [styled('accent', line)]);

export const drawCopyHint = (command: string): Line => ['  ', styled('accent', 'y'), muted(' copies '), muted(command)];
