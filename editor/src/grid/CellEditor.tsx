// The field in which one cell is typed. Shift+Enter types a line break.
import { useRef } from 'react';
import { keysOf } from '../ui/shortcuts';

interface Props {
  start: string;
  /** There is no text after Escape, and no key if the focus went elsewhere. */
  onDone: (text: string | undefined, key?: string) => void;
}

export function CellEditor({ start, onDone }: Props) {
  const isDone = useRef(false);

  function finish(text: string, key?: string) {
    if (isDone.current) return;
    isDone.current = true;
    onDone(key === 'Escape' ? undefined : text, key);
  }

  return (
    <textarea
      autoFocus
      aria-label="Cell"
      className="field"
      spellCheck={false}
      defaultValue={start}
      onFocus={({ target }) => target.setSelectionRange(start.length, start.length)}
      onBlur={({ target }) => finish(target.value)}
      onKeyDown={(event) => {
        const keys = keysOf(event);
        if (event.nativeEvent.isComposing || !['Enter', 'Tab', 'Escape'].includes(keys)) return;
        event.preventDefault();
        event.stopPropagation();
        finish(event.currentTarget.value, keys);
      }}
    />
  );
}
