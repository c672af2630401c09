// A reroute node: a dot on its wire, with a socket on either side.
import type { GraphNode } from '../server/types';
import { pinColor } from './flow';
import { PinView } from './PinView';

const wiredPins = ({ pins }: GraphNode) => pins.filter(({ spare }) => !spare);

/** One that has no wire yet, or has a problem, needs the room of a whole node. */
export const isDot = (node: GraphNode) =>
  node.family === 'reroute' && !node.problems.length && wiredPins(node).length === 2;

export function RerouteView({ node }: { node: GraphNode }) {
  const pins = wiredPins(node);
  return (
    <div className="reroute" style={{ color: pinColor(pins.find(({ output }) => output)) }}>
      {pins.map((pin) => (
        <PinView key={String(pin.output)} node={node} pin={pin} bare />
      ))}
    </div>
  );
}
