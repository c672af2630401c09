// Which of the grid's rows are drawn, and keeping one cell in sight.
import { useEffect, useState, type RefObject } from 'react';
import { ROW_HEIGHT } from '../ui/VirtualList';
import type { Cell } from './useSelection';

export const COLUMN_WIDTH = 140;

/** The headings and the names stay in place, and so cover a row and a column. */
const scrollFor = (now: number, index: number, size: number, room: number) =>
  Math.min(index * size, Math.max(now, (index + 2) * size - room));

export function useSight(ref: RefObject<HTMLElement | null>, { row, column }: Cell) {
  const [top, setTop] = useState(0);
  useEffect(() => {
    const grid = ref.current;
    grid?.scrollTo(
      scrollFor(grid.scrollLeft, Math.max(0, column - 1), COLUMN_WIDTH, grid.clientWidth),
      scrollFor(grid.scrollTop, row, ROW_HEIGHT, grid.clientHeight),
    );
  }, [ref, row, column]);
  const first = Math.floor(top / ROW_HEIGHT);
  return { first, end: first + Math.ceil(innerHeight / ROW_HEIGHT), setTop };
}
