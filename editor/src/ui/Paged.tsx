// The start of a list that may be too long to draw, and a button for more of it.
import { useState, type ReactNode } from 'react';

const FIRST_ITEMS = 50;
/** Of a class's properties, variables or functions. */
export const FIRST_MEMBERS = 200;

interface Props<T> {
  items: T[];
  first?: number;
  children: (item: T, index: number) => ReactNode;
}

export function Paged<T>({ items, first = FIRST_ITEMS, children }: Props<T>) {
  const [shown, setShown] = useState(first);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <button className="button" onClick={() => setShown(shown * 2)}>
          Show more
        </button>
      )}
    </>
  );
}
