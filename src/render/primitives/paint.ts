import { type Line, spanText } from './line.ts';
import { type Color, type ColorDepth, type Look, type Role, STYLES, type Style } from './theme.ts';

const SYMBOLS = [...'■▪▫□·░▎│─▁▂▃▄▅▆▇█●○◆▲▼▸▾━×…↑↓←→⏎−┄└├▌╍┅‹›'];
const PLAIN = [...'#-oo./||-__--==##*o*^v>v=x.^v<>>--`|>!~<>'];
const SYMBOL = new RegExp(`[${SYMBOLS.join('')}]`, 'g');

/** One character for one, so that the layout is the same in both looks. */
const toAscii = (text: string) => text.replace(SYMBOL, (symbol) => PLAIN[SYMBOLS.indexOf(symbol)] ?? symbol);

function colorCode([hex, index, code]: Color, depth: ColorDepth, isBackground: boolean): string {
  if (depth === 4) return String(code + (isBackground ? 10 : 0));
  const channels = [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
  return [isBackground ? 48 : 38, ...(depth === 8 ? [5, index] : [2, ...channels])].join(';');
}

const codes = new Map<string, string>();

function codeOf(role: Role, depth: ColorDepth): string {
  const key = role + depth;
  if (!codes.has(key)) {
    const { text, background, isBold, isDim, isInverse }: Style = STYLES[role];
    const colors = [text && colorCode(text, depth, false), background && colorCode(background, depth, true)];
    codes.set(key, [isBold && 1, isDim && 2, isInverse && 7, ...colors].filter(Boolean).join(';'));
  }
  return codes.get(key) ?? '';
}

/** Such a style shows on a space, so a space cannot borrow it from its neighbour. */
const fillsBackground = ({ background, isInverse }: Style) => Boolean(background ?? isInverse);

/** A line as terminal text, with as few escape sequences as it needs. */
export function paint(line: Line, { colorDepth, isAscii }: Look): string {
  let [output, open, isFilling] = ['', '', false];
  for (const span of line) {
    const text = spanText(span);
    const role = colorDepth > 1 && typeof span !== 'string' ? span.role : null;
    const code = role ? codeOf(role, colorDepth) : '';
    const isUnseen = !code && !text.trim() && !isFilling;
    if (code !== open && text && !isUnseen) {
      output += `${open ? '\u001b[0m' : ''}${code ? `\u001b[${code}m` : ''}`;
      [open, isFilling] = [code, role !== null && fillsBackground(STYLES[role])];
    }
    output += text;
  }
  const painted = (isFilling ? output : output.trimEnd()) + (open ? '\u001b[0m' : '');
  return isAscii ? toAscii(painted) : painted;
}

export const paintAll = (lines: readonly Line[], look: Look): string =>
  lines.map((line) => paint(line, look)).join('\n');
