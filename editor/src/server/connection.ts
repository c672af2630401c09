// JSON-RPC: each request is a POST, and notifications come as server-sent events.
import type { Method, Notification, Params, Result } from './methods';
import type { File, Problem } from './types';

export const CHANGED_ON_DISK = 2;
export const REACHES_OTHERS = 3;
const NOT_CONNECTED = -1;
const NOT_SENT = 0;
const GREATEST_REQUEST_BYTES = 4 << 20;
// A browser lets a request outlive its page only while it is small.
const GREATEST_LASTING_BYTES = 16 << 10;
const FORBIDDEN = 403;
export const RETRY_MS = 1500;
const ADDRESS = `/rpc${location.search}`;

/** A refusal's problem, the files that changed on disk, or those that a discard would reach. */
type ErrorData = Partial<
  Problem & { cell: number } & Record<'files' | 'missing' | 'revert' | 'discard', File[]>
>;

export class RequestError extends Error {
  constructor(
    message: string,
    readonly code: number,
    readonly data: ErrorData = {},
  ) {
    super(message);
  }
}

export const isOutOfReach = (error: unknown) =>
  error instanceof RequestError && error.code === NOT_CONNECTED;

interface Response {
  result?: unknown;
  error?: { code: number; message: string; data?: ErrorData };
}

const TYPED_EDITS: Method[] = ['object.set', 'object.rename', 'graph.set', 'graph.comment'];

/** Whether it gives a file a value that was typed or picked. Sending such an edit twice is harmless. */
export const isTypedEdit = (method: Method, params: object) =>
  TYPED_EDITS.includes(method) &&
  'file' in params &&
  !('change' in params) &&
  (method !== 'graph.comment' || 'id' in params);

async function post<M extends Method>(method: M, params: Params<M>) {
  const body = new TextEncoder().encode(JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }));
  if (body.length > GREATEST_REQUEST_BYTES) {
    throw new RequestError('That is more than the 4 MiB that one edit may hold.', NOT_SENT);
  }
  const keepalive = isTypedEdit(method, params) && body.length <= GREATEST_LASTING_BYTES;
  const reply = await fetch(ADDRESS, { method: 'POST', body, keepalive }).catch(() => undefined);
  // A new run on the same port refuses this page's token.
  if (!reply || reply.status === FORBIDDEN) {
    throw new RequestError('The editor’s server is gone.', NOT_CONNECTED);
  }
  if (!reply.ok) throw new RequestError(await reply.text(), NOT_SENT);
  const { result, error } = (await reply.json()) as Response;
  if (error) throw new RequestError(error.message, error.code, error.data);
  return result as Result<M>;
}

// Requests that travel side by side can overtake one another, as a save could the edit before it.
let lastCall: Promise<unknown> = Promise.resolve();

/** For a request that changes nothing. It follows each earlier `call`, and holds up none. */
export const query = <M extends Method>(method: M, params: Params<M>) =>
  lastCall.then(() => post(method, params));

/** These are answered in the order in which they were made. */
export function call<M extends Method>(method: M, params: Params<M>) {
  const result = query(method, params);
  lastCall = result.catch(() => undefined);
  return result;
}

interface Listener {
  onOpen: () => void;
  onClose: () => void;
  onNotification: (notification: Notification) => void;
}

/** Connects with the token in the page's address, and again whenever the connection ends. */
export function connect(listener: Listener) {
  const events = new EventSource(ADDRESS);
  events.onopen = listener.onOpen;
  events.onmessage = ({ data }: MessageEvent<string>) =>
    listener.onNotification(JSON.parse(data) as Notification);
  // Left to itself, it would give up once the server has refused it.
  events.onerror = () => {
    events.close();
    listener.onClose();
    setTimeout(() => connect(listener), RETRY_MS);
  };
}

/** The bytes of one of the project's models or images. */
export async function download(path: File) {
  const reply = await fetch(`/file${location.search}&path=${encodeURIComponent(path)}`);
  if (!reply.ok) throw new RequestError(`${path} ${await reply.text()}`, NOT_SENT);
  return reply.arrayBuffer();
}
