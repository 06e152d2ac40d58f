import type { RenderedImage } from '@resvg/resvg-js';
import gifenc from 'gifenc';

const COLORS = 127;
const KEEP_FRAME = 1;

/** Each frame holds only the pixels that differ from the one before. */
export function animatedGif(frames: readonly { image: RenderedImage; delayMs: number }[]): Uint8Array {
  const colors = gifenc.quantize(new Uint8Array(Buffer.concat(frames.map(({ image }) => image.pixels))), COLORS);
  const [gif, transparentIndex] = [gifenc.GIFEncoder(), colors.length];
  let earlier = new Uint8Array();
  for (const { image, delayMs } of frames) {
    const pixels: Uint8Array = gifenc.applyPalette(new Uint8Array(image.pixels), colors);
    const changes = pixels.map((color, at) => (color === earlier[at] ? transparentIndex : color));
    gif.writeFrame(changes, image.width, image.height, {
      palette: earlier.length ? undefined : [...colors, [0, 0, 0]],
      delay: delayMs,
      transparent: true,
      transparentIndex,
      dispose: KEEP_FRAME,
    });
    earlier = pixels;
  }
  gif.finish();
  return gif.bytes();
}
