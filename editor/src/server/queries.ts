// What the page shows is a set of questions, which are asked again whenever the answers may differ.
import { useEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import { takeNotes } from '../state/notes';
import { messageOf } from '../ui/toasts';
import { query } from './connection';
import { latestOnly } from './latest';
import type { Method, Params, Result } from './methods';
import { callOrHold } from './outbox';
import type { Project } from './types';
import { keepUnchanged } from './unchanged';

interface Query {
  live: boolean;
  ask: () => Promise<unknown>;
}

const queries = new Set<Query>();
const isLive = (method: Method, params: object) => 'live' in params || method.startsWith('play.');

export function watch(question: Query) {
  queries.add(question);
  return () => void queries.delete(question);
}

export function refresh(which: 'all' | 'live') {
  const stale = [...queries].filter(({ live }) => live || which === 'all');
  return Promise.allSettled(stale.map(({ ask }) => ask()));
}

let known: Project | undefined;

/** The list of files, which may be long, comes only when it has changed. */
export async function getProject() {
  const before = known;
  const { files, settings, ...answer } = await query('project.get', { listing: before?.listing });
  return (known = { ...answer, files: files?.concat(settings ?? []) ?? before?.files ?? [] });
}

let shown: { revision: number; done: Promise<unknown> } | undefined;

export function showRevision(revision: number) {
  if (shown?.revision !== revision) shown = { revision, done: refresh('all') };
  return shown.done;
}

/** Like `call`, but ends only once the page shows the edit's outcome. */
export async function edit<M extends Method>(method: M, params: Params<M>) {
  const result = await callOrHold(method, params);
  if (isLive(method, params)) await refresh('all');
  else await showRevision((await getProject()).revision);
  takeNotes(method, result, known?.undo ?? undefined);
  return result;
}

/** Edits that share a gesture are undone together. */
export const newGesture = () => crypto.randomUUID();

interface Answer<M extends Method> {
  /** What `data` or `error` answers: while another question is on its way, the one before. */
  asked?: Params<M>;
  data?: Result<M>;
  error?: string;
}

export function useQuery<M extends Method>(method: M, params: Params<M> | null): Answer<M> {
  const [answer, setAnswer] = useState<Answer<M>>({});
  const [run] = useState(latestOnly);
  const key = params && JSON.stringify(params);
  useEffect(() => {
    if (!key) return;
    const asked = JSON.parse(key) as Params<M>;
    // At once, so that what follows an edit finds its outcome on the page.
    const show = ({ data, error }: Answer<M>) =>
      flushSync(() => setAnswer((old) => ({ asked, error, data: keepUnchanged(old.data, data) })));
    const ask = () =>
      run(() =>
        query(method, asked).then(
          (data) => show({ data }),
          (error: unknown) => show({ error: messageOf(error) }),
        ),
      );
    void ask();
    return watch({ live: isLive(method, asked), ask });
  }, [method, key, run]);
  return key ? answer : {};
}
