const START = 0x811c9dc5;
const state = new Int32Array(2);

/** A function apart, with only 32-bit values: V8 otherwise discards the compiled loop at every call. */
function mixIn(text: string): void {
  let low = state[0] as number;
  let high = state[1] as number;
  for (let index = 0; index < text.length; index++) {
    state[0] = low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    state[1] = high = (Math.imul(high, 33) + (low >>> 11)) | 0;
  }
}

/** Tells whether two texts are the same without keeping either. Not for security: it is 53 bits of plain mixing. */
export function digestOf(texts: string | readonly string[]): number {
  state[0] = START;
  state[1] = 0;
  if (typeof texts === 'string') mixIn(texts);
  else for (const text of texts) mixIn(text);
  return (state[1] >>> 11) * 2 ** 32 + (state[0] >>> 0);
}
