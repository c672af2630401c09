// What can be done in a graph, each as one step of the undo history.
import type { ReactFlowInstance, XYPosition } from '@xyflow/react';
import { Variable, Wand } from 'lucide-react';
import { chooseType } from '../common/choosers';
import { call } from '../server/connection';
import type { Move } from '../server/methods';
import { edit, newGesture } from '../server/queries';
import type { Address, GraphNode, InGraph, NodeSpec, Socket, Wire } from '../server/types';
import { matches } from '../ui/controls';
import { askName } from '../ui/dialogs';
import type { Point } from '../ui/Modal';
import { pick, type Option } from '../ui/picker';
import { boxOf, carryComments, commentAround, heldBy, ROOM_FOR_COMMENTS } from './comments';
import { REROUTE_SIZE } from './estimate';
import {
  awaitsLayout,
  hasNoPlace,
  isLogic,
  isPure,
  nodeOfPin,
  pinAddress,
  type FlowEdge,
  type FlowNode,
  type LogicNode,
} from './flow';
import { arrange, GAP, snapped } from './layout';

const USUAL_NODE_WIDTH = 160;
export const LEAST_ZOOM = 0.1;
const LEAST_LEGIBLE_ZOOM = 0.65;

const nextFrame = () => new Promise(requestAnimationFrame);

export const moveOf = ({ id, position }: FlowNode): Move => ({ id, ...snapped(position) });

export class GraphActions {
  /** While this holds, the end of a drag must edit nothing. */
  isCancelling = false;

  constructor(
    readonly place: InGraph,
    private readonly flow: ReactFlowInstance<FlowNode, FlowEdge>,
    private readonly canvas: HTMLElement | null,
  ) {}

  selected() {
    return this.flow.getNodes().filter((node) => node.selected);
  }

  select(wanted: (id: string) => boolean) {
    this.flow.setNodes((nodes) =>
      nodes.map((node) =>
        !!node.selected === wanted(node.id) ? node : { ...node, selected: !node.selected },
      ),
    );
  }

  /** `release` ends the drag, and the nodes are then as they were `before` it. */
  cancelDrag(before: FlowNode[], release: () => void) {
    this.isCancelling = true;
    release();
    this.isCancelling = false;
    const former = new Map(before.map((node) => [node.id, node]));
    this.flow.setNodes((nodes) =>
      nodes.map((node) => {
        const { position, width, height, selected } = former.get(node.id) ?? node;
        return { ...node, position, width, height, selected, dragging: false };
      }),
    );
  }

  /** Once one node has a place in the file, all need one, or they would shift at the next load. */
  async move(moves: Move[], gesture: string = newGesture()) {
    if (this.isCancelling) return;
    const moved = new Set(moves.map(({ id }) => id));
    const unplaced = this.flow.getNodes().filter((node) => hasNoPlace(node) && !moved.has(node.id));
    const all = [...moves, ...unplaced.map(moveOf)];
    if (all.length) await edit('graph.move', { ...this.place, moves: all, gesture });
  }

  /** Makes nodes at a point of the screen, and selects them. */
  private async create(
    at: Point,
    make: (request: InGraph & XYPosition & { gesture: string }) => Promise<string[]>,
    from?: Socket,
  ) {
    const { x, y } = this.flow.screenToFlowPosition(at);
    const position = snapped({ x: from?.output === false ? x - USUAL_NODE_WIDTH : x, y });
    const gesture = newGesture();
    const ids = new Set(await make({ ...this.place, ...position, gesture }));
    this.select((id) => ids.has(id));
    const unplaced = (await this.measured(ids)).filter(hasNoPlace);
    await this.layOut(unplaced, position, { gesture });
  }

  /** Nodes that come without places are drawn before their sizes are known. */
  private async measured(ids: Set<string>) {
    while (this.flow.getNodes().some(awaitsLayout)) await nextFrame();
    return this.flow
      .getNodes()
      .filter(isLogic)
      .filter(({ id }) => ids.has(id));
  }

