// The camera: in perspective, or looking straight along an axis.
import * as three from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

const FIELD_OF_VIEW = 50;
const SLOPE = 2 * Math.tan(three.MathUtils.degToRad(FIELD_OF_VIEW / 2));
/** The length that is shown around content that has no size. */
const USUAL_HEIGHT = 8.2;
const MARGIN = 1.2;
/** The tools float over the top and the bottom. This also leaves room for a name. */
const TOOLS_HEIGHT = 84;

/** From the target to the camera. The top view leans a hair, which settles which way is up. */
const DIRECTIONS = {
  Perspective: new three.Vector3(3, 3, 5).normalize(),
  Top: new three.Vector3(0, 1, 2e-6),
  Front: new three.Vector3(0, 0, 1),
  Side: new three.Vector3(1, 0, 0),
};
export type View = keyof typeof DIRECTIONS;
export const VIEWS = Object.keys(DIRECTIONS) as View[];

export interface Pose {
  view: View;
  target: three.Vector3;
  direction: three.Vector3;
  height: number;
}

export class Navigation extends OrbitControls<three.PerspectiveCamera | three.OrthographicCamera> {
  view: View = 'Perspective';
  /** Of the canvas, in pixels. */
  readonly size = new three.Vector2(1, 1);
  private readonly perspective: three.PerspectiveCamera;
  /** It sees one unit from bottom to top, divided by its zoom. */
  private readonly straight = new three.OrthographicCamera(-0.5, 0.5, 0.5, -0.5, 0);

  constructor(canvas: HTMLElement) {
    const perspective = new three.PerspectiveCamera(FIELD_OF_VIEW);
    super(perspective, canvas);
    this.perspective = perspective;
    this.zoomToCursor = true;
    this.look({ view: 'Perspective', height: USUAL_HEIGHT });
    // The left button selects, unless Alt is held.
    const choose = ({ altKey }: PointerEvent) => {
      const turn = this.view === 'Perspective' ? three.MOUSE.ROTATE : three.MOUSE.PAN;
      this.mouseButtons = { LEFT: altKey ? turn : null, MIDDLE: three.MOUSE.PAN, RIGHT: turn };
    };
    canvas.addEventListener('pointerdown', choose, { capture: true });
  }

  /** The length that it sees from bottom to top, at the target. */
  get height() {
    return this.view === 'Perspective' ? SLOPE * this.getDistance() : 1 / this.straight.zoom;
  }

  /** The length of a pixel at the target. */
  get pixel() {
    return this.height / this.size.y;
  }

  get pose(): Pose {
    const direction = this.object.position.clone().sub(this.target).normalize();
    return { view: this.view, target: this.target.clone(), direction, height: this.height };
  }

  look(change: Partial<Pose>) {
    const turned = change.view && { direction: DIRECTIONS[change.view] };
    const { view, target, direction, height } = { ...this.pose, ...turned, ...change };
    this.view = view;
    this.object = view === 'Perspective' ? this.perspective : this.straight;
    this.enableRotate = view === 'Perspective';
    this.straight.zoom = 1 / height;
    this.target.copy(target);
    this.object.position.copy(target).addScaledVector(direction, height / SLOPE);
    this.update();
  }

  /** `around` is all the content, which tells how much to show of something that has no size. */
  frame(box: three.Box3, around: three.Box3) {
    const size = box.getSize(new three.Vector3());
    const aspect = this.size.x / this.size.y;
    const [wide, high] = {
      Top: [size.x, size.z],
      Front: [size.x, size.y],
      Side: [size.z, size.y],
      Perspective: [size.length(), size.length()],
    }[this.view] as [number, number];
    const usual = Math.max(USUAL_HEIGHT, around.getSize(size).length() / 10);
    const clear =
      this.view === 'Perspective' ? 1 : Math.max(0.5, 1 - (2 * TOOLS_HEIGHT) / this.size.y);
    this.look({
      target: box.getCenter(size),
      height: Math.max(MARGIN * Math.max(wide / aspect, high), high / clear) || usual,
    });
  }

  /** Before each frame. The depth range follows the zoom, since a unit may be a metre or a pixel. */
  fitDepth(content: three.Box3) {
    const { center, radius } = content.getBoundingSphere(new three.Sphere());
    const reach = center.distanceTo(this.target) + Math.max(radius, 0) + this.height;
    const aspect = this.size.x / this.size.y;
    if (this.view === 'Perspective') {
      const distance = this.getDistance();
      Object.assign(this.perspective, {
        aspect,
        near: distance / 100,
        far: Math.max(1000 * distance, 2 * reach),
      });
    } else {
      Object.assign(this.straight, { left: -aspect / 2, right: aspect / 2, far: 2 * reach });
      this.straight.position.copy(this.target).addScaledVector(DIRECTIONS[this.view], reach);
    }
    this.object.updateProjectionMatrix();
    this.object.updateMatrixWorld();
  }

  frustum() {
    const { projectionMatrix, matrixWorldInverse } = this.object;
    return new three.Frustum().setFromProjectionMatrix(
      projectionMatrix.clone().multiply(matrixWorldInverse),
    );
  }

  pixelAt(box: three.Box3) {
    return this.view === 'Perspective'
      ? (SLOPE * box.distanceToPoint(this.object.position)) / this.size.y
      : this.pixel;
  }

  /** In pixels from the top left corner, if it is in sight. */
  onScreen(position: three.Vector3) {
    const { x, y, z } = position.clone().project(this.object);
    if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1) return;
    return new three.Vector2((1 + x) / 2, (1 - y) / 2).multiply(this.size);
  }

  rayAt({ x, y }: three.Vector2) {
    const raycaster = new three.Raycaster();
    raycaster.setFromCamera(
      new three.Vector2((2 * x) / this.size.x - 1, 1 - (2 * y) / this.size.y),
      this.object,
    );
    return raycaster;
  }

  /** The grid lies on the ground, or faces a camera that would see only its edge. */
  get gridNormal() {
    return this.view === 'Front' || this.view === 'Side'
      ? DIRECTIONS[this.view]
      : three.Object3D.DEFAULT_UP;
  }
}
