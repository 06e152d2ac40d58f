import { type Line, spanText } from './line.ts';
import { type Look, STYLES } from './theme.ts';

const SYMBOLS = [...'■▪▫□·░▎│─▁▂▃▄▅▆▇█●○◆▲▼▸▾━×…↑↓←→⏎−┄└├▌╍'];
const PLAIN = [...'#-oo./||-__--==##*o*^v>v=x>^v<><--`|>!'];
const SYMBOL = new RegExp(`[${SYMBOLS.join('')}]`, 'g');

/** One character for one, so that the layout is the same in both looks. */
const toAscii = (text: string) => text.replace(SYMBOL, (symbol) => PLAIN[SYMBOLS.indexOf(symbol)] ?? symbol);

/** Styles that show on a space, so a space cannot borrow them from its neighbour. */
const fillsBackground = (style: string) => style === STYLES.selected || style.includes('48;5;');

/** A line as terminal text, with as few escape sequences as it needs. */
export function paint(line: Line, look: Look): string {
  let output = '';
  let open = '';
  for (const span of line) {
    const text = spanText(span);
    const style: string = look.hasColor && typeof span !== 'string' ? STYLES[span.role] : '';
    const isUnseen = !style && !text.trim() && !fillsBackground(open);
    if (style !== open && text && !isUnseen) {
      output += `${open ? '\u001b[0m' : ''}${style ? `\u001b[${style}m` : ''}`;
      open = style;
    }
    output += text;
  }
  const painted = (fillsBackground(open) ? output : output.trimEnd()) + (open ? '\u001b[0m' : '');
  return look.isAscii ? toAscii(painted) : painted;
}

export const paintAll = (lines: readonly Line[], look: Look): string =>
  lines.map((line) => paint(line, look)).join('\n');
