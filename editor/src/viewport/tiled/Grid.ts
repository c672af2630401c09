// Where a map's cells are, in one form for all orientations. A vector's y is its layer's Z.
import { Box2, Matrix3, Vector2 } from 'three';
import type { PartOf } from '../../server/view';
import { inRuns, numbersOf } from '../matrices';

const ORTHOGONAL = 0;
const HEXAGONAL = 4;

const vectorsOf = (text: string) => inRuns(numbersOf(text), 2).map((pair) => new Vector2(...pair));
const pairOf = (text: string) => vectorsOf(text) as [Vector2, Vector2];

export class Grid {
  readonly isOrthogonal: boolean;
  readonly isHexagonal: boolean;
  /** From a cell's middle to the bottom left corner of its tile's picture. */
  readonly anchor: Vector2;
  /** Of a cell, from its middle. */
  readonly corners: Vector2[];
  readonly cell: Box2;
  /** From a column and a row to that cell's middle, less the shift of a staggered line. */
  readonly matrix: Matrix3;
  private readonly shifts: [Vector2, Vector2];

  constructor(readonly map: PartOf<'map'>) {
    const [origin, anchor] = pairOf(map.origin_and_anchor);
    const [column, row] = pairOf(map.steps);
    this.isOrthogonal = map.orientation === ORTHOGONAL;
    this.isHexagonal = map.orientation === HEXAGONAL;
    this.anchor = anchor;
    this.corners = vectorsOf(map.corners);
    this.cell = new Box2().setFromPoints(this.corners);
    this.shifts = pairOf(map.shifts);
    this.matrix = new Matrix3(column.x, row.x, origin.x, column.y, row.y, origin.y, 0, 0, 1);
  }

  middle(x: number, y: number, result = new Vector2()) {
    result.set(x, y).applyMatrix3(this.matrix);
    if (x % 2) result.add(this.shifts[0]);
    return y % 2 ? result.add(this.shifts[1]) : result;
  }

  /** On a staggered map it may be a neighbour. */
  cellAt(x: number, z: number) {
    return new Vector2(x, z).applyMatrix3(this.matrix.clone().invert()).round();
  }

  /** Around the cells from `min` to `max`. */
  bounds({ min, max }: Box2) {
    const box = new Box2();
    for (const x of [min.x, Math.min(min.x + 1, max.x), Math.max(max.x - 1, min.x), max.x])
      for (const y of [min.y, Math.min(min.y + 1, max.y), Math.max(max.y - 1, min.y), max.y])
        box.union(this.cell.clone().translate(this.middle(x, y)));
    return box;
  }

  /** Around the whole map. */
  mapBounds() {
    const [first, size] = pairOf(this.map.area);
    return this.bounds(new Box2(first, size.add(first).subScalar(1).max(first)));
  }
}
