// All of a map's tileset images in one texture, so that a layer is one call and keeps its order.
import * as three from 'three';
import type { Look, PartOf, Picture } from '../../server/view';
import type { Asset, Assets } from '../Assets';
import {
  faded,
  flatBrush,
  textureOf,
  WHITE,
  type Area,
  type Brush,
  type Color,
} from '../drawing/brushes';
import { standInColor, withoutColor } from '../drawing/images';
import { numbersOf } from '../matrices';
import { Grid } from './Grid';

/** Larger atlases are scaled down. */
const GREATEST_SIDE = 8192;
const STAND_IN_SIDE = 32;
const GID_MASK = 0x0fffffff;

export interface Sprite {
  area: Area;
  color: Color;
  /** The colour that it has from far away. */
  average?: Color;
  width: number;
  height: number;
  /** Missing if it stands in for a tile whose image cannot be shown. */
  tileset?: PartOf<'tileset'>;
}

interface Shelved {
  image: ImageBitmap | OffscreenCanvas;
  x: number;
  y: number;
}

const keyOf = ({ source, clear_color }: Picture) => `${clear_color} ${source}`;

/** White, with a darker edge. */
function standIn(corners: three.Vector2[]) {
  const canvas = new OffscreenCanvas(STAND_IN_SIDE, STAND_IN_SIDE);
  const context = canvas.getContext('2d');
  if (!context) return canvas;
  const box = new three.Box2().setFromPoints(corners);
  for (const corner of corners) {
    const { x, y } = box.getParameter(corner, new three.Vector2()).multiplyScalar(STAND_IN_SIDE);
    context.lineTo(x, y);
  }
  context.closePath();
  Object.assign(context, { fillStyle: '#fff', strokeStyle: '#ccc', lineWidth: 2 });
  context.fill();
  context.stroke();
  return canvas;
}

/** Puts the images in rows, the tallest first, and gives the size that they take. */
function shelve(images: Shelved[]) {
  const area = images.reduce((sum, { image }) => sum + image.width * image.height, 0);
  const width = images.reduce(
    (most, { image }) => Math.max(most, image.width),
    Math.ceil(Math.sqrt(area)),
  );
  let [x, y, height] = [0, 0, 0];
  for (const each of images.toSorted((a, b) => b.image.height - a.image.height)) {
    if (x + each.image.width > width) [x, y] = [0, height];
    Object.assign(each, { x, y });
    x += each.image.width;
    height = Math.max(height, y + each.image.height);
  }
  return new three.Vector2(width, height);
}

export class Atlas {
  readonly grid: Grid;
  readonly brush: Brush;
  private readonly files = new Map<Picture, Asset<ImageBitmap>>();
  private readonly signature: unknown[];
  private readonly tilesets: PartOf<'tileset'>[];
  private readonly tiles: Map<number, PartOf<'tile'>>;
  private readonly shelved = new Map<string, Shelved>();
  private readonly size: three.Vector2;
  private readonly canvas: OffscreenCanvas;
  private readonly texture: three.Texture;
  private readonly sprites = new Map<number, Sprite>();

  constructor(
    map: PartOf<'map'>,
    look: Look,
    private readonly assets: Assets,
  ) {
    this.grid = new Grid(map);
    this.tilesets = look.filter((part) => part.kind === 'tileset');
    const tiles = look.filter((part) => part.kind === 'tile');
    this.tiles = new Map(tiles.map((tile) => [tile.gid, tile]));
    const square = [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ].map((pair) => new three.Vector2(...pair));
    this.shelved.set('cell', { image: standIn(this.grid.corners), x: 0, y: 0 });
    this.shelved.set('square', { image: standIn(square), x: 0, y: 0 });
    for (const picture of [...this.tilesets, ...tiles]) {
      if (picture.source === undefined) continue;
      const asset = assets.image(picture.source);
      this.files.set(picture, asset);
      if (asset.value && !this.shelved.has(keyOf(picture)))
        this.shelved.set(keyOf(picture), {
          image: withoutColor(asset.value, picture.clear_color),
          x: 0,
          y: 0,
        });
    }
    this.signature = this.sign();
    this.size = shelve([...this.shelved.values()]);
    const scale = Math.min(1, GREATEST_SIDE / Math.max(...this.size));
    this.canvas = new OffscreenCanvas(
      Math.ceil(this.size.x * scale),
      Math.ceil(this.size.y * scale),
    );
    const context = this.canvas.getContext('2d', { willReadFrequently: true });
    context?.scale(this.canvas.width / this.size.x, this.canvas.height / this.size.y);
    for (const { image, x, y } of this.shelved.values()) context?.drawImage(image, x, y);
    this.texture = textureOf(this.canvas, false);
    this.brush = flatBrush(this.texture);
  }

