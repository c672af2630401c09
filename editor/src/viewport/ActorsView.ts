// The actors as three.js objects: their shapes in a few instanced meshes, and a dot for each.
import * as three from 'three';
import type { Address, Shape, ViewActor } from '../server/types';
import { toMatrix, toVector } from './matrices';

const COLORS = {
  selected: new three.Color('#ffa630'),
  active: new three.Color('#79b4d8'),
  disabled: new three.Color('#4b525c'),
};
const PICKING_PIXELS = 8;

const GEOMETRIES = {
  box: new three.BoxGeometry(2, 2, 2),
  sphere: new three.SphereGeometry(1, 28, 18),
  tube: new three.CylinderGeometry(1, 1, 2, 28, 1, true),
  dome: new three.SphereGeometry(1, 28, 9, 0, 2 * Math.PI, 0, Math.PI / 2),
};
type Form = keyof typeof GEOMETRIES;

// A shape is often a trigger around something else, which must show through it.
const SHAPE_MATERIAL = new three.MeshLambertMaterial({
  transparent: true,
  opacity: 0.55,
  depthWrite: false,
});
const DOT_MATERIAL = new three.PointsMaterial({
  size: 6,
  sizeAttenuation: false,
  vertexColors: true,
});

const positionOf = ({ matrix }: ViewActor) =>
  new three.Vector3().setFromMatrixPosition(toMatrix(matrix));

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
function piecesOf(shape: Shape, actor: ViewActor): [Form, three.Matrix4][] {
  const offset = new three.Matrix4().makeTranslation(toVector(shape.offset));
  const world = toMatrix(actor.matrix).multiply(offset);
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

interface Piece {
  form: Form;
  matrix: three.Matrix4;
  actor: ViewActor;
  shape: Shape;
}

export class ActorsView extends three.Group {
  private actors: ViewActor[] = [];
  private pieces: Piece[] = [];
  private selected = new Set<Address | null>();
  private meshes = new Map<three.InstancedMesh, Piece[]>();
  private dots = new three.Points(new three.BufferGeometry(), DOT_MATERIAL);

  /** `actors` has parents first. What hangs under a selected actor looks selected too. */
  show(actors: ViewActor[], selection: Address[]) {
    if (actors !== this.actors) this.build(actors);
    const selected = new Set<Address | null>(selection);
    for (const { address, parent } of actors) if (selected.has(parent)) selected.add(address);
    this.selected = selected;
    const colorOf = (actor: ViewActor, isSelected: boolean) =>
      COLORS[isSelected ? 'selected' : actor.active ? 'active' : 'disabled'];
    for (const [mesh, pieces] of this.meshes) {
      pieces.forEach((piece, index) =>
        mesh.setColorAt(index, colorOf(piece.actor, this.isSelected(piece))),
      );
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
    const colors = this.dots.geometry.getAttribute('color');
    actors.forEach((actor, index) =>
      colorOf(actor, selected.has(actor.address)).toArray(colors.array, 3 * index),
    );
    colors.needsUpdate = true;
  }

  private isSelected({ actor, shape }: Piece) {
    return this.selected.has(actor.address) || this.selected.has(shape.address);
  }

  private build(actors: ViewActor[]) {
    this.actors = actors;
    this.pieces = actors.flatMap((actor) =>
      actor.shapes.flatMap((shape) =>
        piecesOf(shape, actor).map(([form, matrix]) => ({ form, matrix, actor, shape })),
      ),
    );
    this.empty();
    for (const [form, pieces] of Map.groupBy(this.pieces, (piece) => piece.form)) {
      const mesh = new three.InstancedMesh(GEOMETRIES[form], SHAPE_MATERIAL, pieces.length);
      pieces.forEach(({ matrix }, index) => mesh.setMatrixAt(index, matrix));
      this.meshes.set(mesh, pieces);
    }
    this.dots.geometry = new three.BufferGeometry()
      .setFromPoints(actors.map(positionOf))
      .setAttribute('color', new three.Float32BufferAttribute(3 * actors.length, 3));
    this.add(this.dots, ...this.meshes.keys());
  }

  /** Frees what the graphics card holds. */
  empty() {
    for (const mesh of this.meshes.keys()) mesh.dispose();
    this.meshes.clear();
    this.dots.geometry.dispose();
    this.clear();
  }

  /** A dot near the pointer wins, so that an actor inside another's shape can be reached. */
  actorAt(ray: three.Raycaster, radiansPerPixel: number) {
    let nearest: ViewActor | undefined;
    let least = PICKING_PIXELS * radiansPerPixel;
    for (const actor of this.actors) {
      const angle = positionOf(actor).sub(ray.ray.origin).angleTo(ray.ray.direction);
      if (angle < least && actor.address !== '.') [nearest, least] = [actor, angle];
    }
    if (nearest) return nearest;
    const [hit] = ray.intersectObjects<three.InstancedMesh>([...this.meshes.keys()]);
    return hit && this.meshes.get(hit.object)?.[hit.instanceId ?? 0]?.actor;
  }

  /** Around the selection, or around everything if none of it is here. */
  bounds(ofSelection: boolean): three.Box3 {
    const box = new three.Box3();
    const unit = new three.Box3().expandByPoint(new three.Vector3()).expandByScalar(1);
    for (const actor of this.actors) {
      if (!ofSelection || this.selected.has(actor.address)) box.expandByPoint(positionOf(actor));
    }
    for (const piece of this.pieces) {
      if (!ofSelection || this.isSelected(piece))
        box.union(unit.clone().applyMatrix4(piece.matrix));
    }
    return box.isEmpty() && ofSelection ? this.bounds(false) : box;
  }
}
