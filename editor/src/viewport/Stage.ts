// The viewport's canvas: lights, grid and actors. It draws only when something has changed.
import * as three from 'three';
import type { Address, File, Where } from '../server/types';
import type { Changes } from '../server/view';
import { ActorsView } from './ActorsView';
import { followContentSize } from './framing';
import { Gizmo } from './Gizmo';
import { BACKGROUND, createGrid, MAJOR_CELLS } from './grid';
import { Labels } from './Labels';
import { Navigation, type Pose, type View } from './Navigation';

const CELLS_IN_SIGHT = 11;
/** With more actors than this, names are chosen only now and then. */
const FEW_ACTORS = 2000;
const LABEL_MS = 300;

export interface Pointer {
  clientX: number;
  clientY: number;
}

export interface StageStatus {
  view: View;
  notes: string[];
  isLoading: boolean;
}

/** Where each file's camera was left. */
const poses = new Map<File, Pose>();

export class Stage {
  readonly gizmo: Gizmo;
  private readonly renderer = new three.WebGLRenderer({ antialias: true });
  private readonly scene = new three.Scene();
  private readonly navigation = new Navigation(this.renderer.domElement);
  private readonly grid = createGrid();
  private readonly content = new ActorsView(() => this.redraw());
  private readonly labels: Labels;
  private readonly resizing = new ResizeObserver(() => this.resize());
  private file?: File;
  private selection: Address[] = [];
  private showsNames = true;
  /** A file's first framing is repeated as its models and tiles arrive, until the user takes over. */
  private isFraming = false;
  private frameRequest = 0;
  private labelTimer?: number;

  constructor(
    private readonly holder: HTMLElement,
    private readonly onStatus: (status: StageStatus) => void,
  ) {
    const canvas = holder.appendChild(this.renderer.domElement);
    this.labels = new Labels(holder);
    this.gizmo = new Gizmo(this.navigation.object, canvas, this.content.actors);
    this.gizmo.addEventListener('change', () => this.redraw());
    this.gizmo.addEventListener(
      'dragging-changed',
      ({ value }) => (this.navigation.enabled = !value),
    );
    this.navigation.addEventListener('change', () => this.redraw());
    this.navigation.addEventListener('start', () => (this.isFraming = false));

    const sun = new three.DirectionalLight('white', 2);
    sun.position.set(2, 5, 3);
    this.scene.background = BACKGROUND;
    this.scene.add(
      sun,
      new three.HemisphereLight('white', '#606874', 1.3),
      this.grid,
      this.content,
    );
    this.scene.add(this.gizmo.pivot, this.gizmo.getHelper());
    this.navigation.size.set(holder.clientWidth || 1, holder.clientHeight || 1);
    this.resizing.observe(holder);
  }

  dispose() {
    this.keepPose();
    this.resizing.disconnect();
    this.navigation.dispose();
    this.gizmo.dispose();
    this.content.dispose();
    this.labels.dispose();
    cancelAnimationFrame(this.frameRequest);
    // No frame is asked for while one seems to be due.
    this.frameRequest = -1;
    clearTimeout(this.labelTimer);
    this.renderer.dispose();
    this.renderer.forceContextLoss();
    this.renderer.domElement.remove();
  }

  /** Without `changes` it is emptied, and the camera waits for them. */
  show(file: File, where: Where, changes?: Changes) {
    const countBefore = this.content.actors.size;
    this.content.follow(
      where,
      changes ?? { version: 0, is_whole: true, actors: [], gone: [], looks: [] },
    );
    this.gizmo.follow(this.selection);
    // An empty scene had no size to frame, and its first model or map may be of any.
    if (countBefore === 1 && this.content.actors.size > 2) this.isFraming = true;
    if (!changes || file === this.file) return;
    this.keepPose();
    this.file = file;
    this.content.maps.keepOnly([]);
    this.content.assets.clear();
    const kept = poses.get(file);
    this.isFraming = !kept;
    if (kept) this.navigation.look(kept);
    this.prepare();
    this.redraw();
  }

  /** `holder` is the actor of a selected component. It is lit, but gets no handles. */
  select(selection: Address[], holder?: Address) {
    // A root is where everything else is measured from: it is not lit, and has no handles.
    this.selection = selection.filter((address) => address !== '.');
    const isComponent = holder !== undefined && holder !== '.';
    this.content.select(isComponent ? [...this.selection, holder] : this.selection);
    this.gizmo.follow(this.selection);
  }

