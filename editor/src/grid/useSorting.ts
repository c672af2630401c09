// The order of the grid's rows.
import { useMemo, useState } from 'react';
import type { Grid, GridRow } from '../server/declared';
import { compareCells } from './cells';

interface Sorting {
  column: number;
  descending: boolean;
  /** Each prefab's place when it was sorted, so that no row jumps away while it is edited. */
  places: Map<string, number>;
}

function sort({ columns, rows }: Grid, column: number, descending: boolean): Sorting {
  const type = columns[column - 1]?.type ?? { name: 'string', kind: 'string', zero: '' };
  const valueOf = (row: GridRow) => (column ? (row.values?.[column - 1] ?? type.zero) : row.class);
  const sorted = rows.toSorted(
    (a, b) => compareCells(type, valueOf(a), valueOf(b)) * (descending ? -1 : 1),
  );
  return { column, descending, places: new Map(sorted.map((row, place) => [row.class, place])) };
}

export function useSorting({ columns, rows: unsorted }: Grid) {
  const [sorting, setSorting] = useState(() => sort({ columns, rows: unsorted }, 0, false));
  const rows = useMemo(() => {
    const place = (row: GridRow) => sorting.places.get(row.class) ?? sorting.places.size;
    return unsorted.toSorted((a, b) => place(a) - place(b));
  }, [unsorted, sorting]);
  const sortBy = (column: number) =>
    setSorting(sort({ columns, rows }, column, sorting.column === column && !sorting.descending));
  return { rows, sorting, sortBy };
}
