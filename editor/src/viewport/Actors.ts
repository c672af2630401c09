// The page's copy of the actors, which follows the server's changes.
import { Matrix4, Vector3 } from 'three';
import type { Address } from '../server/types';
import type { Changes, Look } from '../server/view';
import { toMatrix } from './matrices';
import { layeringOf, NO_LAYERING } from './tiled/layering';

export class Actor {
  parent: Address | null = null;
  /** What a click selects. */
  owner: Address;
  name = '';
  local = '';
  enabled = true;
  look: Look = [];

  // These follow from the actors above it.
  readonly world = new Matrix4();
  active = true;
  isSelected = false;
  layering = NO_LAYERING;
  /** Of what it draws, if that can be selected with a box. */
  middle?: Vector3;
  hasLook = false;

  constructor(readonly address: Address) {
    this.owner = address;
  }

  /** A dot alone says nothing, so one that has no name goes by its id, as in the outliner. */
  get label() {
    return this.name || (this.hasLook || this.owner !== this.address ? '' : this.address);
  }

  get position() {
    return new Vector3().setFromMatrixPosition(this.world);
  }
}

export class Actors extends Map<Address, Actor> {
  private readonly children = new Map<Address | null, Set<Actor>>();
  private selection = new Set<Address>();

  parentOf = ({ parent }: Actor) => (parent === null ? undefined : this.get(parent));

  /** Gives the actors that must be drawn again, and those that are gone. */
  follow({ is_whole, actors, gone, looks }: Changes) {
    const removed = (is_whole ? [...this.keys()] : gone).flatMap((it) => this.get(it) ?? []);
    for (const actor of removed) {
      this.leaveParent(actor);
      this.delete(actor.address);
    }
    const changed = actors.map(([address, parent, owner, name, local, enabled, look]) => {
      const actor = this.get(address) ?? new Actor(address);
      this.leaveParent(actor);
      Object.assign(actor, { parent, owner: owner ?? address, name, local, enabled });
      if (look !== null) actor.look = looks[look] ?? [];
      this.children.set(parent, (this.children.get(parent) ?? new Set()).add(actor));
      this.set(address, actor);
      return actor;
    });
    return { changed: this.inherit(changed), removed };
  }

  /** Gives the actors that must be drawn again. */
  select(addresses: Address[]) {
    const [before, now] = [this.selection, new Set(addresses)];
    this.selection = now;
    const toggled = [...before, ...now].filter((it) => before.has(it) !== now.has(it));
    const reached = this.withAllBelow(toggled.flatMap((address) => this.get(address) ?? []));
    for (const actor of reached) this.inheritSelection(actor);
    return reached;
  }

  /** Those of the actors that lie below none of the others. */
  topmost(actors: Actor[]) {
    const all = new Set(actors);
    const carried = new Map<Actor | undefined, boolean>([[undefined, false]]);
    return [...all].filter((actor) => {
      const path: Actor[] = [];
      let above = this.parentOf(actor);
      for (; above && !all.has(above) && !carried.has(above); above = this.parentOf(above))
        path.push(above);
      const isCarried = carried.get(above) ?? true;
      for (const each of path) carried.set(each, isCarried);
      return !isCarried;
    });
  }

  private leaveParent(actor: Actor) {
    const siblings = this.children.get(actor.parent);
    if (siblings?.delete(actor) && !siblings.size) this.children.delete(actor.parent);
  }

  /** Each comes after its parent. */
  private withAllBelow(actors: Actor[]) {
    const reached = this.topmost(actors);
    for (const actor of reached)
      for (const child of this.children.get(actor.address) ?? []) reached.push(child);
    return reached;
  }

  private inheritSelection(actor: Actor) {
    actor.isSelected =
      this.selection.has(actor.address) || (this.parentOf(actor)?.isSelected ?? false);
  }

  /** Gives the actors and all that is below them. */
  private inherit(actors: Actor[]) {
    const reached = this.withAllBelow(actors);
    for (const actor of reached) {
      const parent = this.parentOf(actor);
      actor.world.copy(toMatrix(actor.local));
      if (parent) actor.world.premultiply(parent.world);
      actor.active = actor.enabled && (parent?.active ?? true);
      this.inheritSelection(actor);
      actor.layering = layeringOf(actor.look, parent?.layering ?? NO_LAYERING);
    }
    return reached;
  }
}
