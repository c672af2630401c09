// The handles that move, turn and scale the selected actors.
import { Matrix4, Object3D, type Camera } from 'three';
import { TransformControls } from 'three/addons/controls/TransformControls.js';
import { newGesture } from '../server/queries';
import type { Address, ViewActor } from '../server/types';
import { matrixOf } from './ActorsView';

export interface GizmoSettings {
  mode: 'translate' | 'rotate' | 'scale';
  local: boolean;
  snap: boolean;
}

export interface Placement {
  address: Address;
  matrix: number[];
}

type OnPlace = (placements: Placement[], gesture: string) => void;

/** The selected actors that no other selected actor carries along. `actors` has parents first. */
function topmost(actors: ViewActor[], selection: Address[]) {
  const selected = new Set(selection);
  const carried = new Set<Address | null>();
  return actors.filter(({ address, parent }) => {
    if (selected.has(address) || carried.has(parent)) carried.add(address);
    return selected.has(address) && !carried.has(parent);
  });
}

export class Gizmo extends TransformControls {
  /** Stands in for the actor that was selected last. */
  readonly pivot = new Object3D();
  private onPlace?: OnPlace;
  private moved: ViewActor[] = [];
  private drag = { gesture: '', fromStart: new Matrix4() };

  constructor(camera: Camera, canvas: HTMLElement) {
    super(camera, canvas);
    this.addEventListener('mouseDown', () => {
      this.pivot.updateMatrix();
      this.drag = { gesture: newGesture(), fromStart: this.pivot.matrix.clone().invert() };
    });
    this.addEventListener('objectChange', () => {
      this.pivot.updateMatrix();
      const change = this.pivot.matrix.clone().multiply(this.drag.fromStart);
      const placements = this.moved.map((actor) => ({
        address: actor.address,
        matrix: matrixOf(actor).premultiply(change).toArray(),
      }));
      this.onPlace?.(placements, this.drag.gesture);
    });
  }

  configure({ mode, local, snap }: GizmoSettings, onPlace: OnPlace) {
    this.onPlace = onPlace;
    this.setMode(mode);
    this.setSpace(local ? 'local' : 'world');
    this.setTranslationSnap(snap ? 0.5 : null);
    this.setRotationSnap(snap ? Math.PI / 12 : null);
    this.setScaleSnap(snap ? 0.25 : null);
  }

  follow(actors: ViewActor[], selection: Address[]) {
    if (this.dragging) return;
    this.moved = topmost(actors, selection);
    const last = actors.find(({ address }) => address === selection.at(-1));
    // A scale of zero cannot be undone by any change, so there is nothing to drag.
    if (!last || matrixOf(last).determinant() === 0) return void this.detach();
    matrixOf(last).decompose(this.pivot.position, this.pivot.quaternion, this.pivot.scale);
    this.attach(this.pivot);
  }
}