  /** `among` has the comments that go along, with all that they hold. */
  private layOut(
    nodes: LogicNode[],
    corner: XYPosition,
    { gesture, among = [] }: { gesture?: string; among?: FlowNode[] },
  ) {
    const groups = among
      .filter((node) => !isLogic(node))
      .map((comment) => new Set(heldBy(comment, among).map(({ id }) => id)));
    const places = arrange(nodes, this.flow.getEdges(), corner, groups);
    const moves = [...places].map(([id, position]) => ({ id, ...position }));
    return this.move([...moves, ...carryComments(among, places)], gesture);
  }

  private typeOf({ pin, output }: Socket) {
    const node = this.flow.getNode(nodeOfPin(pin));
    if (!node || !isLogic(node)) return undefined;
    const { id, pins } = node.data.node;
    return pins.find((own) => own.output === output && pinAddress(id, own) === pin)?.type;
  }

  add(at: Point, node: NodeSpec, from?: Socket) {
    return this.create(
      at,
      async (request) => [(await edit('graph.add', { ...request, ...from, node })).id],
      from,
    );
  }

  /** Bends the wire at that point. */
  reroute({ x, y }: Point, { from, to }: Wire) {
    const zoom = this.flow.getZoom();
    const at = { x: x - (zoom * REROUTE_SIZE.width) / 2, y: y - (zoom * REROUTE_SIZE.height) / 2 };
    const spec = { node: { type: 'reroute' }, pin: from, output: true, to };
    return this.create(at, async (request) => [
      (await edit('graph.add', { ...request, ...spec })).id,
    ]);
  }

  /** A node for each of these parts of the prefab, which gives a reference to it. */
  async referTo(at: Point, addresses: Address[]) {
    const { objects } = await call('object.names', { file: this.place.file, addresses });
    await this.create(at, async (request) => {
      const ids: string[] = [];
      for (const object of objects) {
        if (!object) continue;
        const isSelf = object.address === '.';
        const node = isSelf ? { type: 'self' } : { type: 'literal', of: `ref:${object.class}` };
        const y = request.y + 2 * GAP * ids.length;
        const { id } = await edit('graph.add', { ...request, y, node });
        const value = { pin: `${id}.value`, output: false, value: object.address };
        if (!isSelf) await edit('graph.set', { ...request, ...value });
        ids.push(id);
      }
      return ids;
    });
  }

  /** A call takes the selection's place, and the new function goes below the rest of the graph. */
  collapse() {
    const selected = this.selected();
    const ids = selected.filter(isLogic).map(({ id }) => id);
    const submit = async (name: string) => {
      const gesture = newGesture();
      const steps = selected.filter(isLogic).filter((node) => !isPure(node));
      const place = snapped(this.flow.getNodesBounds(steps.length ? steps : selected));
      const { x, y, height } = this.flow.getNodesBounds(this.flow.getNodes());
      const made = await edit('graph.collapse', { ...this.place, ...place, ids, name, gesture });
      const body = await this.measured(new Set([made.event, ...ids, made.return ?? made.event]));
      const corner = { x, y: y + height + 2 * ROOM_FOR_COMMENTS };
      await this.layOut(body, corner, { gesture, among: selected });
      this.select((id) => id === made.call);
    };
    return askName({ title: 'Collapse to a function', action: 'Collapse', submit });
  }

  promote(at: Point, from: Socket) {
    return this.create(
      at,
      async (request) => [(await edit('graph.promote', { ...request, ...from })).id],
      from,
    );
  }

  async chooseType(at: Point, { id, of = '', types }: GraphNode) {
    const automatic = { value: '', label: 'Automatic', icon: Wand, current: !of };
    const chosen = await chooseType(at, of, [automatic], types);
    if (chosen === undefined) return;
    await edit('graph.set_type', { ...this.place, node: id, of: chosen || null });
  }

  unwire({ pin, output }: Socket) {
    const all = this.flow.getEdges().flatMap(({ data }) => data?.wire ?? []);
    const wires = all.filter(({ from, to }) => (output ? from : to) === pin);
    return edit('graph.remove', { ...this.place, wires });
  }

  paste(at: Point, text: string) {
    return this.create(
      at,
      async (request) => (await edit('graph.paste', { ...request, text })).ids,
    );
  }

