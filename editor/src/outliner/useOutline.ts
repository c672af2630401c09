// The outliner's rows. The server has the tree, and the page asks for the part that is in sight.
import { useEffect, useEffectEvent, useState } from 'react';
import { query } from '../server/connection';
import type { RowFilter } from '../server/methods';
import { useQuery } from '../server/queries';
import type { Address } from '../server/types';
import { changeTab, expand, tabOf, useWhere, type Tab } from '../state/workspace';

const PAGE_ROWS = 100;

/** An object that is gone has no row. */
const locate = (
  filter: RowFilter,
  address?: Address,
): Promise<{ index?: number; ancestors?: Address[] }> =>
  query('outline.rows', { ...filter, count: 1, reveal: address }).catch(() => ({}));

/** The row of an object, or of the closed one that hides it. */
async function fetchIndex(filter: RowFilter, address?: Address) {
  const { index, ancestors = [] } = await locate(filter, address);
  const open = new Set(['.', ...filter.expanded]);
  const closed = filter.search ? undefined : ancestors.findLast((one) => !open.has(one));
  return closed ? (await locate(filter, closed)).index : index;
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
  const locateSelected = useEffectEvent(() => locate(filter, selected));
  useEffect(() => {
    if (!selected) return;
    let wanted = true;
    void locateSelected().then(({ index, ancestors = [] }) => {
      if (!wanted) return;
      expand(tab.file, ancestors);
      if (index !== undefined) setReveal({ index });
    });
    return () => {
      wanted = false;
    };
  }, [tab.file, selected, search]);

  // Rows that are here are selected without waiting, so that the next key acts on them.
  const rows = data?.rows ?? [];
  const offset = asked?.first ?? 0;
  const total = data?.total ?? 0;
  function indexHere(wanted?: Address) {
    const found = rows.findIndex(({ address }) => address === wanted);
    return found < 0 ? undefined : offset + found;
  }

  /** With `extend`, everything from the first selected row to this one. */
  async function selectRow(index: number, extend: boolean) {
    const [anchor] = tab.selection;
    const from = extend
      ? (indexHere(anchor) ?? (await fetchIndex(filter, anchor)) ?? index)
      : index;
    const [first, end] = [Math.min(from, index), Math.max(from, index) + 1];
    const areHere = first >= offset && end <= offset + rows.length;
    const selection = areHere
      ? rows.slice(first - offset, end - offset).map(({ address }) => address)
      : (await query('outline.addresses', { ...filter, first, count: end - first })).addresses;
    if (from > index) selection.reverse();
    // A later choice wins. Objects that left the selection because they are gone are no choice.
    const before = new Set(tab.selection);
    const isOvertaken = tabOf(tab.file)?.selection.some((address) => !before.has(address));
    if (selection.length && !isOvertaken) changeTab(tab.file, { selection });
  }

  return {
    error,
    reveal,
    selectRow,
    total,
    selectedRow: rows.find(({ address }) => address === selected),
    /** All that are listed, but for the root and for those that only lead to a search's matches. */
    async selectAll() {
      const selection =
        total <= rows.length
          ? rows
              .filter(({ parent, matches }) => parent !== null && matches)
              .map(({ address }) => address)
          : (await query('outline.addresses', filter)).addresses;
      changeTab(tab.file, { selection });
    },
    async moveSelection(step: number, extend: boolean) {
      const index = indexHere(selected) ?? (await fetchIndex(filter, selected)) ?? -1;
      await selectRow(Math.max(0, Math.min(index + step, total - 1)), extend);
    },
    /** Until they arrive, the nearest that are here stand in, so that a fast scroll shows no gap. */
    rowsBetween(from: number, end: number) {
      const start = Math.max(0, Math.min(from - offset, rows.length - (end - from)));
      return rows
        .slice(start, start + end - from)
        .map((row, n) => ({ row, index: offset + start + n }));
    },
    showFrom: (index: number) => setPage(Math.floor(index / PAGE_ROWS)),
  };
}
