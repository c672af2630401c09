// The outliner's rows. The server has the tree, and the page asks for the part that is in sight.
import { useEffect, useEffectEvent, useState } from 'react';
import { call } from '../server/connection';
import type { Result, RowFilter } from '../server/methods';
import { useQuery } from '../server/queries';
import type { Address } from '../server/types';
import { changeTab, useWhere, type Tab } from '../state/workspace';

const PAGE_ROWS = 100;
const MOST_ROWS_A_REQUEST = 1000;

async function addressesBetween(filter: RowFilter, one: number, other: number) {
  const addresses: Address[] = [];
  const end = Math.max(one, other) + 1;
  for (let first = Math.min(one, other); first < end; first += MOST_ROWS_A_REQUEST) {
    const count = Math.min(MOST_ROWS_A_REQUEST, end - first);
    const { rows } = await call('outline.rows', { ...filter, first, count });
    addresses.push(...rows.map(({ address }) => address));
  }
  return one < other ? addresses : addresses.reverse();
}

export function useOutline(tab: Tab, search: string) {
  const filter = { ...useWhere(tab.file), expanded: tab.expanded, search };
  const [page, setPage] = useState(0);
  const first = Math.max(0, page - 1) * PAGE_ROWS;
  const { data, asked, error } = useQuery('outline.rows', {
    ...filter,
    first,
    count: 3 * PAGE_ROWS,
  });

  // Whichever panel selected it, the object's row is opened up and scrolled to.
  const selected = tab.selection.at(-1);
  const [reveal, setReveal] = useState<{ index: number }>();
  const locate = (address?: Address) =>
    call('outline.rows', { ...filter, count: 1, reveal: address });
  const showRow = useEffectEvent(({ index, ancestors = [] }: Result<'outline.rows'>) => {
    const closed = ancestors.filter((ancestor) => !tab.expanded.includes(ancestor));
    if (closed.length) changeTab(tab.file, { expanded: [...tab.expanded, ...closed] });
    if (index !== undefined) setReveal({ index });
  });
  const locateSelected = useEffectEvent(() => locate(selected));
  useEffect(() => {
    // An object that is gone has no row.
    if (selected) locateSelected().then(showRow, () => undefined);
  }, [selected, search]);

  /** With `extend`, everything from the first selected row to this one. */
  async function selectRow(index: number, extend: boolean) {
    const from = extend ? (await locate(tab.selection[0])).index : index;
    const selection = await addressesBetween(filter, from ?? index, index);
    if (selection.length) changeTab(tab.file, { selection });
  }

  const offset = asked?.first ?? 0;
  return {
    error,
    reveal,
    selectRow,
    total: data?.total ?? 0,
    rowAt: (index: number) => data?.rows[index - offset],
    /** Until they arrive, the nearest that are here stand in, so that a fast scroll shows no gap. */
    rowsBetween(from: number, end: number) {
      const rows = data?.rows ?? [];
      const start = Math.max(0, Math.min(from - offset, rows.length - (end - from)));
      return rows
        .slice(start, start + end - from)
        .map((row, n) => ({ row, index: offset + start + n }));
    },
    async indexOfSelected() {
      const loaded = data?.rows.findIndex(({ address }) => address === selected) ?? -1;
      return loaded >= 0 ? offset + loaded : ((await locate(selected)).index ?? -1);
    },
    showFrom: (index: number) => setPage(Math.floor(index / PAGE_ROWS)),
  };
}
