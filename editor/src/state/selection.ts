// Keeps the selection to objects that exist.
import { useEffect } from 'react';
import { useQuery } from '../server/queries';
import { changeTab, tabOf, useWhere, type Tab } from './workspace';

/** An undo, a change on disk or the game itself may take a selected object away. */
export function useExistingSelection(tab: Tab | undefined) {
  const { file = '', selection = [] } = tab ?? {};
  const where = useWhere(file);
  // One object that the game has destroyed is in no edit's way, and may be back after Stop.
  const isChecked = selection.length > ('live' in where ? 1 : 0);
  const { data, asked } = useQuery(
    'object.missing',
    isChecked ? { ...where, addresses: selection } : null,
  );
  const isAboutTab = asked && ('file' in asked ? asked.file === file : 'live' in where);
  useEffect(() => {
    if (!isAboutTab || !data?.addresses.length) return;
    const gone = new Set(data.addresses);
    const now = tabOf(file)?.selection;
    // A selection that was made since may hold an object that has come back.
    if (JSON.stringify(now) !== JSON.stringify(asked.addresses)) return;
    changeTab(file, { selection: now?.filter((address) => !gone.has(address)) });
  }, [file, isAboutTab, data, asked]);
}
