// Which of the grid's rows are drawn, and keeping one cell in sight.
import { useEffect, useState, type RefObject } from 'react';
import { ROW_HEIGHT } from '../ui/VirtualList';
import type { Cell } from './useSelection';

/** The headings and the names stay in place, so what lies under them starts at `start`. */
const scrollFor = (now: number, start: number, size: number, room: number) =>
  Math.min(start, Math.max(now, start + size - room));

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

export function useSight(
  ref: RefObject<HTMLElement | null>,
  { row, column }: Cell,
  widths: number[],
) {
  const [names = 0] = widths;
  const [left, width = 0] = [sum(widths.slice(1, column)), widths[column]];
  const [top, setTop] = useState(0);
  useEffect(() => {
    const grid = ref.current;
    grid?.scrollTo(
      scrollFor(grid.scrollLeft, left, width, grid.clientWidth - names),
      scrollFor(grid.scrollTop, row * ROW_HEIGHT, ROW_HEIGHT, grid.clientHeight - ROW_HEIGHT),
    );
  }, [ref, row, left, width, names]);
  const first = Math.floor(top / ROW_HEIGHT);
  return { width: sum(widths), first, end: first + Math.ceil(innerHeight / ROW_HEIGHT), setTop };
}
