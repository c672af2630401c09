// Some of the actors, drawn together in a few calls. A change draws only its own block again.
import * as three from 'three';
import type { Actor } from '../Actors';
import { INSTANCE_FLOATS, instancesOf, ORDER, type Brush } from './brushes';
import { colorOf, drawActor } from './looks';
import { boundsOfBrush, PICK, Sketch, type Piece, type Sources } from './Sketch';

export const BLOCK_ACTORS = 1024;
/** A block whose largest piece is smaller on the screen is drawn as dots. */
const LEAST_PIXELS = 4;
const MIRROR = new three.Matrix4().makeScale(-1, 1, 1);
const DOTS = new three.PointsMaterial({
  size: 6,
  sizeAttenuation: false,
  vertexColors: true,
  transparent: true,
});
const FAR_DOTS = Object.assign(DOTS.clone(), { size: 2 });

export interface Hit {
  actor: Actor;
  pick: number;
  distance: number;
  order: number;
}

const scratch = new three.Box3();
const boundsOf = ({ brush, matrix }: Piece) =>
  scratch.copy(boundsOfBrush(brush)).applyMatrix4(matrix);
const isMirrored = ({ matrix }: Piece) => matrix.determinant() < 0;

/** three.js turns faces inside out for a mirrored mesh, but not for a mirrored instance. */
function modelsOf({ geometry, material }: Brush, all: Piece[]) {
  return [...Map.groupBy(all, isMirrored)].map(([mirrors, pieces]) => {
    const mesh = new three.InstancedMesh(geometry, material, pieces.length);
    pieces.forEach(({ matrix }, at) =>
      mesh.setMatrixAt(at, mirrors ? MIRROR.clone().multiply(matrix) : matrix),
    );
    mesh.scale.x = mirrors ? -1 : 1;
    return mesh;
  });
}

function batchOf(brush: Brush, pieces: Piece[]) {
  const floats = new Float32Array(pieces.length * INSTANCE_FLOATS);
  pieces
    .sort((a, b) => a.rank - b.rank)
    .forEach(({ matrix, color, area }, index) => {
      const at = index * INSTANCE_FLOATS;
      for (let i = 0; i < 12; i++) floats[at + i] = matrix.elements[i + Math.floor(i / 3)] ?? 0;
      floats.set(color, at + 12);
      floats.set(area, at + 16);
    });
  return instancesOf(brush, floats);
}

function dotsOf(actors: Actor[], material: three.PointsMaterial) {
  const colors = new Float32Array(3 * actors.length);
  const color = new three.Color();
  actors.forEach((actor, index) => {
    const [red, green, blue] = colorOf(actor);
    color.setRGB(red, green, blue, three.SRGBColorSpace).toArray(colors, 3 * index);
  });
  const geometry = new three.BufferGeometry()
    .setFromPoints(actors.map(({ position }) => position))
    .setAttribute('color', new three.BufferAttribute(colors, 3));
  return Object.assign(new three.Points(geometry, material), { renderOrder: ORDER.dots });
}

function distanceTo(piece: Piece, raycaster: three.Raycaster) {
  const { brush, matrix } = piece;
  if (!raycaster.ray.intersectsBox(boundsOf(piece).expandByScalar(1e-6))) return;
  const mesh = new three.Mesh(brush.geometry, brush.material);
  mesh.matrixWorld = matrix;
  // A box with no thickness has no inverse, which a mesh's own test needs.
  if (matrix.determinant() === 0)
    return raycaster.ray
      .intersectBox(scratch, new three.Vector3())
      ?.distanceTo(raycaster.ray.origin);
  return raycaster.intersectObject(mesh)[0]?.distance;
}

export class Block extends three.Group {
  readonly actors = new Set<Actor>();
  readonly bounds = new three.Box3();
  /** Those that have no look. */
  dotted: Actor[] = [];
  sketch: Sketch;
  private readonly near = new three.Group();
  private far?: three.Points;
  private largest = 0;
  private owned: { dispose(): void }[] = [];