  configure({ names, shapes }: { names: boolean; shapes: boolean }) {
    this.showsNames = names;
    this.content.showShapes(shapes);
    this.redraw();
  }

  turnTo(view: View) {
    this.isFraming = false;
    this.navigation.look({ view });
    this.redraw();
  }

  frame(onSelection: boolean) {
    this.content.build();
    this.navigation.frame(this.content.bounds(onSelection), this.content.bounds(false));
    this.redraw();
  }

  isActor = (address: Address) => this.content.actors.has(address);

  /** All that a click could select. */
  owners() {
    const { actors } = this.content;
    const owners = [...actors.values()].filter(
      ({ address, owner, parent }) => address === owner && parent !== null,
    );
    return owners.map(({ address }) => address);
  }

  actorAt(pointer: Pointer) {
    this.prepare();
    return this.content.actorAt(this.pointOf(pointer), this.navigation);
  }

  actorsBetween(from: Pointer, to: Pointer) {
    this.prepare();
    const box = new three.Box2().setFromPoints([this.pointOf(from), this.pointOf(to)]);
    return this.content.actorsIn(box, this.navigation);
  }

  /** On the grid's plane or, above the horizon, as far away as what the camera looks at. */
  groundAt(pointer: Pointer) {
    const { ray } = this.navigation.rayAt(this.pointOf(pointer));
    const point = new three.Vector3();
    const ground = new three.Plane(this.navigation.gridNormal);
    return (
      ray.intersectPlane(ground, point) ?? ray.at(this.navigation.getDistance(), point)
    ).toArray();
  }

  private pointOf({ clientX, clientY }: Pointer) {
    const { left, top } = this.holder.getBoundingClientRect();
    return new three.Vector2(clientX - left, clientY - top);
  }

  private keepPose() {
    if (this.file !== undefined && !this.isFraming) poses.set(this.file, this.navigation.pose);
  }

  private resize() {
    const { clientWidth: width, clientHeight: height } = this.holder;
    this.renderer.setPixelRatio(devicePixelRatio);
    this.renderer.setSize(width, height, false);
    this.navigation.size.set(width || 1, height || 1);
    this.draw();
  }

  private redraw() {
    this.frameRequest ||= requestAnimationFrame(() => {
      this.frameRequest = 0;
      this.draw();
    });
  }

  /** Brings the actors and the camera up to date. */
  private prepare() {
    const { content, navigation } = this;
    const hasChanged = content.build();
    const bounds = content.bounds(false);
    if (hasChanged) followContentSize(bounds.getSize(new three.Vector3()).length() / 2);
    if (this.isFraming) {
      navigation.look({ view: content.isFlat() ? 'Top' : 'Perspective' });
      navigation.frame(bounds, bounds);
      this.isFraming = content.isLoading;
    }
    navigation.fitDepth(bounds);
    this.gizmo.camera = navigation.object;
  }

  /** Its cells follow the zoom in steps of ten, and on a map are whole tiles. */
  private placeGrid() {
    const { height, target, gridNormal } = this.navigation;
    const tile = this.content.maps.tileSize;
    const power = Math.round(Math.log10(height / CELLS_IN_SIGHT / (tile ?? 1)));
    const cell = tile ? tile * 10 ** Math.max(power, 0) : 10 ** power;
    const major = MAJOR_CELLS * cell;
    this.grid.scale.setScalar(cell);
    this.grid.quaternion.setFromUnitVectors(three.Object3D.DEFAULT_UP, gridNormal);
    this.grid.position
      .copy(target)
      .projectOnPlane(gridNormal)
      .divideScalar(major)
      .round()
      .multiplyScalar(major);
    this.gizmo.followGrid(cell, this.navigation.pixel);
  }

  private draw() {
    const { content, navigation, labels } = this;
    this.prepare();
    this.placeGrid();
    content.prepare(navigation);
    this.renderer.render(this.scene, navigation.object);
    const choose = () => {
      this.labelTimer = undefined;
      labels.choose(content, navigation, this.showsNames);
    };
    if (content.actors.size > FEW_ACTORS) {
      labels.place(navigation);
      this.labelTimer ??= window.setTimeout(choose, LABEL_MS);
    } else choose();
    this.onStatus({
      view: navigation.view,
      notes: content.notes,
      isLoading: this.file === undefined || content.isLoading,
    });
  }
}