  get used() {
    return this.files.values();
  }

  /** Whether an image has arrived or changed since it was made. */
  get isOutdated() {
    return this.sign().some((each, index) => each !== this.signature[index]);
  }

  dispose() {
    this.texture.dispose();
    this.brush.material.dispose();
  }

  /** `tile` is a gid under its four flags. */
  sprite(tile: number) {
    const gid = tile & GID_MASK;
    const sprite = this.sprites.get(gid) ?? this.findSprite(gid);
    this.sprites.set(gid, sprite);
    return sprite;
  }

  /** A stand-in for a tile object is square, whatever the shape of the cells. */
  objectSprite(tile: number) {
    const sprite = this.sprite(tile);
    return sprite.tileset ? sprite : { ...sprite, area: this.areaOf('square') };
  }

  average(tile: number) {
    const sprite = this.sprite(tile);
    return (sprite.average ??= sprite.tileset ? this.averageOf(sprite.area) : sprite.color);
  }

  private sign() {
    return [...this.files.keys()].map(({ source = '' }) => {
      const { value, isLoading } = this.assets.image(source);
      return value ?? (isLoading || this.assets.image(source));
    });
  }

  private areaOf(
    key: string,
    [left = 0, top = 0, width = STAND_IN_SIDE, height = STAND_IN_SIDE]: number[] = [],
  ): Area {
    const { x = 0, y = 0 } = this.shelved.get(key) ?? {};
    const { size } = this;
    return [
      (x + left) / size.x,
      (y + top) / size.y,
      (x + left + width) / size.x,
      (y + top + height) / size.y,
    ];
  }

  /** An animated tile shows its first frame. */
  private findSprite(given: number): Sprite {
    const gid = this.tiles.get(given)?.shows ?? given;
    const tileset = this.tilesets.findLast(({ first_gid }) => first_gid <= gid);
    const tile = this.tiles.get(gid);
    const picture = tile?.source === undefined ? tileset : tile;
    const image = picture && this.shelved.get(keyOf(picture))?.image;
    let part: number[] | undefined;
    if (image && tile && picture === tile) {
      const area = numbersOf(tile.area);
      part = area[2] ? area : [0, 0, image.width, image.height];
    } else if (image && tileset) {
      const { tile_width: width, tile_height: height, margin, spacing } = tileset;
      const columns = Math.floor((image.width - margin + spacing) / (width + spacing));
      const id = gid - tileset.first_gid;
      const top = margin + Math.floor(id / columns) * (height + spacing);
      if (top + height <= image.height)
        part = [margin + (id % columns) * (width + spacing), top, width, height];
    }
    if (picture && part) {
      const [, , width = 0, height = 0] = part;
      return { area: this.areaOf(keyOf(picture), part), color: WHITE, width, height, tileset };
    }
    const { x: width, y: height } = this.grid.cell.getSize(new three.Vector2());
    const isLoading = picture && this.files.get(picture)?.isLoading;
    return {
      area: this.areaOf('cell'),
      color: faded(standInColor(gid), isLoading ? 0.1 : 1),
      width,
      height,
    };
  }

  private averageOf([left, top, right, bottom]: Area): Color {
    const { width, height } = this.canvas;
    const bytes =
      this.canvas
        .getContext('2d')
        ?.getImageData(
          left * width,
          top * height,
          Math.ceil((right - left) * width) || 1,
          Math.ceil((bottom - top) * height) || 1,
        ).data ?? [];
    const sum = new three.Vector4(0, 0, 0, 0);
    const pixel = new three.Vector4();
    for (let at = 0; at < bytes.length; at += 4) {
      const alpha = pixel.fromArray(bytes, at).w / 255;
      sum.addScaledVector(pixel.setW(255), alpha / 255);
    }
    const weight = sum.w || 1;
    return [sum.x / weight, sum.y / weight, sum.z / weight, (4 * sum.w) / bytes.length];
  }
}

/** The axes of a picture with those half sizes under a tile's flags: X's x and z, and then Z's. */
export function flippedAxes(tile: number, x: number, z: number, isHexagonal: boolean) {
  const [across, down] = [(tile >>> 31) & 1 ? -1 : 1, (tile >>> 30) & 1 ? -1 : 1];
  const [diagonal, turn] = [(tile >>> 29) & 1, (tile >>> 28) & 1];
  if (!isHexagonal)
    return diagonal
      ? ([0, down * x, across * z, 0] as const)
      : ([across * x, 0, 0, down * z] as const);
  const angle = ((diagonal + 2 * turn) * Math.PI) / 3;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [across * x * cos, across * x * sin, -down * z * sin, down * z * cos] as const;
}
