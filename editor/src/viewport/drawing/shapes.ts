// Draws collision shapes.
import * as three from 'three';
import type { Shape } from '../../server/view';
import { toMatrix, toVector } from '../matrices';
import { faded, GLASS, ORDER, WIRES, type Color, type SolidForm } from './brushes';
import { PICK, type Sketch } from './Sketch';

type Form = Exclude<SolidForm, 'cylinder'>;

/** A wall has no thickness. It gets a little, so that it shows from above and can be clicked. */
function pieceOfSolid(core: three.Matrix4, radius: number): [Form, three.Matrix4] {
  const column = (index: number) => new three.Vector3().setFromMatrixColumn(core, index);
  const axes = [column(0), column(1), column(2)] as const;
  const [x, y, z] = axes;
  const isRound = radius > 0 && y.length() === 0 && z.length() === 0;
  const least = Math.max(x.length(), y.length(), z.length()) / 200 || 1e-3;
  const halves = axes.map((axis) => Math.max(axis.length() + radius, least));
  if (x.length() === 0) x.set(1, 0, 0);
  if (y.length() === 0) y.crossVectors(z.length() > 0 ? z : new three.Vector3(x.y, x.z, -x.x), x);
  z.crossVectors(x, y);
  axes.forEach((axis, index) => axis.setLength(halves[index] ?? least));
  return [isRound ? 'sphere' : 'box', new three.Matrix4().makeBasis(x, y, z).copyPosition(core)];
}

/** Round shapes stay round under an uneven scale, as they do for overlaps. */
function piecesOf(shape: Shape, place: three.Matrix4): [Form, three.Matrix4][] {
  const offset = new three.Matrix4().makeTranslation(toVector(shape.offset));
  const world = offset.premultiply(place);
  if (shape.kind === 'box') return [['box', world.scale(toVector(shape.half_extents))]];
  if (shape.kind === 'solids')
    return shape.solids
      .map(([core, radius]) => pieceOfSolid(toMatrix(core), radius))
      .map(([form, matrix]) => [form, matrix.premultiply(world)]);
  const scale = new three.Vector3().setFromMatrixScale(world);
  const rigid = new three.Matrix4().extractRotation(world).copyPosition(world);
  const piece = (lift: number, radius: number, height: number, depth = radius) =>
    new three.Matrix4().makeScale(radius, height, depth).setPosition(0, lift, 0).premultiply(rigid);
  if (shape.kind === 'sphere') {
    const radius = shape.radius * Math.max(...scale);
    return [['sphere', piece(0, radius, radius)]];
  }
  const radius = shape.radius * Math.max(scale.x, scale.z);
  const straight = Math.max(shape.half_height * scale.y - radius, 0);
  return [
    ['tube', piece(0, radius, straight)],
    ['dome', piece(straight, radius, radius)],
    ['dome', piece(-straight, radius, -radius, -radius)],
  ];
}

/** The shape of an actor that has a look is drawn as wires, so that it hides nothing. */
export function drawShape(sketch: Sketch, shape: Shape, color: Color, hasLook: boolean) {
  if (shape.kind === 'solids' && shape.is_cut)
    sketch.notes.add('Of a very large shape, only the first 20,000 parts are drawn');
  for (const [form, matrix] of piecesOf(shape, sketch.actor.world)) {
    sketch.addInWorld(
      matrix,
      hasLook
        ? { brush: WIRES[form], order: ORDER.wires, color: faded(color, 0.45) }
        : { brush: GLASS[form], order: ORDER.shapes, color: faded(color, 0.35), pick: PICK.shape },
    );
  }
}
