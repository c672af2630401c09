// A node on the canvas, with its pins, its problems, and whether it has just run.
import { useUpdateNodeInternals, type NodeProps } from '@xyflow/react';
import { Shapes } from 'lucide-react';
import { memo, useEffect, useRef } from 'react';
import { BreakpointMark } from '../play/breakpoints';
import type { GraphNode } from '../server/types';
import { placeKey, useSession } from '../state/session';
import { classes, IconButton } from '../ui/controls';
import { below } from '../ui/Modal';
import { Cases } from './Cases';
import { useSurroundings } from './context';
import type { LogicNode } from './flow';
import { PinView } from './PinView';
import { isDot, RerouteView } from './RerouteView';

function Glow({ place }: { place: string }) {
  const runs = useSession((session) => session.runs.get(place));
  return runs && <span key={runs} role="img" aria-label="Has run" className="glow" />;
}

const NodeBody = memo(function NodeBody({ node }: { node: GraphNode }) {
  const { actions } = useSurroundings();
  const key = placeKey({ ...actions.place, node: node.id });
  const isCurrent = useSession(
    ({ play }) => !!play.breakpoint && placeKey(play.breakpoint) === key,
  );

  // Sockets can come and go while the node keeps its size. Measuring takes a pass over all
  // nodes, so one that is new is left to React Flow, which measures those together.
  const remeasure = useUpdateNodeInternals();
  const pinNames = node.pins.map(({ name }) => name).join();
  const measured = useRef(pinNames);
  useEffect(() => {
    if (measured.current !== pinNames) remeasure(node.id);
    measured.current = pinNames;
  }, [remeasure, node.id, pinNames]);

  if (isDot(node)) return <RerouteView node={node} />;
  const column = (output: boolean) =>
    node.pins
      .filter((pin) => pin.output === output)
      .map((pin) => <PinView key={pin.name} node={node} pin={pin} />);
  return (
    <div className={classes('node', node.family, isCurrent && 'current')}>
      <Glow place={key} />
      {node.breakpoint && <BreakpointMark {...actions.place} node={node.id} />}
      <header title={node.id}>
        <span className="grow">{node.title}</span>
        {node.types && (
          <IconButton
            icon={Shapes}
            label="Choose type"
            className="nodrag"
            onClick={(event) => void actions.chooseType(below(event), node)}
          />
        )}
      </header>
      <div className="pins">
        <div className="inputs">{column(false)}</div>
        <div className="outputs">
          {node.cases ? (
            <Cases node={node} type={node.cases} onChange={() => remeasure(node.id)} />
          ) : (
            column(true)
          )}
        </div>
      </div>
      {node.problems.map(({ severity, message, in_play }, index) => (
        <p key={index} role="note" title={message} className={`node-problem ${severity}`}>
          {in_play && <b>In play: </b>}
          {message}
        </p>
      ))}
    </div>
  );
});

export const LogicNodeView = ({ data }: NodeProps<LogicNode>) => <NodeBody node={data.node} />;
