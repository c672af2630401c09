// The nodes and edges on the canvas, kept in step with the server's graph.
import type { NodeChangeset } from '@xyflow/react';
import { useState } from 'react';
import { useQuery } from '../server/queries';
import type { Graph, InGraph } from '../server/types';
import { sizeOf, withEstimates } from './estimate';
import { awaitsLayout, toEdges, toNodes, type FlowEdge, type FlowNode } from './flow';
import { placeTheRest } from './layout';

export function useFlow(place: InGraph) {
  const { data: graph, error } = useQuery('graph.get', place);
  const [shown, setShown] = useState<Graph>();
  const [nodes, setNodes] = useState<FlowNode[]>([]);
  const [edges, setEdges] = useState<FlowEdge[]>([]);
  const isMeasured = nodes.every((node) => sizeOf(node).width);
  const needsLayout = nodes.some(awaitsLayout);

  if (graph && graph !== shown) {
    setShown(graph);
    setNodes(withEstimates(toNodes(graph, nodes)));
    setEdges(toEdges(graph, edges));
  } else if (needsLayout && isMeasured) {
    setNodes(placeTheRest(nodes, edges));
  }
  const isReady = shown !== undefined && isMeasured && !needsLayout;
  const changeNodes = (changes: NodeChangeset<FlowNode>) =>
    setNodes((before) => withEstimates(changes.applyTo(before)));
  return { graph: shown, error, isReady, nodes, changeNodes, edges, setEdges };
}
