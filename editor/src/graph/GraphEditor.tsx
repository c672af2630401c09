// The canvas on which one graph of a prefab is edited.
import * as xy from '@xyflow/react';
import { useEffect, useMemo, useRef, useState, type DragEvent, type MouseEvent } from 'react';
import { dragged } from '../common/dragging';
import { CallStack } from '../play/breakpoints';
import { edit, useQuery } from '../server/queries';
import type { InGraph } from '../server/types';
import { useIsPlaying } from '../state/session';
import { useSpotlight } from '../state/workspace';
import { classes, CommandButton, Hint } from '../ui/controls';
import { showMenu } from '../ui/menu';
import { atPointer, type Point } from '../ui/Modal';
import { isTyping, runShortcut } from '../ui/shortcuts';
import { GraphActions, LEAST_ZOOM } from './actions';
import * as commands from './commands';
import { CommentView } from './CommentView';
import { GraphContext, LiveValues } from './context';
import { isLarge } from './estimate';
import { socketKey, type FlowEdge, type FlowNode } from './flow';
import { useMoving, useWiring } from './gestures';
import { GRID } from './layout';
import { LogicNodeView } from './LogicNodeView';
import { useEscape } from './useEscape';
import { useFlow } from './useFlow';

/** Set up as in Unreal: the left button selects, and the others pan. */
const BEHAVIOUR: xy.ReactFlowProps<FlowNode, FlowEdge> = {
  nodeTypes: { logic: LogicNodeView, comment: CommentView },
  forceColorMode: 'dark',
  panOnDrag: [1, 2],
  selectionOnDrag: true,
  selectionMode: xy.SelectionMode.Partial,
  selectionKeyCode: null,
  multiSelectionKeyCode: ['Control', 'Meta', 'Shift'],
  deleteKeyCode: null,
  disableKeyboardA11y: true,
  // The shortcuts would go with the focus when that node is deleted, or panned out of sight.
  nodesFocusable: false,
  edgesFocusable: false,
  connectOnClick: false,
  zoomOnDoubleClick: false,
  elevateNodesOnSelect: false,
  snapToGrid: true,
  snapGrid: [GRID, GRID],
  minZoom: LEAST_ZOOM,
  maxZoom: 1.5,
};

// Further out no pin can be read or hit, and thousands may be in sight.
const LEAST_DETAILED_ZOOM = 0.25;

/** Where each graph was left. */
const viewports = new Map<string, xy.Viewport>();

/** Frames a graph when it is first seen, and then each node that is pointed out. */
function useFraming(actions: GraphActions, canvas: HTMLElement | null, wasSeen: boolean) {
  const spotlit = useSpotlight(({ node }) => node);
  const framed = useRef(wasSeen);
  useEffect(() => {
    if (!canvas) return;
    if (spotlit) {
      actions.pointOut(spotlit);
      canvas.focus();
      useSpotlight.setState({}, true);
    } else if (!framed.current) {
      actions.introduce();
    }
    framed.current = true;
  }, [actions, canvas, spotlit]);
}

