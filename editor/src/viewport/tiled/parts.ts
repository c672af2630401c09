// Draws a Tiled map's background, image layers and objects.
import * as three from 'three';
import type { PartOf } from '../../server/view';
import { areaOfForm, faded, FIGURES, tinted } from '../drawing/brushes';
import { drawImage } from '../drawing/images';
import { PICK, type Sketch } from '../drawing/Sketch';
import { inRuns, matrixOfRectangle, numbersOf } from '../matrices';
import { flippedAxes } from './Atlas';
import { Grid } from './Grid';
import { parseColor } from './layering';

const MOST_REPEATS = 128;
const ROUND_STEPS = 32;

export const matrixOfArea = ({ min, max }: three.Box2) =>
  matrixOfRectangle((min.x + max.x) / 2, (min.y + max.y) / 2, max.x - min.x, max.y - min.y);

export function drawBackground(sketch: Sketch, map: PartOf<'map'>) {
  sketch.add(matrixOfArea(new Grid(map).mapBounds()), {
    brush: FIGURES,
    order: map.order,
    area: areaOfForm('rectangle'),
    color: parseColor(map.background, [0, 0, 0, 0]),
    pick: PICK.never,
  });
}

/** Where the copies of an image start that cover a stretch. */
function repeated(length: number, from: number, to: number) {
  const first = Math.floor(from / length);
  const count = Math.min(Math.ceil(to / length) - first, MOST_REPEATS);
  return Array.from({ length: count }, (_, index) => (first + index) * length);
}

/** An image that repeats covers the map. */
export function drawImageLayer(sketch: Sketch, picture: PartOf<'picture'>) {
  const { layering, local } = sketch.actor;
  const [across, down] = numbersOf(picture.repeats);
  const [x = 0, , z = 0] = numbersOf(local).slice(9);
  const map = sketch.sources.maps.atlasOf(sketch)?.grid.mapBounds();
  function place([width = 0, height = 0] = numbersOf(picture.size)) {
    if (!width || !height) return [];
    const lefts = across && map ? repeated(width, map.min.x - x, map.max.x - x) : [0];
    const tops = down && map ? repeated(height, map.min.y - z, map.max.y - z) : [0];
    return tops.flatMap((top) =>
      lefts.map((left) => matrixOfRectangle(left + width / 2, top + height / 2, width, height)),
    );
  }
  const stroke = { order: layering.order, color: layering.tint, pick: PICK.backdrop };
  if (picture.source !== undefined && layering.tint[3])
    drawImage(sketch, { ...picture, source: picture.source }, place, stroke);
}

/** Within the square from -1 to 1. A capsule's ends are as round as its shorter side lets them. */
function unitOutline(form: string, width: number, height: number) {
  if (form !== 'ellipse' && form !== 'capsule')
    return [
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, 1],
    ];
  const [x, z] =
    form === 'capsule' ? [Math.min(1, height / width), Math.min(1, width / height)] : [1, 1];
  return Array.from({ length: ROUND_STEPS }, (_, step) => {
    const angle = (2 * Math.PI * (step + 0.5)) / ROUND_STEPS;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return [Math.sign(cos) * (1 - x) + x * cos, Math.sign(sin) * (1 - z) + z * sin];
  });
}

/** On a map that slants it, an object that has a size comes with its four corners. */
function outlineOf({ form, points }: PartOf<'object'>, box: three.Matrix4) {
  const corners = inRuns(numbersOf(points), 2).map(([x, z]) => new three.Vector3(x, 0, z));
  if (form === 'polyline') return corners;
  if (form === 'polygon') return [...corners, ...corners.slice(0, 1)];
  const [first, second, third] = corners;
  const place = box.clone();
  if (first && second && third) {
    const half = (from: three.Vector3, to: three.Vector3) => to.clone().sub(from).divideScalar(2);
    place
      .makeBasis(half(first, second), three.Object3D.DEFAULT_UP, half(second, third))
      .copyPosition(box);
  }
  const { x: width, z: height } = new three.Vector3().setFromMatrixScale(place);
  const outline = unitOutline(form, width, height).map(([x, z]) =>
    new three.Vector3(x, 0, z).applyMatrix4(place),
  );
  return [...outline, ...outline.slice(0, 1)];
}

export function drawObject(sketch: Sketch, object: PartOf<'object'>) {
  const { layering, local, look } = sketch.actor;
  const { order } = layering;
  const tint = faded(layering.tint, object.opacity);
  const [x = 0, z = 0, width = 0, height = 0] = numbersOf(object.box);
  if (!tint[3] || !(width || height)) return;
  const box = matrixOfRectangle(x, z, width, height);
  const rank = layering.keepsOrder ? object.order : (numbersOf(local)[11] ?? 0);
  const atlas = object.form === 'tile' ? sketch.sources.maps.atlasOf(sketch) : undefined;
  if (atlas) {
    const { area, color } = atlas.objectSprite(object.tile);
    const [xx, xz, zx, zz] = flippedAxes(object.tile, 1, 1, atlas.grid.isHexagonal);
    box.multiply(new three.Matrix4(xx, 0, zx, 0, 0, 1, 0, 0, xz, 0, zz, 0, 0, 0, 0, 1));
    sketch.add(box, { brush: atlas.brush, order, rank, area, color: tinted(color, tint) });
  } else if (!look.some(({ kind }) => kind === 'figure' || kind === 'mesh')) {
    const color = faded(layering.color, tint[3]);
    if (object.form === 'text') sketch.addLabel(new three.Vector3(x, 0, z), object.text, color);
    sketch.addLine(outlineOf(object, box), color);
    // An unseen piece takes the clicks inside the outline.
    sketch.add(box, { brush: FIGURES, order, color: [0, 0, 0, 0], pick: PICK.shape });
  }
}