  /** Of pieces with one order, those of a block with a higher `number` are on top. */
  constructor(
    private readonly sources: Sources,
    private readonly number: number,
  ) {
    super();
    this.sketch = new Sketch(sources);
  }

  /** Whether its actors are in sight, and large enough to tell apart. */
  get isDistinct() {
    return this.visible && this.near.visible;
  }

  build() {
    this.empty();
    const sketch = (this.sketch = new Sketch(this.sources));
    for (const actor of this.actors) drawActor(sketch, actor);
    this.dotted = [...this.actors].filter(({ hasLook, middle }) => !hasLook && middle);
    const seen = sketch.pieces.filter(({ color }) => color[3] > 0);
    for (const [brush, all] of Map.groupBy(seen, (piece) => piece.brush)) {
      if (brush.kind === 'model') {
        for (const mesh of modelsOf(brush, all)) this.keep(mesh, mesh);
        continue;
      }
      for (const [order, pieces] of Map.groupBy(all, (piece) => piece.order)) {
        const batch = batchOf(brush, pieces);
        batch.renderOrder = order + this.number / 1e5;
        this.keep(batch, batch.geometry);
      }
    }
    for (const object of sketch.objects.keys()) {
      object.updateMatrixWorld();
      this.keep(object, object instanceof three.SkinnedMesh ? object.skeleton : undefined);
    }
    const dots = dotsOf(this.dotted, DOTS);
    if (this.dotted.length) this.keep(dots, dots.geometry);
    this.add(this.near);
    this.measure(this.bounds.makeEmpty(), () => true);
  }

  /** Grows the box to hold what those actors draw. */
  measure(box: three.Box3, counts: (actor: Actor) => boolean) {
    const size = new three.Vector3();
    const take = (bounds: three.Box3) => {
      box.union(bounds);
      this.largest = Math.max(this.largest, bounds.getSize(size).length());
    };
    for (const actor of this.dotted) if (counts(actor)) box.expandByPoint(actor.position);
    for (const piece of this.sketch.pieces) if (counts(piece.actor)) take(boundsOf(piece));
    for (const [object, actor] of this.sketch.objects)
      if (counts(actor)) take(scratch.setFromObject(object));
  }

  /** Before each frame. `pixelAt` gives the length of a pixel at the box's nearest point. */
  cull(frustum: three.Frustum, pixelAt: (box: three.Box3) => number) {
    this.visible = !this.bounds.isEmpty() && frustum.intersectsBox(this.bounds);
    const pixel = pixelAt(this.bounds);
    // Dots alone are small once they crowd each other.
    const size = this.largest || this.bounds.getSize(new three.Vector3()).length() / 100;
    this.near.visible = this.actors.size < BLOCK_ACTORS / 2 || size > LEAST_PIXELS * pixel;
    if (this.visible && !this.near.visible && !this.far) {
      this.add(
        (this.far = dotsOf(
          [...this.actors].filter(({ middle }) => middle),
          FAR_DOTS,
        )),
      );
      this.owned.push(this.far.geometry);
    }
    if (this.far) this.far.visible = !this.near.visible;
  }

  hits(raycaster: three.Raycaster) {
    const hits: Hit[] = [];
    if (!raycaster.ray.intersectsBox(scratch.copy(this.bounds).expandByScalar(1e-6))) return hits;
    for (const piece of this.sketch.pieces) {
      const distance = piece.pick < PICK.never ? distanceTo(piece, raycaster) : undefined;
      if (distance !== undefined) hits.push({ ...piece, distance });
    }
    for (const [object, actor] of this.sketch.objects) {
      const [hit] = object instanceof three.Mesh ? raycaster.intersectObject(object) : [];
      if (hit) hits.push({ actor, pick: PICK.look, distance: hit.distance, order: 0 });
    }
    return hits;
  }

  /** Frees what the graphics card holds. */
  empty() {
    for (const each of this.owned) each.dispose();
    this.owned = [];
    this.far = undefined;
    this.largest = 0;
    this.near.clear();
    this.clear();
  }

  private keep(object: three.Object3D, owned?: { dispose(): void }) {
    this.near.add(object);
    if (owned) this.owned.push(owned);
  }
}
