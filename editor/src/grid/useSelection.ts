// The block of cells that is selected, and moving it with the keys.
import { useState, type KeyboardEvent } from 'react';
import type { Block } from './clipboard';

export interface Cell {
  row: number;
  column: number;
}

const PAGE_ROWS = 15;
const STEPS: Record<string, [rows: number, columns: number] | undefined> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-PAGE_ROWS, 0],
  PageDown: [PAGE_ROWS, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

const FIRST: Cell = { row: 0, column: 0 };

/** `last` is the grid's bottom right cell. */
export function useSelection(last: Cell) {
  const [corners, setCorners] = useState({ anchor: FIRST, end: FIRST });
  const within = ({ row, column }: Cell) => ({
    row: Math.max(0, Math.min(row, last.row)),
    column: Math.max(0, Math.min(column, last.column)),
  });
  const [anchor, end] = [within(corners.anchor), within(corners.end)];
  const block: Block = {
    top: Math.min(anchor.row, end.row),
    bottom: Math.max(anchor.row, end.row),
    left: Math.min(anchor.column, end.column),
    right: Math.max(anchor.column, end.column),
  };

  const select = (cell: Cell, extend = false) =>
    setCorners({ anchor: extend ? anchor : within(cell), end: within(cell) });

  /** Gives whether the key was one of its own. */
  function move({ key, shiftKey }: KeyboardEvent) {
    const step = STEPS[key];
    const from = shiftKey ? end : anchor;
    if (step) select({ row: from.row + step[0], column: from.column + step[1] }, shiftKey);
    return step !== undefined;
  }

  const selectAll = () => setCorners({ anchor: last, end: FIRST });
  return { anchor, end, block, select, selectAll, move };
}
