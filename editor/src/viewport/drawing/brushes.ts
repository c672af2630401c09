// The geometries and materials that all but models are drawn with. Each fills the cube from -1 to 1.
// Their colours are as the screen shows them, so that tiles blend as they do in Tiled.
import * as three from 'three';
import type { FlatForm } from '../../server/view';

export type Color = readonly [red: number, green: number, blue: number, alpha: number];
/** A part of a texture: left, top, right and bottom, from 0 to 1. */
export type Area = readonly [number, number, number, number];

export const WHITE: Color = [1, 1, 1, 1];
export const SELECTED: Color = [1, 0.65, 0.19, 1];
export const ACTIVE: Color = [0.47, 0.71, 0.85, 1];
export const DISABLED: Color = [0.29, 0.32, 0.36, 1];

export const faded = ([r, g, b, a]: Color, by: number): Color => [r, g, b, a * by];
export const tinted = ([r, g, b, a]: Color, by: Color): Color => [
  r * by[0],
  g * by[1],
  b * by[2],
  a * by[3],
];

/** What is drawn over what. A Tiled layer's order lies between `solids` and `figures`. */
export const ORDER = { grid: -2, solids: -1, figures: 2e7, shapes: 3e7, wires: 4e7, dots: 5e7 };

export interface Brush {
  geometry: three.BufferGeometry;
  material: three.Material;
  kind: 'flat' | 'solid' | 'wire' | 'model';
}

const VERTEX = `
  attribute vec3 axisX, axisY, axisZ, origin;
  attribute vec4 tint, area;
  varying vec4 vTint, vArea;
  varying vec3 vPoint, vNormal;
  void main() {
    mat3 axes = mat3(axisX, axisY, axisZ);
    vTint = tint;
    vArea = area;
    vPoint = position;
    vNormal = mat3(cross(axisY, axisZ), cross(axisZ, axisX), cross(axisX, axisY)) * normal;
    vNormal *= sign(determinant(axes)) / (length(vNormal) + 1e-30);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(origin + axes * position, 1);
  }`;

function material(body: string, options: three.ShaderMaterialParameters = {}) {
  return new three.ShaderMaterial({
    vertexShader: VERTEX,
    fragmentShader: `
      uniform sampler2D map;
      varying vec4 vTint, vArea;
      varying vec3 vPoint, vNormal;
      void main() {
        gl_FragColor = vTint;
        ${body}
      }`,
    transparent: true,
    depthWrite: false,
    side: three.DoubleSide,
    forceSinglePass: true,
    ...options,
  });
}

// ---- Flat ----

const SQUARE = new three.PlaneGeometry(2, 2).rotateX(-Math.PI / 2);
const FORMS: FlatForm[] = ['rectangle', 'disc', 'diamond', 'triangle', 'ring', 'glow'];

/** All forms share a brush, which keeps an actor's figures in their order. A negative left edge
 * tells a form from a part of the texture. */
export const areaOfForm = (form: FlatForm): Area => [-1, FORMS.indexOf(form), 0, 0];

// A sample stays half a texel inside its area, or a tile would show the edge of its neighbour.
const FLAT = `
  vec2 p = vPoint.xz;
  int form = int(vArea.y + 0.5);
  float r = length(p);
  float outside = form == 2 ? abs(p.x) + abs(p.y) - 1.0
    : form == 3 ? abs(p.y) - (1.0 - p.x) / 2.0 : r - 1.0;
  float pixel = fwidth(outside);
  vec2 uv = mix(vArea.xy, vArea.zw, p / 2.0 + 0.5), inset = 0.5 / vec2(textureSize(map, 0));
  vec4 texel = texture2D(map, clamp(uv, vArea.xy + inset, vArea.zw - inset));
  if (vArea.x >= 0.0) gl_FragColor *= texel;
  else if (form == 5) gl_FragColor.a *= pow(max(1.0 - r, 0.0), 2.0);
  else if (form > 0) gl_FragColor.a *= clamp(-outside / pixel + 0.5, 0.0, 1.0);
  if (vArea.x < 0.0 && form == 4) gl_FragColor.a *= clamp(outside / pixel + 2.5, 0.0, 1.0);`;

export const flatBrush = (map: three.Texture | null): Brush => ({
  geometry: SQUARE,
  material: material(FLAT, { uniforms: { map: { value: map } } }),
  kind: 'flat',
});

export const FIGURES = flatBrush(null);

export function textureOf(image: ImageBitmap | OffscreenCanvas, generateMipmaps: boolean) {
  return Object.assign(new three.Texture(image), {
    flipY: false,
    needsUpdate: true,
    generateMipmaps,
    magFilter: three.NearestFilter,
    minFilter: generateMipmaps ? three.LinearMipmapLinearFilter : three.LinearFilter,
  });
}

