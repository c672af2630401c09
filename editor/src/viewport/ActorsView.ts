// The actors as three.js objects, in blocks that are drawn again only when they change.
import * as three from 'three';
import type { Address, Where } from '../server/types';
import type { Changes } from '../server/view';
import { Actors, type Actor } from './Actors';
import { Assets } from './Assets';
import { Block, BLOCK_ACTORS, type Hit } from './drawing/Block';
import { PICK, type Sources } from './drawing/Sketch';
import type { Navigation } from './Navigation';
import { TiledMaps } from './tiled/TiledMaps';

const PICKING_PIXELS = 8;
/** Content that is at least this many times as wide as it is high is a flat level. */
const FLATNESS = 20;

/** Things in one plane are at one distance, give or take rounding. Then the upper one wins. */
function compareHits(a: Hit, b: Hit) {
  const gap = a.distance - b.distance;
  return a.pick - b.pick || (Math.abs(gap) > 1e-5 * a.distance ? gap : b.order - a.order);
}

export class ActorsView extends three.Group implements Sources {
  readonly actors = new Actors();
  readonly assets = new Assets(() => this.followAssets());
  readonly maps = new TiledMaps((actor) => this.outdate([actor]));
  showsShapes = true;
  private blocks: Block[] = [];
  private readonly blockOf = new Map<Actor, Block>();
  private readonly outdated = new Set<Block>();

  /** `onChange` asks for a frame. */
  constructor(private readonly onChange: () => void) {
    super();
    this.add(this.maps);
  }

  get sketches() {
    return this.blocks.map(({ sketch }) => sketch);
  }

  /** Those whose names may be worth showing. */
  get distinctActors() {
    return this.blocks.flatMap(({ isDistinct, actors }) => (isDistinct ? [...actors] : []));
  }

  /** Why some things are not drawn as they are. */
  get notes() {
    const all = this.sketches.flatMap(({ notes, assets }) => [
      ...notes,
      ...[...assets].flatMap(({ problems }) => [...problems]),
    ]);
    return [...new Set(all)];
  }

  get isLoading() {
    return this.sketches.some(({ assets, layers }) =>
      [...assets, ...[...layers].map(({ cells }) => cells)].some(({ isLoading }) => isLoading),
    );
  }

  follow(where: Where, changes: Changes) {
    this.maps.where = where;
    const { changed, removed } = this.actors.follow(changes);
    this.outdate(removed);
    for (const actor of removed) {
      this.blockOf.get(actor)?.actors.delete(actor);
      this.blockOf.delete(actor);
    }
    // In the server's order, which is the tree's, so that later siblings are drawn on top.
    let open = 0;
    for (const actor of changes.actors.flatMap(([address]) => this.actors.get(address) ?? [])) {
      if (this.blockOf.has(actor)) continue;
      while (this.blocks[open]?.actors.size === BLOCK_ACTORS) open++;
      const block = (this.blocks[open] ??= new Block(this, open));
      block.actors.add(actor);
      this.blockOf.set(actor, block);
    }
    this.outdate(changed);
  }

  select(selection: Address[]) {
    this.outdate(this.actors.select(selection));
  }

  showShapes(shows: boolean) {
    if (shows !== this.showsShapes) this.outdate([...this.actors.values()]);
    this.showsShapes = shows;
  }

  /** Draws the outdated blocks again, and gives whether there were any. */
  build() {
    if (!this.outdated.size) return false;
    for (const block of this.outdated) {
      block.build();
      this.add(block);
    }
    this.outdated.clear();
    this.maps.keepOnly(this.sketches);
    return true;
  }

  /** Leaves out what the camera cannot see, or cannot make out. */
  prepare(navigation: Navigation) {
    const frustum = navigation.frustum();
    for (const block of this.blocks) block.cull(frustum, (box) => navigation.pixelAt(box));
    const pixels = Math.max(...navigation.size);
    for (const layer of this.maps.tileLayers.values())
      layer.prepare(navigation.target, navigation.pixel * pixels, pixels);
  }

  /** Frees what the graphics card holds. */
  override dispose() {
    for (const block of this.blocks) block.empty();
    this.blocks = [];
    this.outdated.clear();
    this.blockOf.clear();
    this.maps.keepOnly([]);
    this.assets.dispose();
  }

  /** A dot near the pointer wins, so that an actor inside another's shape can be reached. */
  actorAt(point: three.Vector2, navigation: Navigation) {
    let nearest: Actor | undefined;
    let least = PICKING_PIXELS;
    for (const actor of this.blocks.flatMap(({ dotted }) => dotted)) {
      const distance = navigation.onScreen(actor.position)?.distanceTo(point) ?? least;
      if (distance < least) [nearest, least] = [actor, distance];
    }
    if (nearest) return nearest;
    const raycaster = navigation.rayAt(point);
    const hits = this.blocks.flatMap((block) => block.hits(raycaster));
    for (const layer of this.maps.tileLayers.values()) {
      const { actor } = layer;
      const distance = layer.distanceAlong(raycaster.ray);
      if (distance !== undefined)
        hits.push({ actor, distance, pick: PICK.backdrop, order: actor.layering.order });
    }
    return hits.reverse().sort(compareHits)[0]?.actor;
  }

  actorsIn(box: three.Box2, navigation: Navigation) {
    return [...this.actors.values()].filter(({ middle }) => {
      const point = middle && navigation.onScreen(middle);
      return point && box.containsPoint(point);
    });
  }

  /** Around the selection, or around everything if none of it is here. */
  bounds(ofSelection: boolean): three.Box3 {
    const box = new three.Box3();
    for (const block of this.blocks) {
      if (ofSelection) block.measure(box, ({ isSelected }) => isSelected);
      else box.union(block.bounds);
    }
    return box.isEmpty() && ofSelection ? this.bounds(false) : box;
  }

  /** Shapes do not count where there is a look, since those of a flat level stand upright. */
  isFlat() {
    const pieces = this.sketches.flatMap((sketch) => sketch.pieces);
    const isSolid =
      this.sketches.some(({ objects }) => objects.size) ||
      pieces.some(({ brush, pick }) => brush.kind !== 'flat' && pick === PICK.look);
    if (!isSolid && pieces.some(({ brush }) => brush.kind === 'flat')) return true;
    const { x, y, z } = this.bounds(false).getSize(new three.Vector3());
    return Math.min(x, z) > FLATNESS * y;
  }

  private outdate(actors: Actor[]) {
    for (const actor of actors) {
      const block = this.blockOf.get(actor);
      if (block) this.outdated.add(block);
    }
    const posed = this.blocks.filter(({ sketch }) => sketch.joints.size);
    const moved = new Set(posed.length ? actors : []);
    for (const block of posed)
      if ([...block.sketch.joints].some((joint) => moved.has(joint))) this.outdated.add(block);
    if (actors.length) this.onChange();
  }

  private followAssets() {
    this.maps.dropOutdated();
    for (const block of this.blocks) if (block.sketch.assets.size) this.outdated.add(block);
    this.onChange();
  }
}
