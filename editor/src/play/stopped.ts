// The object that a breakpoint stopped, which the details show beside its graph.
import { useMemo } from 'react';
import { create } from 'zustand';
import type { Address, PlayState, StackEntry } from '../server/types';
import { useSession } from '../state/session';
import { activeTab, GAME_TAB, goTo, type Tab } from '../state/workspace';

/** `selection` is that of the graph's tab at the time. Selecting anything replaces it. */
const useStopped = create<{ address?: Address; selection?: Address[] }>(() => ({}));

/** Shows one call of the stack: its node, and its object. */
export function showCall({ file, graph, node, address }: StackEntry) {
  goTo({ file, graph, node });
  useStopped.setState({ address: address ?? undefined, selection: activeTab()?.selection });
}

export function followBreakpoints(play: PlayState, before: PlayState) {
  if (play.state === 'stopped') useStopped.setState({}, true);
  if (play.breakpoint && JSON.stringify(play) !== JSON.stringify(before)) showCall(play.breakpoint);
}

/** The object stays after the game goes on, so that the same fields never turn into defaults. */
export function useInspectedTab(tab: Tab | undefined) {
  const { address, selection } = useStopped();
  const file = useSession(({ play }) => play.file ?? GAME_TAB);
  return useMemo(
    () =>
      address !== undefined && tab?.view === 'graph' && tab.selection === selection
        ? { ...tab, file, selection: [address] }
        : tab,
    [tab, address, selection, file],
  );
}
