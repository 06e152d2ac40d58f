import { textWidth } from '../../render/primitives/text-width.ts';

const STYLE = new RegExp(`${'\u001b'}\\[[\\d;]*m`, 'g');

/** Stands in for string-width inside Ink, which measures every character of every frame. */
export default function stringWidth(text: string): number {
  return textWidth(text.length > 3 ? text.replace(STYLE, '') : text);
}
