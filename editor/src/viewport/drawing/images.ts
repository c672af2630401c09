// Draws images, and stands in for those that cannot be shown.
import * as three from 'three';
import type { File } from '../../server/types';
import { decodeImage, type Asset } from '../Assets';
import { numbersOf } from '../matrices';
import {
  areaOfForm,
  faded,
  FIGURES,
  flatBrush,
  textureOf,
  tinted,
  WHITE,
  type Area,
  type Brush,
  type Color,
} from './brushes';
import type { Sketch, Stroke } from './Sketch';

const GOLDEN_RATIO = 0.618034;

/** Neighbouring numbers get colours that are far apart. */
export function standInColor(number: number): Color {
  const light = 0.38 + 0.08 * (number % 3);
  const { r, g, b } = new three.Color().setHSL(
    (number * GOLDEN_RATIO) % 1,
    0.42,
    light,
    three.LinearSRGBColorSpace,
  );
  return [r, g, b, 1];
}

/** Tiled can make one colour of an image, given as "ff00ff", transparent. */
export function withoutColor(image: ImageBitmap, color?: string) {
  const canvas = color ? new OffscreenCanvas(image.width, image.height) : undefined;
  const context = canvas?.getContext('2d');
  if (!color || !canvas || !context) return image;
  context.drawImage(image, 0, 0);
  const pixels = context.getImageData(0, 0, image.width, image.height);
  const bytes = new DataView(pixels.data.buffer);
  const clear = parseInt(color.slice(-6), 16);
  for (let at = 0; at < bytes.byteLength; at += 4)
    if (bytes.getUint32(at) >>> 8 === clear) bytes.setUint32(at, 0);
  context.putImageData(pixels, 0, 0);
  return canvas;
}

interface Image {
  brush: Brush;
  size: number[];
}

async function loadImage(asset: Asset<Image>, path: File, clearColor?: string) {
  const image = await decodeImage(path, await asset.read(path));
  const texture = textureOf(withoutColor(image, clearColor), true);
  asset.free = () => texture.dispose();
  return { brush: flatBrush(texture), size: [image.width, image.height] };
}

/** From its left, top, width and height in pixels. */
function areaOfCrop(crop: string, [wide = 1, high = 1]: number[]): Area {
  const [left = 0, top = 0, width = 0, height = 0] = numbersOf(crop);
  const within = (share: number) => Math.min(1, Math.max(0, share));
  return [
    within(left / wide),
    within(top / high),
    within((left + width) / wide),
    within((top + height) / high),
  ];
}

/** `place` is given the image's size, once that is known. */
export function drawImage(
  sketch: Sketch,
  { source, clear_color, crop }: { source: File; clear_color?: string; crop?: string },
  place: (size?: number[]) => three.Matrix4[],
  stroke: Omit<Stroke, 'brush'>,
) {
  const { value, isLoading } = sketch.use(
    sketch.sources.assets.get<Image>(`picture ${clear_color} ${source}`, (asset) =>
      loadImage(asset, source, clear_color),
    ),
  );
  const color = tinted(
    faded(standInColor(source.length), isLoading ? 0 : 0.4),
    stroke.color ?? WHITE,
  );
  const own = value
    ? { brush: value.brush, ...(crop && { area: areaOfCrop(crop, value.size) }) }
    : { brush: FIGURES, area: areaOfForm('rectangle'), color };
  for (const matrix of place(value?.size)) sketch.add(matrix, { ...stroke, ...own });
}
