// Draws a tile layer. A large one shows tiles only around what the camera looks at, and the rest as
// one picture with a pixel for each cell.
import * as three from 'three';
import type { Actor } from '../Actors';
import { INSTANCE_FLOATS, instancesOf, tinted, type Color } from '../drawing/brushes';
import { numbersOf } from '../matrices';
import { flippedAxes, type Atlas, type Sprite } from './Atlas';
import { Cells, CHUNK_SIDE } from './Cells';

const MOST_CHUNKS_IN_FULL = 32;
const GREATEST_WINDOW = 384;
const LEAST_CELL_PIXELS = 5;
const GREATEST_OVERVIEW = 2048;

const OVERVIEW = {
  vertexShader: `
    varying vec2 vUv;
    void main() {
      vUv = uv;
      gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1);
    }`,
  fragmentShader: `
    uniform sampler2D map;
    uniform vec4 tint, hole;
    varying vec2 vUv;
    void main() {
      gl_FragColor = texture2D(map, vUv) * tint;
      if (all(greaterThan(vUv, hole.xy)) && all(lessThan(vUv, hole.zw))) discard;
    }`,
  transparent: true,
  depthWrite: false,
  side: three.DoubleSide,
  forceSinglePass: true,
};

/** A tile's picture in a cell: its half size, and where its bottom left corner is shifted to. */
function fit({ width, height, tileset }: Sprite, { map }: Atlas['grid']) {
  const [x = 0, z = 0] = numbersOf(tileset?.offset);
  if (tileset?.render_size !== 'grid')
    return { box: [width, height], size: [width, height], x, z } as const;
  let [across, down] = [map.tile_width / width, map.tile_height / height];
  if (tileset.fill_mode === 'preserve-aspect-fit') across = down = Math.min(across, down);
  const box = [map.tile_width, map.tile_height] as const;
  return { box, size: [width * across, height * down], x: x * across, z: z * down } as const;
}

/** An instance's floats, from the middle of its cell. */
function instanceOf(tile: number, atlas: Atlas, tint: Color) {
  const { grid } = atlas;
  const sprite = atlas.sprite(tile);
  const { box, size, x, z } = fit(sprite, grid);
  const flags = sprite.tileset ? tile : 0;
  const [xx, xz, zx, zz] = flippedAxes(flags, size[0] / 2, size[1] / 2, grid.isHexagonal);
  const [width, height] = xx === 0 && !grid.isHexagonal ? [box[1], box[0]] : box;
  const middle = sprite.tileset
    ? [grid.anchor.x + x + width / 2, 0, grid.anchor.y + z - height / 2]
    : [0, 0, 0];
  return new Float32Array([
    xx,
    0,
    xz,
    0,
    1,
    0,
    zx,
    0,
    zz,
    ...middle,
    ...tinted(sprite.color, tint),
    ...sprite.area,
  ]);
}

export class TileLayer extends three.Group {
  readonly cells: Cells;
  private atlas?: Atlas;
  private tint: Color = [0, 0, 0, 0];
  private order = 0;
  private detail?: three.Mesh | three.LineSegments;
  /** The cells that `detail` has, if not all. */
  private window?: three.Box2;
  private overview?: three.Mesh<three.BufferGeometry, three.ShaderMaterial>;
  private readonly uniforms = {
    map: { value: null as three.Texture | null },
    tint: { value: new three.Vector4() },
    hole: { value: new three.Vector4() },
  };
  /** The cells that `overview` spans. */
  private readonly spanned = new three.Box2();

  constructor(
    public actor: Actor,
    onChange: () => void,
  ) {
    super();
    this.matrixAutoUpdate = false;
    this.cells = new Cells(() => {
      this.empty();
      onChange();
    });
  }

  follow(actor: Actor, atlas: Atlas) {
    const { tint, order } = actor.layering;
    if (atlas !== this.atlas || order !== this.order || tint.join() !== this.tint.join())
      this.empty();
    Object.assign(this, { actor, atlas, tint, order });
    this.matrix.copy(actor.world);
    this.matrixWorldNeedsUpdate = true;
  }

  /** Before each frame: the camera looks at `target`, and sees `span` across in `pixels`. */
  prepare(target: three.Vector3, span: number, pixels: number) {
    const { atlas, cells } = this;
    if (!atlas || cells.area.isEmpty() || !this.tint[3]) return;
    if (cells.chunkCount <= MOST_CHUNKS_IN_FULL) {
      if (!this.detail) this.showTiles(atlas);
      return;
    }
    if (!this.overview) this.showOverview(atlas);
    const { x, z } = target.clone().applyMatrix4(this.matrix.clone().invert());
    const cellLength =
      Math.sqrt(Math.abs(atlas.grid.matrix.determinant())) * this.matrix.getMaxScaleOnAxis();
    const seen = span / cellLength;
    const reach = Math.min(seen * (atlas.grid.isOrthogonal ? 0.55 : 1), GREATEST_WINDOW / 2);
    const wanted = new three.Box2().expandByPoint(atlas.grid.cellAt(x, z)).expandByScalar(reach);
    wanted.min.divideScalar(CHUNK_SIDE).floor().multiplyScalar(CHUNK_SIDE);
    wanted.max.divideScalar(CHUNK_SIDE).ceil().multiplyScalar(CHUNK_SIDE).subScalar(1);
    if (pixels < LEAST_CELL_PIXELS * seen) wanted.makeEmpty();
    if (this.window?.equals(wanted)) return;
    this.showTiles(atlas, wanted);
    const edge = (cell: three.Vector2) => this.spanned.getParameter(cell, cell).toArray();
    const hole = [...edge(wanted.min.clone()), ...edge(wanted.max.clone().addScalar(1))];
    this.uniforms.hole.value.fromArray(wanted.isEmpty() ? [0, 0, 0, 0] : hole);
  }