// ---- Solid ----

const LIT = 'gl_FragColor.rgb *= 0.72 + 0.28 * dot(normalize(vNormal), vec3(0.32, 0.81, 0.49));';
const SOLID_GEOMETRIES = {
  box: new three.BoxGeometry(2, 2, 2),
  sphere: new three.SphereGeometry(1, 16, 10),
  cylinder: new three.CylinderGeometry(1, 1, 2, 16),
  tube: new three.CylinderGeometry(1, 1, 2, 16, 1, true),
  dome: new three.SphereGeometry(1, 16, 5, 0, 2 * Math.PI, 0, Math.PI / 2),
};
export type SolidForm = keyof typeof SOLID_GEOMETRIES;

const brushes = <K extends string>(
  geometries: Record<K, three.BufferGeometry>,
  shared: Omit<Brush, 'geometry'>,
) =>
  Object.fromEntries(
    Object.entries<three.BufferGeometry>(geometries).map(([form, geometry]) => [
      form,
      { geometry, ...shared },
    ]),
  ) as Record<K, Brush>;

export const SOLIDS = brushes(SOLID_GEOMETRIES, {
  material: material(LIT, { depthWrite: true }),
  kind: 'solid',
});
/** A shape is often a trigger around something else, which must show through it. */
export const GLASS = brushes(SOLID_GEOMETRIES, { material: material(LIT), kind: 'solid' });

// ---- Wires ----

type Point = [number, number, number];

const wire = (...paths: Point[][]) =>
  new three.BufferGeometry().setFromPoints(
    paths
      .flatMap((path) => path.slice(1).flatMap((point, index) => [path[index] ?? point, point]))
      .map((point) => new three.Vector3(...point)),
  );

const arc = (turns: number, place: (a: number, b: number) => Point, steps = 32 * turns) =>
  Array.from({ length: steps + 1 }, (_, step) => (2 * Math.PI * turns * step) / steps).map(
    (angle) => place(Math.cos(angle), Math.sin(angle)),
  );

const ring = (y: number) => arc(1, (a, b) => [a, y, b]);
const arches = (turns: number) => [
  arc(turns, (a, b) => [a, b, 0]),
  arc(turns, (a, b) => [0, b, a]),
];
const RIM = arc(1, (a, b) => [a, 0, b], 4);

export const WIRES = brushes(
  {
    box: new three.EdgesGeometry(SOLID_GEOMETRIES.box),
    sphere: wire(ring(0), ...arches(1)),
    tube: wire(
      ring(-1),
      ring(1),
      ...RIM.map(([x, , z]): Point[] => [
        [x, -1, z],
        [x, 1, z],
      ]),
    ),
    dome: wire(...arches(0.5)),
    /** From the origin to the end of the X axis. */
    line: wire([
      [0, 0, 0],
      [1, 0, 0],
    ]),
  },
  { material: material(''), kind: 'wire' },
);

/** From the origin to the end of the Y axis. It shows through the mesh around it. */
export const BONE: Brush = {
  geometry: wire(
    RIM.map(([x, , z]) => [x, 0.15, z]),
    ...RIM.map(([x, , z]): Point[] => [
      [0, 0, 0],
      [x, 0.15, z],
      [0, 1, 0],
    ]),
  ),
  material: material('', { depthTest: false }),
  kind: 'wire',
};

// ---- Instances ----

const ATTRIBUTES = { axisX: 3, axisY: 3, axisZ: 3, origin: 3, tint: 4, area: 4 };
export const INSTANCE_FLOATS = 20;

/** Draws the brush once for each run of floats, which hold the attributes above in turn. */
export function instancesOf({ geometry, material, kind }: Brush, floats: Float32Array) {
  const instanced = new three.InstancedBufferGeometry();
  // Disposing of a geometry frees its attributes, so it cannot share the brush's.
  instanced.setIndex(geometry.index?.clone() ?? null);
  for (const [name, attribute] of Object.entries(geometry.attributes))
    instanced.setAttribute(name, attribute.clone());
  const buffer = new three.InstancedInterleavedBuffer(floats, INSTANCE_FLOATS);
  let offset = 0;
  for (const [name, size] of Object.entries(ATTRIBUTES)) {
    instanced.setAttribute(name, new three.InterleavedBufferAttribute(buffer, size, offset));
    offset += size;
  }
  instanced.instanceCount = floats.length / INSTANCE_FLOATS;
  // Sorting would otherwise work one out, of the brush alone.
  instanced.boundingSphere = new three.Sphere();
  const object = new (kind === 'wire' ? three.LineSegments : three.Mesh)(instanced, material);
  object.frustumCulled = false;
  return object;
}
