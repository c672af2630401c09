// Keeps a stage in step with the server, which sends only what has changed.
import { useEffect, useState } from 'react';
import { query } from '../server/connection';
import { latestOnly } from '../server/latest';
import { useQuery, watch } from '../server/queries';
import type { Where } from '../server/types';
import { useSession } from '../state/session';
import type { Tab } from '../state/workspace';
import { messageOf } from '../ui/toasts';
import type { Stage } from './Stage';

/** Of the time, so that watching a large game leaves it most of its own. */
const POLLING_SHARE = 1 / 3;

/** Gives why there is nothing to show, if that is so. */
export function useActors(stage: Stage | undefined, { file, selection }: Tab, where: Where) {
  const [error, setError] = useState<string>();
  useEffect(() => {
    if (!stage) return;
    const state = { since: 0, isCurrent: true };
    const inTurn = latestOnly();
    async function follow() {
      const answer = await query('view.changes', { ...where, since: state.since }).catch(messageOf);
      if (!state.isCurrent) return;
      const changes = typeof answer === 'string' ? undefined : answer;
      state.since = changes?.version ?? 0;
      stage?.show(file, where, changes);
      setError(typeof answer === 'string' ? answer : undefined);
    }
    const ask = () => inTurn(follow);
    const isPolling = () => 'live' in where && useSession.getState().play.state === 'playing';
    // A game reports ten times a second, which is too seldom to play by.
    async function poll() {
      for (let pause = 0; state.isCurrent;) {
        await new Promise((due) => setTimeout(() => requestAnimationFrame(due), pause));
        const start = performance.now();
        if (isPolling()) await ask();
        pause = (performance.now() - start) * (1 / POLLING_SHARE - 1);
      }
    }
    void ask();
    if ('live' in where) void poll();
    const unwatch = watch({ live: 'live' in where, ask: async () => isPolling() || ask() });
    return () => {
      state.isCurrent = false;
      unwatch();
    };
  }, [stage, file, where]);

  // A selected component lights its actor, which alone has a place.
  const last = selection.at(-1);
  const isComponent = last !== undefined && stage?.isActor(last) === false;
  const { data, asked } = useQuery(
    'outline.rows',
    isComponent ? { ...where, reveal: last, count: 0, expanded: [], search: '' } : null,
  );
  const holder =
    asked?.reveal === last && isComponent && data?.index !== undefined
      ? data.ancestors?.[0]
      : undefined;
  useEffect(() => stage?.select(selection, holder), [stage, selection, holder]);
  return error;
}