  /** With a pin, it offers what can be wired to that. */
  async openPalette(at: Point, from?: Socket) {
    const type = from && this.typeOf(from);
    const title = type
      ? `Nodes that fit ${type.name}`
      : from
        ? 'Nodes that fit the pin'
        : 'Add node';
    const promote = { value: 'promote', label: 'Promote to Variable', icon: Variable } as const;
    const chosen = await pick(
      at,
      title,
      async (search): Promise<Option<NodeSpec | 'promote'>[]> => {
        const { entries } = await call('graph.palette', { ...this.place, ...from, search });
        return [
          ...(type && matches(promote.label, search) ? [promote] : []),
          ...entries.map(({ node, title, category }) => ({
            value: node,
            label: title,
            detail: category,
          })),
        ];
      },
    );
    if (chosen === 'promote') await (from && this.promote(at, from));
    else if (chosen) await this.add(at, chosen, from);
  }

  async selectionAsText() {
    const ids = this.selected().map(({ id }) => id);
    return (await call('graph.copy', { ...this.place, ids })).text;
  }

  async copy() {
    await navigator.clipboard.writeText(await this.selectionAsText());
  }

  async duplicate() {
    const { x, y } = this.flow.getNodesBounds(this.selected());
    const at = this.flow.flowToScreenPosition({ x: x + GAP, y: y + GAP });
    await this.paste(at, await this.selectionAsText());
  }

  remove() {
    const ids = this.selected().map(({ id }) => id);
    const gone = new Set(ids);
    const wires = this.flow
      .getEdges()
      .filter(({ selected, source, target }) => selected && !gone.has(source) && !gone.has(target))
      .flatMap(({ data }) => data?.wire ?? []);
    return edit('graph.remove', { ...this.place, ids, wires });
  }

  /** Around the selection if there is one. */
  comment(at: Point) {
    const selected = this.selected();
    const box = selected.length ? commentAround(selected.map(boxOf)) : { width: 320, height: 160 };
    return this.create(at, async (request) => [
      (await edit('graph.comment', { ...request, ...box, text: 'Comment' })).id,
    ]);
  }

  /** The selection if it has several nodes, else all. */
  async arrange() {
    const selected = this.selected().filter(isLogic);
    const nodes = selected.length > 1 ? selected : this.flow.getNodes().filter(isLogic);
    await this.layOut(nodes, this.flow.getNodesBounds(nodes), { among: this.flow.getNodes() });
    if (nodes !== selected) this.frame([]);
  }

  /** All of them if they fit at `leastZoom`, else their start: their middle may well be empty. */
  private show(nodes: FlowNode[], leastZoom: number) {
    if (!this.canvas || !nodes.length) return;
    const { width, height } = this.canvas.getBoundingClientRect();
    const bounds = this.flow.getNodesBounds(nodes);
    const fit = Math.min((width - GAP) / bounds.width, (height - 2 * GAP) / bounds.height);
    const zoom = Math.max(leastZoom, Math.min(1, fit));
    // Its top may lie far to the right of its start.
    const start = this.flow.getNodesBounds(
      nodes.filter(({ position }) => (position.x - bounds.x) * zoom < width - GAP),
    );
    const { y, height: tall } = zoom > fit ? start : bounds;
    void this.flow.setViewport({
      x: Math.max(GAP / 3, (width - bounds.width * zoom) / 2) - bounds.x * zoom,
      y: Math.max(GAP, (height - tall * zoom) / 2) - y * zoom,
      zoom,
    });
  }

  /** None stands for all. */
  frame(nodes: FlowNode[]) {
    this.show(nodes.length ? nodes : this.flow.getNodes(), LEAST_ZOOM);
  }

  introduce() {
    this.show(this.flow.getNodes(), LEAST_LEGIBLE_ZOOM);
  }

  pointOut(id: string) {
    this.select((other) => other === id);
    this.frame(this.flow.getNodes().filter((node) => node.id === id));
  }

  toggleBreakpoints(nodes: FlowNode[]) {
    return Promise.all(
      nodes.filter(isLogic).map(({ id, data }) => {
        return edit('play.breakpoint', { ...this.place, node: id, enabled: !data.node.breakpoint });
      }),
    );
  }
}
