// The browser's modal dialog, which keeps the focus inside it and gives it back afterwards.
import { useLayoutEffect, useRef, type MouseEvent, type ReactNode } from 'react';

export interface Point {
  x: number;
  y: number;
}

export const atPointer = (event: { clientX: number; clientY: number }): Point => ({
  x: event.clientX,
  y: event.clientY,
});

export function below(event: MouseEvent): Point {
  const { left, bottom } = event.currentTarget.getBoundingClientRect();
  return { x: left, y: bottom + 2 };
}

interface Props {
  label: string;
  /** With a place it is a pop-up, which a click outside closes. Without, it is in the middle. */
  at?: Point;
  onClose: () => void;
  children: ReactNode;
}

export function Modal({ label, at, onClose, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    if (!dialog) return;
    dialog.showModal();
    if (at) {
      const fit = (start: number, room: number) => `${Math.max(0, Math.min(start, room - 6))}px`;
      dialog.style.left = fit(at.x, innerWidth - dialog.offsetWidth);
      dialog.style.top = fit(at.y, innerHeight - dialog.offsetHeight);
    }
    return () => dialog.close();
  }, [at]);
  return (
    <dialog
      ref={ref}
      aria-label={label}
      className={at ? 'popup' : 'dialog'}
      onCancel={onClose}
      onContextMenu={(event) => event.preventDefault()}
      onPointerDown={(event) => {
        if (at && event.target === event.currentTarget) onClose();
      }}
    >
      {children}
    </dialog>
  );
}
