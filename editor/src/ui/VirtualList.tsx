// A list that draws only the rows in sight.
import { useEffect, useRef, useState, type HTMLAttributes, type ReactNode } from 'react';

export const ROW_HEIGHT = 24;
const SPARE_ROWS = 6;
// Browsers cap an element's height. In a longer list the scroll bar stands for more than it shows.
const GREATEST_HEIGHT = 8_000_000;
const INDENT = 14;
// Deeper rows would be pushed out of the list.
const DEEPEST_INDENT = 12;

export const indentOf = (depth: number) => Math.min(depth, DEEPEST_INDENT) * INDENT;

interface Props extends Omit<HTMLAttributes<HTMLDivElement>, 'children'> {
  count: number;
  /** Scrolls to this row whenever it is another object. */
  reveal?: { index: number };
  /** Hears which row is at the top, for rows that must be fetched. */
  onTopRow?: (index: number) => void;
  children: (first: number, end: number) => ReactNode;
}

function scrollScale(count: number, viewHeight: number) {
  return Math.max(1, (count * ROW_HEIGHT - viewHeight) / (GREATEST_HEIGHT - viewHeight));
}

export function VirtualList({ count, reveal, onTopRow, children, ...rest }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  const [scrolled, setScrolled] = useState(0);
  const [height, setHeight] = useState(0);

  useEffect(() => {
    const list = ref.current;
    if (!list) return;
    const observer = new ResizeObserver(() => setHeight(list.clientHeight));
    observer.observe(list);
    return () => observer.disconnect();
  }, []);

  const revealed = useRef<object>(null);
  useEffect(() => {
    const list = ref.current;
    if (!list || !reveal || revealed.current === reveal || reveal.index >= count) return;
    revealed.current = reveal;
    const scale = scrollScale(count, list.clientHeight);
    const top = reveal.index * ROW_HEIGHT;
    const least = (top + ROW_HEIGHT - list.clientHeight) / scale;
    list.scrollTop = Math.min(top / scale, Math.max(least, list.scrollTop));
  }, [reveal, count]);

  const top = scrolled * scrollScale(count, height);
  const end = Math.min(count, Math.ceil((top + height) / ROW_HEIGHT) + SPARE_ROWS);
  const first = Math.min(end, Math.max(0, Math.floor(top / ROW_HEIGHT) - SPARE_ROWS));
  useEffect(() => onTopRow?.(first), [onTopRow, first]);
  return (
    <div
      {...rest}
      ref={ref}
      className="virtual-list"
      onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}
    >
      <div style={{ height: Math.min(count * ROW_HEIGHT, GREATEST_HEIGHT) }}>
        <div style={{ transform: `translateY(${scrolled - top + first * ROW_HEIGHT}px)` }}>
          {children(first, end)}
        </div>
      </div>
    </div>
  );
}
