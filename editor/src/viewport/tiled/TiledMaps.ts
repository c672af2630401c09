// The maps' atlases and tile layers, which cost too much to make again with each sketch.
import * as three from 'three';
import type { Address, Where } from '../../server/types';
import { partOf, type Look, type PartOf } from '../../server/view';
import type { Actor } from '../Actors';
import { FIGURES } from '../drawing/brushes';
import { PICK, type Sketch } from '../drawing/Sketch';
import { matrixOfArea } from './parts';
import { Atlas } from './Atlas';
import { TileLayer } from './TileLayer';

export class TiledMaps extends three.Group {
  readonly tileLayers = new Map<Address, TileLayer>();
  where: Where = { live: true };
  private readonly atlases = new Map<Look, Atlas>();

  /** `onCells` hears that a layer's cells have arrived. */
  constructor(private readonly onCells: (actor: Actor) => void) {
    super();
  }

  /** The width of a tile, if there is a map of square cells. */
  get tileSize() {
    return [...this.atlases.values()].find(
      ({ grid }) => grid.isOrthogonal && grid.map.tile_width > 0,
    )?.grid.map.tile_width;
  }

  /** That of the map around the sketch's actor. */
  atlasOf(sketch: Sketch) {
    const look = sketch.actor.layering.map ?? [];
    const map = partOf(look, 'map');
    if (!map) return;
    const atlas = this.atlases.get(look) ?? new Atlas(map, look, sketch.sources.assets);
    this.atlases.set(look, atlas);
    if (!sketch.atlases.has(atlas)) for (const asset of atlas.used) sketch.use(asset);
    sketch.atlases.add(atlas);
    return atlas;
  }

  drawCells(sketch: Sketch, { chunks }: PartOf<'cells'>) {
    const { actor } = sketch;
    const atlas = this.atlasOf(sketch);
    if (!atlas) return;
    const layer: TileLayer =
      this.tileLayers.get(actor.address) ?? new TileLayer(actor, () => this.onCells(layer.actor));
    this.tileLayers.set(actor.address, layer);
    this.add(layer);
    sketch.layers.add(layer);
    layer.follow(actor, atlas);
    layer.cells.follow(this.where, actor.address, chunks);
    // An unseen piece gives the layer its bounds.
    if (!layer.cells.area.isEmpty() && actor.layering.tint[3])
      sketch.add(matrixOfArea(atlas.grid.bounds(layer.cells.area)), {
        brush: FIGURES,
        order: 0,
        color: [0, 0, 0, 0],
        pick: PICK.never,
      });
  }

  /** Frees the atlases whose images have changed. */
  dropOutdated() {
    for (const [look, atlas] of this.atlases)
      if (atlas.isOutdated && this.atlases.delete(look)) atlas.dispose();
  }

  /** Frees all that none of the sketches has drawn. */
  keepOnly(sketches: Sketch[]) {
    const used = new Set(sketches.flatMap(({ atlases, layers }) => [...atlases, ...layers]));
    for (const [look, atlas] of this.atlases)
      if (!used.has(atlas) && this.atlases.delete(look)) atlas.dispose();
    for (const [address, layer] of this.tileLayers)
      if (!used.has(layer) && this.tileLayers.delete(address)) layer.removeFromParent().empty();
  }
}
