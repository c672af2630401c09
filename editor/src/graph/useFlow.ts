// The nodes and edges on the canvas, kept in step with the server's graph.
import { useState } from 'react';
import { useQuery } from '../server/queries';
import type { Graph, InGraph } from '../server/types';
import { awaitsLayout, toEdges, toNodes, type FlowEdge, type FlowNode } from './flow';
import { placeTheRest } from './layout';

export function useFlow(place: InGraph) {
  const { data: graph, error } = useQuery('graph.get', place);
  const [shown, setShown] = useState<Graph>();
  const [nodes, setNodes] = useState<FlowNode[]>([]);
  const [edges, setEdges] = useState<FlowEdge[]>([]);
  const isMeasured = nodes.every(({ measured }) => measured?.width);
  const needsLayout = nodes.some(awaitsLayout);

  if (graph && graph !== shown) {
    setShown(graph);
    setNodes(toNodes(graph, nodes));
    setEdges(toEdges(graph, edges));
  } else if (needsLayout && isMeasured) {
    setNodes(placeTheRest(nodes, edges));
  }
  const isReady = shown !== undefined && isMeasured && !needsLayout;
  return { graph: shown, error, isReady, nodes, setNodes, edges, setEdges };
}
