// What an actor of a Tiled map takes from the map and the layers around it.
import { partOf, type Look } from '../../server/view';
import { faded, tinted, WHITE, type Color } from '../drawing/brushes';

export interface Layering {
  /** The look of the map's actor. */
  map?: Look;
  order: number;
  tint: Color;
  /** Of the outlines of objects. */
  color: Color;
  /** Whether objects are drawn in their file's order, and not from the top down. */
  keepsOrder: boolean;
}

export const NO_LAYERING: Layering = {
  order: 0,
  tint: WHITE,
  color: [0.75, 0.75, 0.78, 1],
  keepsOrder: false,
};

/** Tiled writes #RRGGBB or #AARRGGBB. */
export function parseColor(text: string | undefined, otherwise: Color): Color {
  const digits = /^#?([\da-f]{6}|[\da-f]{8})$/i.exec(text ?? '')?.[1];
  if (!digits) return otherwise;
  const bits = parseInt(digits.padStart(8, 'f'), 16);
  const byte = (shift: number) => ((bits >>> shift) & 255) / 255;
  return [byte(16), byte(8), byte(0), byte(24)];
}

export function layeringOf(look: Look, above: Layering): Layering {
  const around = partOf(look, 'map') ? { ...above, map: look } : above;
  const layer = partOf(look, 'layer');
  if (!layer) return around;
  return {
    map: around.map,
    order: layer.order,
    tint: faded(tinted(around.tint, parseColor(layer.tint, WHITE)), layer.opacity),
    color: parseColor(layer.color, NO_LAYERING.color),
    keepsOrder: layer.draw_order === 'index',
  };
}
