// The stack of menus, pickers and dialogs above the page. Each is shown by a call that waits for
// its answer, so that an action reads from top to bottom.
import { Fragment, type ReactNode } from 'react';
import { create } from 'zustand';

const useOverlays = create<{ key: number; content: ReactNode }[]>(() => []);
let nextKey = 0;

/** Gives what `render` passes to `close`, which is nothing if the user backs out. */
export function showOverlay<T>(render: (close: (answer?: T) => void) => ReactNode) {
  return new Promise<T | undefined>((resolve) => {
    const key = nextKey++;
    const content = render((answer) => {
      useOverlays.setState((all) => all.filter((overlay) => overlay.key !== key), true);
      resolve(answer);
    });
    useOverlays.setState((all) => [...all, { key, content }], true);
  });
}

export const hasOverlay = () => useOverlays.getState().length > 0;

export function Overlays() {
  return useOverlays().map(({ key, content }) => <Fragment key={key}>{content}</Fragment>);
}