  /** How far along the ray it has a tile. */
  distanceAlong(ray: three.Ray) {
    const own = ray.clone().applyMatrix4(this.matrix.clone().invert());
    const point = own.intersectPlane(
      new three.Plane(new three.Vector3(0, 1, 0)),
      new three.Vector3(),
    );
    if (
      !point ||
      !this.atlas ||
      !this.tint[3] ||
      !this.cells.at(this.atlas.grid.cellAt(point.x, point.z))
    )
      return;
    return point.applyMatrix4(this.matrix).distanceTo(ray.origin);
  }

  /** Frees what the graphics card holds. The next frame draws it again. */
  empty() {
    this.detail?.geometry.dispose();
    this.overview?.geometry.dispose();
    this.overview?.material.dispose();
    this.uniforms.map.value?.dispose();
    this.detail = this.overview = this.window = undefined;
    this.clear();
  }

  /** In Tiled's order: row by row down the screen, unless an orthogonal map says otherwise. */
  private showTiles(atlas: Atlas, window?: three.Box2) {
    const { grid } = atlas;
    const placed: { x: number; y: number; tile: number }[] = [];
    const middle = new three.Vector2();
    this.cells.each(window, (x, y, tile) => {
      grid.middle(x, y, middle);
      placed.push({ x: middle.x, y: middle.y, tile });
    });
    const order = grid.isOrthogonal ? (grid.map.render_order ?? '') : '';
    const [across, down] = [order.startsWith('left') ? -1 : 1, order.endsWith('up') ? -1 : 1];
    placed.sort((a, b) => down * (a.y - b.y) || across * (a.x - b.x));
    const instances = new Map<number, Float32Array>();
    const floats = new Float32Array(placed.length * INSTANCE_FLOATS);
    placed.forEach(({ x, y, tile }, index) => {
      const instance = instances.get(tile) ?? instanceOf(tile, atlas, this.tint);
      instances.set(tile, instance);
      const at = index * INSTANCE_FLOATS;
      floats.set(instance, at);
      floats[at + 9] = x + (instance[9] ?? 0);
      floats[at + 11] = y + (instance[11] ?? 0);
    });
    this.detail?.removeFromParent().geometry.dispose();
    this.detail = instancesOf(atlas.brush, floats);
    this.detail.renderOrder = this.order;
    this.window = window;
    this.add(this.detail);
  }

  private showOverview(atlas: Atlas) {
    const { min, max } = this.cells.area;
    const stride = Math.ceil((Math.max(max.x - min.x, max.y - min.y) + 1) / GREATEST_OVERVIEW);
    const size = max.clone().sub(min).addScalar(1).divideScalar(stride).ceil();
    const pixels = new Uint32Array(size.x * size.y);
    const packed = new Map<number, number>();
    this.cells.each(undefined, (x, y, tile) => {
      let pixel = packed.get(tile);
      if (pixel === undefined) {
        pixel =
          new Uint32Array(
            new Uint8ClampedArray(atlas.average(tile).map((part) => 255 * part)).buffer,
          )[0] ?? 0;
        packed.set(tile, pixel);
      }
      pixels[Math.floor((y - min.y) / stride) * size.x + Math.floor((x - min.x) / stride)] = pixel;
    });
    const map = new three.DataTexture(new Uint8Array(pixels.buffer), size.x, size.y);
    this.uniforms.map.value = Object.assign(map, {
      needsUpdate: true,
      minFilter: three.LinearFilter,
    });
    this.uniforms.tint.value.fromArray(this.tint);
    this.spanned.set(min, size.multiplyScalar(stride).add(min));

    const geometry = new three.PlaneGeometry();
    const { position, uv } = geometry.attributes;
    for (let at = 0; position && uv && at < uv.count; at++) {
      const corner = new three.Vector2(uv.getX(at), uv.getY(at)).multiply(
        this.spanned.getSize(size),
      );
      const { x, y } = corner.add(min).subScalar(0.5).applyMatrix3(atlas.grid.matrix);
      position.setXYZ(at, x, 0, y);
    }
    this.overview = new three.Mesh(
      geometry,
      new three.ShaderMaterial({ ...OVERVIEW, uniforms: this.uniforms }),
    );
    this.overview.renderOrder = this.order;
    this.add(this.overview);
  }
}
