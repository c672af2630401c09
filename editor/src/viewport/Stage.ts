// The viewport's canvas: camera, lights and grid. It draws only when something has changed.
import * as three from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Address, File, ViewActor } from '../server/types';
import { ActorsView } from './ActorsView';
import { Gizmo } from './Gizmo';
import { BACKGROUND, createGrid, MAJOR_CELLS } from './grid';

const FIELD_OF_VIEW = 50;
const LEAST_FRAMED_RADIUS = 4;

interface Pointer {
  clientX: number;
  clientY: number;
}

/** Where each file's camera was left. */
const cameras = new Map<File, { position: three.Vector3; target: three.Vector3 }>();

export class Stage {
  readonly gizmo: Gizmo;
  private readonly renderer = new three.WebGLRenderer({ antialias: true });
  private readonly scene = new three.Scene();
  private readonly camera = new three.PerspectiveCamera(FIELD_OF_VIEW);
  private readonly orbit = new OrbitControls(this.camera, this.renderer.domElement);
  private readonly grid = createGrid();
  private readonly actors = new ActorsView();
  private readonly resizing = new ResizeObserver(() => this.resize());
  private file?: File;
  private frameRequest = 0;

  constructor(private readonly holder: HTMLElement) {
    const canvas = holder.appendChild(this.renderer.domElement);
    this.gizmo = new Gizmo(this.camera, canvas);
    this.gizmo.addEventListener('change', () => this.redraw());
    this.gizmo.addEventListener('dragging-changed', ({ value }) => (this.orbit.enabled = !value));
    this.orbit.addEventListener('change', () => this.redraw());
    const { ROTATE, PAN } = three.MOUSE;
    this.orbit.mouseButtons = { LEFT: ROTATE, MIDDLE: PAN, RIGHT: PAN };
    this.orbit.zoomToCursor = true;

    const sun = new three.DirectionalLight('white', 2);
    sun.position.set(2, 5, 3);
    this.scene.background = BACKGROUND;
    this.scene.add(sun, new three.HemisphereLight('white', '#303844', 1.3), this.grid, this.actors);
    this.scene.add(this.gizmo.pivot, this.gizmo.getHelper());
    this.resizing.observe(holder);
  }

  dispose() {
    this.keepCamera();
    this.resizing.disconnect();
    this.orbit.dispose();
    this.gizmo.dispose();
    this.actors.empty();
    cancelAnimationFrame(this.frameRequest);
    this.renderer.dispose();
    this.renderer.forceContextLoss();
    this.renderer.domElement.remove();
  }

  /** Without `actors` it is empty, and the camera waits for them. */
  show(file: File, actors: ViewActor[] | undefined, selection: Address[]) {
    // A root is where everything else is measured from: it is not lit, and has no handles.
    const movable = selection.filter((address) => address !== '.');
    this.actors.show(actors ?? [], movable);
    this.gizmo.follow(actors ?? [], movable);
    if (actors && file !== this.file) {
      this.keepCamera();
      this.file = file;
      const kept = cameras.get(file);
      this.camera.position.copy(kept?.position ?? new three.Vector3(3, 3, 5));
      this.orbit.target.copy(kept?.target ?? new three.Vector3());
      if (kept) this.orbit.update();
      else this.frame(false);
    }
    this.redraw();
  }

  frame(onSelection: boolean) {
    const { center, radius } = this.actors
      .bounds(onSelection)
      .getBoundingSphere(new three.Sphere());
    const distance = 2.2 * Math.max(radius, LEAST_FRAMED_RADIUS);
    this.camera.position.sub(this.orbit.target).setLength(distance).add(center);
    this.orbit.target.copy(center);
    this.orbit.update();
  }

  actorAt(pointer: Pointer) {
    const radiansPerPixel = three.MathUtils.degToRad(FIELD_OF_VIEW) / this.holder.clientHeight;
    return this.actors.actorAt(this.rayAt(pointer), radiansPerPixel);
  }

  /** On the grid's plane or, above the horizon, as far away as what the camera looks at. */
  groundAt(pointer: Pointer) {
    const { ray } = this.rayAt(pointer);
    const point = new three.Vector3();
    const ground = new three.Plane(new three.Vector3(0, 1, 0));
    return (ray.intersectPlane(ground, point) ?? ray.at(this.orbit.getDistance(), point)).toArray();
  }

  private rayAt({ clientX, clientY }: Pointer) {
    const { left, top, width, height } = this.holder.getBoundingClientRect();
    const x = (2 * (clientX - left)) / width - 1;
    const y = 1 - (2 * (clientY - top)) / height;
    const ray = new three.Raycaster();
    ray.setFromCamera(new three.Vector2(x, y), this.camera);
    return ray;
  }

  private keepCamera() {
    const kept = { position: this.camera.position.clone(), target: this.orbit.target.clone() };
    if (this.file !== undefined) cameras.set(this.file, kept);
  }

  private resize() {
    const { clientWidth: width, clientHeight: height } = this.holder;
    this.renderer.setPixelRatio(devicePixelRatio);
    this.renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
    this.draw();
  }

  private redraw() {
    this.frameRequest ||= requestAnimationFrame(() => {
      this.frameRequest = 0;
      this.draw();
    });
  }

  /** The grid and the depth range follow the zoom, since a unit may be a metre or a pixel. */
  private draw() {
    const distance = this.orbit.getDistance();
    const cell = 10 ** Math.round(Math.log10(distance / 12));
    const { x, z } = this.orbit.target
      .clone()
      .divideScalar(MAJOR_CELLS * cell)
      .round();
    this.grid.scale.setScalar(cell);
    this.grid.position.set(x, 0, z).multiplyScalar(MAJOR_CELLS * cell);
    this.camera.near = distance / 100;
    this.camera.far = distance * 1000;
    this.camera.updateProjectionMatrix();
    this.renderer.render(this.scene, this.camera);
  }
}
