// Collects what some actors draw, as pieces: each is a brush and a place for it.
import * as three from 'three';
import type { Actor, Actors } from '../Actors';
import type { Asset, Assets } from '../Assets';
import type { Atlas } from '../tiled/Atlas';
import type { TiledMaps } from '../tiled/TiledMaps';
import type { TileLayer } from '../tiled/TileLayer';
import { ORDER, WHITE, WIRES, type Area, type Brush, type Color } from './brushes';

/** A click takes the piece of the lowest of these, however far away it is. */
export const PICK = { look: 0, shape: 1, backdrop: 2, never: 3 };

export interface Stroke {
  brush: Brush;
  order: number;
  color?: Color;
  area?: Area;
  /** Its turn among the pieces of one brush and order. */
  rank?: number;
  pick?: number;
}

export interface Piece extends Required<Stroke> {
  actor: Actor;
  /** In the world. */
  matrix: three.Matrix4;
}

export interface Label {
  actor: Actor;
  position: three.Vector3;
  text: string;
  color?: Color;
}

/** What every sketch of a viewport draws on. */
export interface Sources {
  actors: Actors;
  assets: Assets;
  maps: TiledMaps;
  showsShapes: boolean;
}

const CUBE = new three.Box3(new three.Vector3(-1, -1, -1), new three.Vector3(1, 1, 1));
const SQUARE = new three.Box3(new three.Vector3(-1, 0, -1), new three.Vector3(1, 0, 1));
const NO_AREA: Area = [0, 0, 1, 1];
const scratch = new three.Box3();

export function boundsOfBrush(brush: Brush) {
  if (brush.kind === 'flat') return SQUARE;
  if (brush.kind === 'solid') return CUBE;
  if (!brush.geometry.boundingBox) brush.geometry.computeBoundingBox();
  return brush.geometry.boundingBox ?? CUBE;
}

export class Sketch {
  readonly pieces: Piece[] = [];
  /** What cannot be drawn in instances. Each is in the world's space. */
  readonly objects = new Map<three.Object3D, Actor>();
  readonly labels: Label[] = [];
  readonly assets = new Set<Asset>();
  readonly atlases = new Set<Atlas>();
  readonly layers = new Set<TileLayer>();
  readonly notes = new Set<string>();
  /** Other actors on whose places it depends. */
  readonly joints = new Set<Actor>();
  /** Of the present actor's pieces, in its own space. */
  readonly bounds = new three.Box3();
  actor!: Actor;

  constructor(readonly sources: Sources) {}

  begin(actor: Actor) {
    this.actor = actor;
    this.bounds.makeEmpty();
  }

  /** `matrix` is in the actor's space, and is taken over. */
  add(matrix: three.Matrix4, stroke: Stroke) {
    this.bounds.union(scratch.copy(boundsOfBrush(stroke.brush)).applyMatrix4(matrix));
    this.addInWorld(matrix.premultiply(this.actor.world), stroke);
  }

  addInWorld(matrix: three.Matrix4, stroke: Stroke) {
    const { brush, order, color = WHITE, area = NO_AREA, rank = 0 } = stroke;
    const pick = stroke.pick ?? (brush.kind === 'wire' ? PICK.never : PICK.look);
    this.pieces.push({ actor: this.actor, matrix, brush, order, color, area, rank, pick });
  }

  addLine(points: three.Vector3[], color: Color) {
    const none = new three.Vector3();
    points.slice(1).forEach((to, index) => {
      const from = points[index] ?? to;
      const matrix = new three.Matrix4().makeBasis(to.clone().sub(from), none, none);
      this.add(matrix.setPosition(from), { brush: WIRES.line, order: ORDER.wires, color });
    });
  }

  addLabel(position: three.Vector3, text = '', color?: Color) {
    const { actor } = this;
    this.labels.push({ actor, position: position.applyMatrix4(actor.world), text, color });
  }

  use<T>(asset: Asset<T>) {
    this.assets.add(asset);
    return asset;
  }
}
