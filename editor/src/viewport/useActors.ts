// The actors that the viewport draws: the file's first few thousand, and the selected ones.
import { useMemo } from 'react';
import { useQuery } from '../server/queries';
import type { Address, Where } from '../server/types';

const fileOf = (where: Where) => ('file' in where ? where.file : null);

/** The selected are asked for apart, so that a click does not bring all the others again. */
export function useActors(where: Where, selection: Address[]) {
  const isAbout = (asked?: Where) => asked !== undefined && fileOf(asked) === fileOf(where);
  const answer = useQuery('view.actors', where);
  const { data: first, error } = isAbout(answer.asked) ? answer : {};
  const drawn = useMemo(() => new Set(first?.actors.map(({ address }) => address)), [first]);
  const isCut = first !== undefined && first.total > first.actors.length;
  const include = isCut ? selection.filter((address) => !drawn.has(address)) : [];
  const further = useQuery('view.actors', include.length ? { ...where, count: 0, include } : null);
  const rest = isAbout(further.asked) ? further.data : undefined;
  const actors = useMemo(
    () => first?.actors.concat(rest?.actors.filter(({ address }) => !drawn.has(address)) ?? []),
    [first, rest, drawn],
  );
  return { actors, error, hidden: (first?.total ?? 0) - (actors?.length ?? 0) };
}
