// Inputs that hold a draft while one types, and hand it over on Enter or on leaving.
import { ChevronDown } from 'lucide-react';
import {
  useEffect,
  useEffectEvent,
  useRef,
  useState,
  type ComponentProps,
  type PointerEvent,
} from 'react';
import { create } from 'zustand';
import { classes } from './controls';
import { below, type Point } from './Modal';

/** How many fields hold text that the server does not have yet. */
export const useDraftCount = create<number>(() => 0);

/** Leaving a field hands over what was typed in it. */
export function commitTyping() {
  const focused = document.activeElement as HTMLElement | null;
  focused?.blur();
  focused?.focus();
}

interface TextProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  label: string;
  value: string;
  onCommit: (text: string) => unknown;
  /** Called on leaving, with or without a change. */
  onDone?: () => void;
  /** For text that may hold line breaks, which Shift+Enter types. */
  multiline?: boolean;
  /** The selected objects differ here, so `value` is not shown. */
  mixed?: boolean;
}

export function TextField(props: TextProps) {
  const { label, value, onCommit, onDone, multiline, mixed, ...rest } = props;
  const [draft, setDraft] = useState<string>();
  const isUnsent = useRef(false);
  const lastKey = useRef<'Enter' | 'Escape'>(null);
  const shown = mixed ? '' : value;
  const text = draft ?? shown;

  const isDirty = text !== shown;
  useEffect(() => {
    if (!isDirty) return;
    useDraftCount.setState((count) => count + 1, true);
    return () => useDraftCount.setState((count) => count - 1, true);
  }, [isDirty]);

  /** Enter hands over even the value that was shown, which makes it an override. */
  async function leave() {
    const sends = isUnsent.current && (lastKey.current ? lastKey.current === 'Enter' : isDirty);
    isUnsent.current = false;
    lastKey.current = null;
    onDone?.();
    try {
      if (sends) await onCommit(text);
    } finally {
      setDraft((latest) => (latest === draft ? undefined : latest));
    }
  }

  // A field that is scrolled away or replaced never hears that it lost the focus.
  const onRemoved = useEffectEvent(() => {
    if (isUnsent.current) void leave();
  });
  useEffect(() => () => onRemoved(), []);

  const Tag = (multiline ? 'textarea' : 'input') as 'input';
  return (
    <Tag
      {...rest}
      aria-label={label}
      className={classes('field nodrag', rest.className)}
      spellCheck={false}
      value={text}
      placeholder={mixed ? 'Mixed' : rest.placeholder}
      data-clean={draft === undefined}
      onChange={(event) => {
        isUnsent.current = true;
        setDraft(event.target.value);
      }}
      onFocus={(event) => event.target.select()}
      onBlur={() => void leave()}
      onKeyDown={(event) => {
        if (event.nativeEvent.isComposing) return;
        if (event.key === 'Escape' || (event.key === 'Enter' && !event.shiftKey)) {
          event.preventDefault();
          lastKey.current = event.key;
          // The panel takes the focus, so that its shortcuts go on working.
          event.currentTarget.parentElement?.closest<HTMLElement>('[tabindex]')?.focus();
          event.currentTarget.blur();
        }
      }}
    />
  );
}

interface NumberProps {
  label: string;
  value: string;
  /** How much one pixel of dragging its grip changes it. */
  step: number;
  axis?: string;
  mixed?: boolean;
  /** With `isShift`, the text is how far each of the mixed values is to move. */
  onCommit: (text: string, isShift?: boolean) => unknown;
}

const signed = (text: string) => (text.startsWith('-') ? text : `+${text}`);

/** What is typed goes to the server as it is, which reads it or says what is wrong with it. */
export function NumberField({ label, value, step, axis, mixed, onCommit }: NumberProps) {
  const [drag, setDrag] = useState<{ from: number; text: string }>();
  const start = mixed ? '0' : value;
  function move({ clientX }: PointerEvent) {
    if (!drag || clientX === drag.from) return;
    const next = (Number(start) || 0) + (clientX - drag.from) * step;
    // No more digits than a pixel can tell.
    const digits = Math.max(0, Math.ceil(-Math.log10(step)));
    setDrag({ from: drag.from, text: String(Number(next.toFixed(digits))) });
  }
  return (
    <span className="number nodrag">
      <span
        className={classes('grip', axis)}
        title="Drag to change"
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          setDrag({ from: event.clientX, text: start });
        }}
        onPointerMove={move}
        onLostPointerCapture={() => {
          if (drag && drag.text !== start) onCommit(drag.text, mixed);
          setDrag(undefined);
        }}
      >
        {axis}
      </span>
      <TextField
        label={label}
        title={mixed ? undefined : value}
        mixed={mixed && !drag}
        value={drag ? (mixed ? signed(drag.text) : drag.text) : value}
        onCommit={(text) => onCommit(text.trim())}
      />
    </span>
  );
}

interface ChoiceProps {
  label: string;
  text: string;
  empty?: string;
  color?: string;
  onOpen: (at: Point) => unknown;
}

export function ChoiceField({ label, text, empty = 'None', color, onOpen }: ChoiceProps) {
  return (
    <button
      type="button"
      aria-label={label}
      aria-haspopup="listbox"
      title={text}
      className="field choice nodrag"
      onClick={(event) => void onOpen(below(event))}
    >
      {color && <span className="swatch" style={{ color }} />}
      <span className={classes('grow', !text && 'detail')}>{text || empty}</span>
      <ChevronDown />
    </button>
  );
}
