// The boxes of comments, which follow the nodes that they are drawn around.
import type { XYPosition } from '@xyflow/react';
import type { Move } from '../server/methods';
import type { Box } from '../server/types';
import { sizeOf } from './estimate';
import type { FlowNode } from './flow';

const MARGIN = 24;
const TITLE_HEIGHT = 32;
/** What the boxes of two comments need between their nodes, one above the other. */
export const ROOM_FOR_COMMENTS = 2 * MARGIN + TITLE_HEIGHT;

export const boxOf = (node: FlowNode): Box => ({ ...node.position, ...sizeOf(node) });

const holds = (outer: Box, inner: Box) =>
  inner.x >= outer.x &&
  inner.y >= outer.y &&
  inner.x + inner.width <= outer.x + outer.width &&
  inner.y + inner.height <= outer.y + outer.height;

export const heldBy = (comment: FlowNode, all: FlowNode[]) =>
  all.filter((node) => node !== comment && holds(boxOf(comment), boxOf(node)));

export function commentAround(boxes: Box[]): Box {
  const least = (edge: (box: Box) => number) =>
    Math.round(boxes.reduce((found, box) => Math.min(found, edge(box)), Infinity));
  const x = least((box) => box.x) - MARGIN;
  const y = least((box) => box.y) - MARGIN - TITLE_HEIGHT;
  const right = MARGIN - least((box) => -box.x - box.width);
  const bottom = MARGIN - least((box) => -box.y - box.height);
  return { x, y, width: right - x, height: bottom - y };
}

/** New boxes for the comments that hold a node which is about to move. */
export function carryComments(all: FlowNode[], places: Map<string, XYPosition>): Move[] {
  const area = (node: FlowNode) => sizeOf(node).width * sizeOf(node).height;
  const moved = new Map<string, XYPosition>(places);
  const moves: Move[] = [];
  // An inner comment goes first, so that the one around it can make room.
  const comments = all.filter(({ type }) => type === 'comment').sort((a, b) => area(a) - area(b));
  for (const comment of comments) {
    const held = heldBy(comment, all);
    if (!held.some(({ id }) => moved.has(id))) continue;
    const around = commentAround(held.map((node) => ({ ...boxOf(node), ...moved.get(node.id) })));
    moved.set(comment.id, around);
    moves.push({ id: comment.id, ...around });
  }
  return moves;
}
