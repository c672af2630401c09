// What this browser tab has open and selected. It outlasts a reload.
import { useMemo } from 'react';
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { Address, File, Problem, Where } from '../server/types';
import { useSession } from './session';

/** The tab of a running world that no file stands for, as when a game serves the editor. */
export const GAME_TAB = '';

export interface Tab {
  file: File;
  view: 'viewport' | 'properties' | 'graph' | 'declarations' | 'grid' | 'text';
  graph: string;
  /** The last one is what the details show. */
  selection: Address[];
  expanded: Address[];
}

interface Workspace {
  tabs: Tab[];
  active: File | null;
  lastScene: File | null;
  /** Whether the open file has the whole window. */
  maximised: boolean;
  console: 'Problems' | 'Output' | 'Init states' | 'Systems' | 'Network';
}

export const useWorkspace = create<Workspace>()(
  persist(
    (): Workspace => ({
      tabs: [],
      active: null,
      lastScene: null,
      maximised: false,
      console: 'Problems',
    }),
    {
      name: `troupe${location.search}`,
      storage: createJSONStorage(() => sessionStorage),
    },
  ),
);

/** Asks the graph or the text that is shown to bring something into sight, once. */
export const useSpotlight = create<{ node?: string; line?: number }>(() => ({}));

const findActive = ({ tabs, active }: Workspace) => tabs.find(({ file }) => file === active);
export const activeTab = () => findActive(useWorkspace.getState());
export const useActiveTab = () => useWorkspace(findActive);

export function changeTab(file: File, change: Partial<Tab>) {
  useWorkspace.setState(({ tabs }) => ({
    tabs: tabs.map((tab) => (tab.file === file ? { ...tab, ...change } : tab)),
  }));
}

export function openFile(file: File, change: Partial<Tab> = {}) {
  const selection = file.endsWith('.prefab') ? ['.'] : [];
  const fresh: Tab = { file, view: 'viewport', graph: '', selection, expanded: [] };
  useWorkspace.setState(({ tabs, lastScene }) => ({
    tabs: tabs.some((tab) => tab.file === file) ? tabs : [...tabs, fresh],
    active: file,
    lastScene: file.endsWith('.scene') ? file : lastScene,
  }));
  changeTab(file, change);
  useSpotlight.setState({}, true);
}

export function closeTabs(closes: (file: File) => boolean) {
  useWorkspace.setState(({ tabs, active }) => {
    const kept = tabs.filter(({ file }) => !closes(file));
    const stays = active !== null && !closes(active);
    return { tabs: kept, active: stays ? active : (kept.at(-1)?.file ?? null) };
  });
}

/** For a file that has moved on disk. */
export function moveTab(from: File, to: File) {
  if (!tabOf(from) || tabOf(to)) return;
  const moved = <T>(file: T) => (file === from ? to : file);
  useWorkspace.setState(({ tabs, active, lastScene }) => ({
    tabs: tabs.map((tab) => ({ ...tab, file: moved(tab.file) })),
    active: moved(active),
    lastScene: moved(lastScene),
  }));
}

export function toggled<T>(items: T[], item: T) {
  return items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
}

export const tabOf = (file: File) => useWorkspace.getState().tabs.find((tab) => tab.file === file);

export function expand(file: File, addresses: Address[]) {
  const before = tabOf(file)?.expanded ?? [];
  const expanded = [...new Set([...before, ...addresses])];
  if (expanded.length > before.length) changeTab(file, { expanded });
}

export function toggleExpanded({ file, expanded }: Tab, address: Address) {
  changeTab(file, { expanded: toggled(expanded, address) });
}

export function select(tab: Tab, address: Address, toggle = false) {
  changeTab(tab.file, { selection: toggle ? toggled(tab.selection, address) : [address] });
}

export function goTo({ file, address, graph = '', node, line }: Partial<Problem>) {
  if (file === undefined) return;
  if (node) openFile(file, { view: 'graph', graph });
  else if (address) openFile(file, { view: 'viewport', selection: [address] });
  else openFile(file, { view: 'text' });
  if (node ?? !address) useSpotlight.setState(node ? { node } : { line });
}

/** While a file is playing, its tab shows the running world. */
export function useWhere(file: File): Where {
  const live = useSession(({ play }) => play.state !== 'stopped' && play.file === file);
  return useMemo(() => (live || file === GAME_TAB ? { live: true } : { file }), [live, file]);
}
