// The handles that move, turn and scale the selected actors.
import { Matrix4, Object3D, Vector3, type Camera } from 'three';
import { TransformControls } from 'three/addons/controls/TransformControls.js';
import { latestOnly } from '../server/latest';
import { newGesture } from '../server/queries';
import type { Address, Placement, Tool } from '../server/types';
import type { Actors } from './Actors';
import { fromMatrix, toMatrix } from './matrices';

export interface GizmoSettings {
  mode: Tool;
  local: boolean;
  snap: boolean;
}

const PIXELS_TO_DOUBLE = 100;

export interface Placing {
  place: (placements: Placement[], gesture: string) => Promise<unknown>;
  /** `starts` is where the actors were. */
  cancel: (starts: Placement[], gesture: string) => Promise<unknown>;
}

export class Gizmo extends TransformControls {
  /** Stands in for the actor that was selected last. */
  readonly pivot = new Object3D();
  private placing?: Placing;
  private snaps = false;
  /** Where the drag has put the actors. */
  private moved: Placement[] = [];
  private isUnsent = false;
  private readonly inTurn = latestOnly();
  private selection: Address[] = [];
  private drag = {
    gesture: '',
    starts: this.moved,
    fromStart: new Matrix4(),
    scale: new Vector3(),
  };
  /** How far to the right and up the pointer is, now and when it was pressed. */
  private reach = { now: 0, pressed: 0 };

  constructor(
    camera: Camera,
    canvas: HTMLElement,
    private readonly actors: Actors,
  ) {
    super(camera, canvas);
    canvas.addEventListener('pointerdown', ({ x, y }) => (this.reach.pressed = x - y));
    canvas.addEventListener('pointermove', ({ x, y }) => (this.reach.now = x - y));
    this.addEventListener('mouseDown', () => {
      this.pivot.updateMatrix();
      this.drag = {
        gesture: newGesture(),
        starts: actors
          .topmost(this.selection.flatMap((address) => actors.get(address) ?? []))
          .map(({ address, world }) => ({ address, matrix: fromMatrix(world) })),
        fromStart: this.pivot.matrix.clone().invert(),
        scale: this.pivot.scale.clone(),
      };
    });
    this.addEventListener('objectChange', () => {
      if (this.mode === 'scale' && this.axis === 'XYZ') this.scaleEvenly();
      this.pivot.updateMatrix();
      const change = this.pivot.matrix.clone().multiply(this.drag.fromStart);
      this.moved = this.drag.starts.map(({ address, matrix }) => ({
        address,
        matrix: fromMatrix(toMatrix(matrix).premultiply(change)),
      }));
      this.isUnsent = true;
      void this.inTurn(() => this.send());
    });
    // The drag's end does not wait its turn, or a save, an undo or the next drag would overtake it.
    // Then the handles go to where the actors are, which a refusal or the game may have decided.
    this.addEventListener('mouseUp', () => {
      void Promise.all([this.send(), this.inTurn(() => Promise.resolve())]).finally(() =>
        this.follow(this.selection),
      );
    });
  }

  private async send() {
    if (!this.isUnsent) return;
    this.isUnsent = false;
    await this.placing?.place(this.moved, this.drag.gesture);
  }

  /** three.js divides by the press's distance from the middle, which for this handle is nearly 0. */
  private scaleEvenly() {
    const factor = 2 ** ((this.reach.now - this.reach.pressed) / PIXELS_TO_DOUBLE);
    const step = this.scaleSnap;
    const snapped = step ? Math.max(1, Math.round(factor / step)) * step : factor;
    this.pivot.scale.copy(this.drag.scale).multiplyScalar(snapped);
  }

  configure({ mode, local, snap }: GizmoSettings, placing: Placing) {
    this.placing = placing;
    this.snaps = snap;
    this.setMode(mode);
    this.setSpace(local ? 'local' : 'world');
    this.setRotationSnap(Math.PI / (snap ? 12 : 180));
    this.setScaleSnap(snap ? 0.25 : 0.01);
  }

  /** A snapped move goes by half a cell. Any other has no more digits than a pixel can tell. */
  followGrid(cell: number, pixel: number) {
    this.setTranslationSnap(this.snaps ? cell / 2 : 10 ** Math.floor(Math.log10(pixel)));
  }

  /** Puts the actors back, and leaves nothing in the history. */
  async cancel() {
    const { starts, gesture } = this.drag;
    this.isUnsent = this.dragging = false;
    this.axis = null;
    await this.placing?.cancel(starts, gesture);
    this.follow(this.selection);
  }

  follow(selection: Address[]) {
    this.selection = selection;
    if (this.dragging) return;
    const last = this.actors.get(selection.at(-1) ?? '');
    // A scale of zero cannot be undone by any change, so there is nothing to drag.
    if (!last || last.world.determinant() === 0) return void this.detach();
    last.world.decompose(this.pivot.position, this.pivot.quaternion, this.pivot.scale);
    this.attach(this.pivot);
  }
}
