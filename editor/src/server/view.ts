// What the viewport is told to draw. docs/editor-protocol.md describes each member.
import type { Address, File, Matrix } from './types';

/** With spaces between them. */
type Numbers = string;

export type Shape = { offset: Numbers } & (
  | { kind: 'sphere'; radius: number }
  | { kind: 'box'; half_extents: Numbers }
  | { kind: 'capsule'; radius: number; half_height: number }
  | { kind: 'solids'; solids: [core: Matrix, radius: number][]; is_cut: boolean }
);

export type FlatForm = 'rectangle' | 'disc' | 'diamond' | 'triangle' | 'ring' | 'glow';

export interface Picture {
  source?: File;
  size: Numbers;
  clear_color?: string;
}

interface Members {
  figure: {
    form: FlatForm | 'image' | 'box' | 'sphere' | 'cylinder' | 'line' | 'text';
    matrix: Matrix;
    color: Numbers;
    layer: number;
    text?: string;
    points?: Numbers;
    crop?: Numbers;
  };
  mesh: { source?: File; index: number; bounds: Numbers; instances: Numbers };
  skin: { index: number; joints?: string };
  map: Record<'origin_and_anchor' | 'steps' | 'shifts' | 'corners' | 'area', Numbers> &
    Record<'order' | 'tile_width' | 'tile_height' | 'orientation', number> & {
      background?: string;
      render_order?: string;
    };
  tileset: Picture &
    Record<'first_gid' | 'tile_width' | 'tile_height' | 'spacing' | 'margin', number> & {
      offset: Numbers;
      render_size?: string;
      fill_mode?: string;
    };
  tile: Picture & { gid: number; shows: number; area: Numbers };
  layer: { order: number; opacity: number; tint?: string; color?: string; draw_order?: string };
  cells: { chunks?: Numbers };
  picture: Picture & { repeats: Numbers };
  object: {
    form: 'rectangle' | 'ellipse' | 'capsule' | 'point' | 'polygon' | 'polyline' | 'text' | 'tile';
    order: number;
    opacity: number;
    box: Numbers;
    points: Numbers;
    text?: string;
    tile: number;
  };
}

export type Part = Shape | { [K in keyof Members]: { kind: K } & Members[K] }[keyof Members];
export type PartOf<K extends Part['kind']> = Extract<Part, { kind: K }>;
export type Look = Part[];

type Row = [
  address: Address,
  parent: Address | null,
  owner: Address | null,
  name: string,
  matrix: Matrix,
  enabled: boolean,
  look: number | null,
];

export interface Changes {
  version: number;
  is_whole: boolean;
  actors: Row[];
  gone: Address[];
  looks: Look[];
}

export const partOf = <K extends Part['kind']>(look: Look, kind: K) =>
  look.find((part): part is PartOf<K> => part.kind === kind);