function Canvas({ file, graph: name }: InGraph) {
  const flow = xy.useReactFlow<FlowNode, FlowEdge>();
  const [canvas, setCanvas] = useState<HTMLDivElement | null>(null);
  const actions = useMemo(
    () => new GraphActions({ file, graph: name }, flow, canvas),
    [file, name, flow, canvas],
  );
  const { graph, error, isReady, nodes, changeNodes, edges, setEdges } = useFlow(actions.place);
  const { targets, handlers: wiring } = useWiring(actions);
  const moving = useMoving(actions);
  useEscape(actions, canvas);
  const readings = useQuery('play.pins', useIsPlaying() ? actions.place : null).data;
  const values = useMemo(
    () => readings && { ...readings, inputs: new Set(readings.inputs) },
    [readings],
  );
  const wires = graph?.wires;
  const surroundings = useMemo(() => {
    const wired = new Set(
      wires?.flatMap(({ from, to }) => [socketKey(from, true), socketKey(to, false)]),
    );
    return { actions, wired, targets };
  }, [actions, wires, targets]);
  const isFar = xy.useViewportStore(({ transform: [, , zoom] }) => zoom < LEAST_DETAILED_ZOOM);

  const viewportKey = `${file}#${name}`;
  const [keptViewport] = useState(() => viewports.get(viewportKey));

  useEffect(() => canvas?.focus(), [canvas]);
  useFraming(actions, isReady ? canvas : null, keptViewport !== undefined);
  const pointer = useRef<Point>(null);
  function middle() {
    const { x, y, width, height } = canvas?.getBoundingClientRect() ?? new DOMRect();
    return { x: x + width / 3, y: y + height / 3 };
  }
  const here = () => pointer.current ?? middle();

  // Unlike reading the clipboard, this event needs no permission.
  useEffect(() => {
    function onPaste({ clipboardData, target }: ClipboardEvent) {
      if (!canvas?.contains(document.activeElement) || isTyping(target)) return;
      void actions.paste(here(), clipboardData?.getData('text/plain') ?? '');
    }
    addEventListener('paste', onPaste);
    return () => removeEventListener('paste', onPaste);
  });

  function onMenu(event: MouseEvent, node?: FlowNode) {
    event.preventDefault();
    if (node && !node.selected) actions.select((id) => id === node.id);
    void showMenu(atPointer(event), commands.selectionCommands(actions, false));
  }

  function onDrop(event: DragEvent) {
    const { variable, objects } = dragged(event);
    const at = atPointer(event);
    event.preventDefault();
    canvas?.focus();
    if (variable) void showMenu(at, commands.variableCommands(actions, at, variable));
    else if (objects) void actions.referTo(at, objects);
  }

  const nothingSelected = ![...nodes, ...edges].some(({ selected }) => selected);
  if (error) return <Hint>{error}</Hint>;
  return (
    <div
      ref={setCanvas}
      role="region"
      aria-label="Graph"
      className={classes('graph', isFar && 'far')}
      tabIndex={0}
      onDragOver={(event) => {
        const { variable, objects } = dragged(event);
        if (variable ?? objects) event.preventDefault();
      }}
      onDrop={onDrop}
      onPointerDownCapture={({ currentTarget, target }) =>
        isTyping(target) || currentTarget.focus()
      }
      onPointerMove={(event) => (pointer.current = atPointer(event))}
      onPointerLeave={() => (pointer.current = null)}
      onKeyDown={(event) =>
        runShortcut(event, [
          ...commands.canvasCommands(actions, here),
          ...commands.selectionCommands(actions, nothingSelected),
          commands.selectAllCommand(actions),
        ])
      }
    >
      <GraphContext value={surroundings}>
        <LiveValues value={values}>
          <xy.ReactFlow
            {...BEHAVIOUR}
            {...wiring}
            {...moving}
            nodes={nodes}
            edges={edges}
            onlyRenderVisibleElements={isLarge(nodes)}
            defaultViewport={keptViewport}
            onMoveEnd={(_, viewport) => viewports.set(viewportKey, viewport)}
            onNodesChange={changeNodes}
            onEdgesChange={(changes) => setEdges((before) => changes.applyTo(before))}
            onEdgeClick={({ altKey }, { data }) => {
              if (altKey && data)
                void edit('graph.remove', { ...actions.place, wires: [data.wire] });
            }}
            onEdgeDoubleClick={(event, { data }) => {
              if (data && !event.altKey) void actions.reroute(atPointer(event), data.wire);
            }}
            onNodeContextMenu={onMenu}
            onSelectionContextMenu={(event) => onMenu(event)}
            onPaneContextMenu={(event) => {
              event.preventDefault();
              void actions.openPalette(atPointer(event));
            }}
          >
            <xy.Background variant={xy.BackgroundVariant.Lines} gap={GRID * 4} color="#23272d" />
          </xy.ReactFlow>
        </LiveValues>
      </GraphContext>
      <div className="floating-tools">
        {commands.canvasCommands(actions, middle).map((command) => (
          <CommandButton key={command.label} command={command}>
            {command.label}
          </CommandButton>
        ))}
      </div>
      {readings?.outdated && (
        <p role="note" className="banner calm outdated">
          The game still runs this graph as it was, so no values are shown. Edits apply once it has
          no error, and the game is not at a breakpoint.
        </p>
      )}
      <CallStack />
      {graph && !nodes.length && <Hint>Right-click to add a node. Start with an event.</Hint>}
      <p className={graph?.problems.length ? 'footnote error' : 'footnote'}>
        {graph?.problems[0]?.message ??
          'Right-click to add a node · drag from a pin to wire it · right-drag to pan'}
      </p>
    </div>
  );
}

export function GraphEditor(place: InGraph) {
  return (
    <xy.ReactFlowProvider>
      <Canvas {...place} />
    </xy.ReactFlowProvider>
  );
}
