// Copying and pasting while an element has the focus. A browser sends those events to the document
// while no text is selected.
import { useEffect, useEffectEvent, type RefObject } from 'react';

export function useClipboard(
  ref: RefObject<HTMLElement | null>,
  copy: () => string,
  paste: (text: string) => unknown,
) {
  const onClipboard = useEffectEvent((event: ClipboardEvent) => {
    if (document.activeElement !== ref.current) return;
    event.preventDefault();
    if (event.type === 'paste') paste(event.clipboardData?.getData('text/plain') ?? '');
    else event.clipboardData?.setData('text/plain', copy());
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ['copy', 'paste'] as const) {
      document.addEventListener(type, (event) => onClipboard(event), { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
}
