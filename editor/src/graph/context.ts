// What every node needs to know of the graph that it is in.
import { createContext, use } from 'react';
import type { GraphActions } from './actions';

interface Surroundings {
  actions: GraphActions;
  /** This and `targets` hold each pin's `socketKey`. */
  wired: Set<string>;
  /** While a wire is dragged, the pins that would take it. */
  targets?: Set<string>;
}

export const GraphContext = createContext<Surroundings | null>(null);

/** While playing, the latest value on each pin. They change too often to be among the rest. */
export const LiveValues = createContext<
  { values: Record<string, string>; inputs: Set<string> } | undefined
>(undefined);

export function useSurroundings() {
  const surroundings = use(GraphContext);
  if (!surroundings) throw new Error('A node is drawn outside a graph.');
  return surroundings;
}
