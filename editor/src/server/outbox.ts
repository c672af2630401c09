// What was typed while the server was out of reach. It waits here, and its field goes on showing it.
import { create } from 'zustand';
import { call, isOutOfReach, isTypedEdit, RETRY_MS } from './connection';
import type { Method, Params } from './methods';

export interface HeldEdit {
  method: Method;
  params: Params<Method>;
}

export const useOutbox = create<HeldEdit[]>(() => []);

let lastHeld: Promise<unknown> = Promise.resolve();

function hold<M extends Method>(method: M, params: Params<M>) {
  async function deliver() {
    for (;;) {
      try {
        return await call(method, params);
      } catch (error) {
        if (!isOutOfReach(error)) throw error;
        await new Promise((wake) => setTimeout(wake, RETRY_MS));
      }
    }
  }
  useOutbox.setState((held) => [...held, { method, params }], true);
  const result = lastHeld
    .then(deliver)
    .finally(() => useOutbox.setState((held) => held.slice(1), true));
  lastHeld = result.catch(() => undefined);
  return result;
}

/** Like `call`, but a typed edit that cannot be delivered is tried again, in its turn, until it is. */
export async function callOrHold<M extends Method>(method: M, params: Params<M>) {
  const mayWait = isTypedEdit(method, params);
  try {
    if (!mayWait || !useOutbox.getState().length) return await call(method, params);
  } catch (error) {
    if (!mayWait || !isOutOfReach(error)) throw error;
  }
  return hold(method, params);
}
