// Short messages in a corner, chiefly why the server refused an edit.
import { CircleAlert, X } from 'lucide-react';
import { create } from 'zustand';
import { IconButton } from './controls';

const SHOWN_FOR_MS = 8000;
const useToasts = create<string[]>(() => []);

function dismiss(text: string) {
  useToasts.setState((all) => all.filter((other) => other !== text), true);
}

export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : String(error);

export function toast(text: string) {
  if (useToasts.getState().includes(text)) return;
  useToasts.setState((all) => [...all, text], true);
  setTimeout(() => dismiss(text), SHOWN_FOR_MS);
}

export function Toasts() {
  return (
    <div className="toasts">
      {useToasts().map((text) => (
        <div role="alert" key={text}>
          <CircleAlert className="error" />
          <span>{text}</span>
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(text)} />
        </div>
      ))}
    </div>
  );
}
