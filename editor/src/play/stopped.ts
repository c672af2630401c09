// The object that a breakpoint stopped, which the details show beside its graph.
import { useMemo } from 'react';
import { create } from 'zustand';
import type { Address, PlayState } from '../server/types';
import { useSession } from '../state/session';
import { activeTab, GAME_TAB, goTo, type Tab } from '../state/workspace';

/** `selection` is that of the graph's tab at the time. Selecting anything replaces it. */
const useStopped = create<{ address?: Address; selection?: Address[] }>(() => ({}));

export function followBreakpoints(play: PlayState, before: PlayState) {
  if (play.state === 'stopped') useStopped.setState({}, true);
  if (!play.breakpoint || JSON.stringify(play) === JSON.stringify(before)) return;
  goTo(play.breakpoint);
  useStopped.setState({ address: play.breakpoint.address, selection: activeTab()?.selection });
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
