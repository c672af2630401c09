// Keeps a stage in step with the server, which sends only what has changed.
import { useEffect, useState } from 'react';
import { query } from '../server/connection';
import { latestOnly } from '../server/latest';
import { useQuery, watch } from '../server/queries';
import type { Where } from '../server/types';
import type { Tab } from '../state/workspace';
import { messageOf } from '../ui/toasts';
import type { Stage } from './Stage';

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
    void ask();
    const unwatch = watch({ live: 'live' in where, ask });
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
