// Draws a model's meshes and bones.
import * as three from 'three';
import { partOf, type PartOf } from '../../server/view';
import type { Actor } from '../Actors';
import { inRuns, matrixOfBox, numbersOf } from '../matrices';
import { BONE, faded, GLASS, ORDER, SELECTED, WIRES, type Brush, type Color } from './brushes';
import { loadModel, type Model, type Primitive } from './gltf';
import type { Sketch } from './Sketch';

const STAND_IN: Color = [0.85, 0.55, 0.75, 1];
const BONE_COLOR: Color = [0.55, 0.95, 0.75, 0.9];
const BONE_WIDTH = 0.09;

const brushes = new WeakMap<Primitive, Brush>();

function brushOf(primitive: Primitive) {
  const { geometry, material } = primitive;
  const brush = brushes.get(primitive) ?? { geometry, material, kind: 'model' };
  brushes.set(primitive, brush);
  return brush;
}

function placesOf({ instances }: PartOf<'mesh'>) {
  if (!instances) return [new three.Matrix4()];
  return inRuns(numbersOf(instances), 10).map((numbers) =>
    new three.Matrix4().compose(
      new three.Vector3().fromArray(numbers),
      new three.Quaternion().fromArray(numbers, 3),
      new three.Vector3().fromArray(numbers, 7),
    ),
  );
}

const jointsOf = ({ sources }: Sketch, { joints = '' }: PartOf<'skin'>) =>
  joints
    .split(' ')
    .slice(0, -1)
    .map((address) => sources.actors.get(address));

/** As glTF says, the joints alone place a skinned mesh. */
function skinned(primitive: Primitive, joints: (Actor | undefined)[], binds: three.Matrix4[] = []) {
  const mesh = new three.SkinnedMesh(primitive.geometry, primitive.material);
  const bones = joints.map((joint) => {
    const bone = new three.Bone();
    if (joint) bone.matrixWorld.copy(joint.world);
    return bone;
  });
  const inverses = bones.map((_, index) => binds[index] ?? new three.Matrix4());
  mesh.bind(new three.Skeleton(bones, inverses), new three.Matrix4());
  return mesh;
}

/** A file whose skin has lost joints must not stop the viewport. */
function fitsJoints({ geometry }: Primitive, count: number) {
  const indices = geometry.attributes.skinIndex;
  if (!indices || !geometry.attributes.skinWeight) return false;
  for (let at = 0; at < 4 * indices.count; at++)
    if (indices.getComponent(at >> 2, at & 3) >= count) return false;
  return true;
}

function drawBounds(sketch: Sketch, part: PartOf<'mesh'>, color: Color) {
  const box = new three.Box3().setFromArray(numbersOf(part.bounds));
  if (box.min.equals(box.max)) return;
  for (const place of placesOf(part)) {
    place.multiply(matrixOfBox(box));
    sketch.add(place.clone(), { brush: WIRES.box, order: ORDER.wires, color });
    sketch.add(place, { brush: GLASS.box, order: ORDER.shapes, color: faded(color, 0.15) });
  }
}

export function drawMesh(sketch: Sketch, part: PartOf<'mesh'>) {
  const { actor, sources } = sketch;
  const { source, index } = part;
  const asset =
    source === undefined
      ? undefined
      : sketch.use(sources.assets.get<Model>(`model ${source}`, (it) => loadModel(it, source)));
  const primitives = asset?.value?.meshes[index];
  if (asset?.value && !primitives)
    sketch.notes.add(`${source} has no mesh ${index}, so a box is drawn; import it again`);
  if (!primitives) {
    drawBounds(sketch, part, faded(STAND_IN, asset?.isLoading ? 0.2 : 1));
    return;
  }

  const skin = partOf(actor.look, 'skin');
  const joints = skin ? jointsOf(sketch, skin) : [];
  for (const primitive of primitives) {
    if (skin && primitive instanceof three.Mesh && fitsJoints(primitive, joints.length)) {
      sketch.objects.set(skinned(primitive, joints, asset.value?.inverseBinds[skin.index]), actor);
      continue;
    }
    for (const place of placesOf(part)) {
      if (primitive instanceof three.Mesh) {
        sketch.add(place, { brush: brushOf(primitive), order: 0 });
      } else {
        const copy = Object.assign(primitive.clone(), { matrixAutoUpdate: false });
        copy.matrix = place.premultiply(actor.world);
        sketch.objects.set(copy, actor);
      }
    }
  }
}

/** A bone leads from a joint to each joint below it. */
export function drawBones(sketch: Sketch, skin: PartOf<'skin'>) {
  const joints = new Set(jointsOf(sketch, skin).filter((joint) => joint !== undefined));
  for (const joint of joints) {
    sketch.joints.add(joint);
    const parent = sketch.sources.actors.parentOf(joint);
    if (!parent || !joints.has(parent)) continue;
    const reach = joint.position.sub(parent.position);
    const matrix = new three.Matrix4().compose(
      parent.position,
      new three.Quaternion().setFromUnitVectors(
        three.Object3D.DEFAULT_UP,
        reach.clone().normalize(),
      ),
      new three.Vector3(BONE_WIDTH, 1, BONE_WIDTH).multiplyScalar(reach.length()),
    );
    const color = parent.isSelected ? SELECTED : BONE_COLOR;
    sketch.addInWorld(matrix, { brush: BONE, order: ORDER.wires, color });
  }
}
