// JSON-RPC over the server's WebSocket.
import type { Method, Notification, Params, Result } from './methods';

export const CHANGED_ON_DISK = 2;
const NOT_SENT = 0;
const GREATEST_REQUEST_BYTES = 4 << 20;
const RETRY_MS = 1500;

export class RequestError extends Error {
  constructor(
    message: string,
    readonly code: number,
    readonly files: string[] = [],
  ) {
    super(message);
  }
}

interface Response {
  id: number;
  result?: unknown;
  error?: { code: number; message: string; data?: { files?: string[] } };
}

let socket: WebSocket | undefined;
let nextId = 1;
const waiting = new Map<number, PromiseWithResolvers<unknown>>();
const notConnected = () => new RequestError('The editor is not connected.', NOT_SENT);

export async function call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
  if (socket?.readyState !== WebSocket.OPEN) throw notConnected();
  const id = nextId++;
  const request = JSON.stringify({ jsonrpc: '2.0', id, method, params });
  // The server would answer by hanging up.
  if (new Blob([request]).size > GREATEST_REQUEST_BYTES) {
    throw new RequestError('That is more than the 4 MiB that one edit may hold.', NOT_SENT);
  }
  const response = Promise.withResolvers<unknown>();
  waiting.set(id, response);
  socket.send(request);
  return (await response.promise) as Result<M>;
}

function settle({ id, result, error }: Response) {
  const response = waiting.get(id);
  waiting.delete(id);
  if (error) response?.reject(new RequestError(error.message, error.code, error.data?.files));
  else response?.resolve(result);
}

interface Listener {
  onOpen: () => void;
  onClose: () => void;
  onNotification: (notification: Notification) => void;
}

/** Connects with the token in the page's address, and again whenever the connection ends. */
export function connect(listener: Listener) {
  socket = new WebSocket(`ws://${location.host}/rpc${location.search}`);
  socket.onopen = listener.onOpen;
  socket.onmessage = (event: MessageEvent<string>) => {
    const message = JSON.parse(event.data) as Response | Notification;
    if ('method' in message) listener.onNotification(message);
    else settle(message);
  };
  socket.onclose = () => {
    for (const response of waiting.values()) response.reject(notConnected());
    waiting.clear();
    listener.onClose();
    setTimeout(() => connect(listener), RETRY_MS);
  };
}
