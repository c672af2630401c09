// A searchable list to choose from: classes, objects, tags, types and the graph's palette.
import { Check, type LucideIcon } from 'lucide-react';
import { useEffect, useState, type KeyboardEvent } from 'react';
import { classes, matches, SearchBox } from './controls';
import { Modal, type Point } from './Modal';
import { showOverlay } from './overlays';
import { messageOf } from './toasts';
import { indentOf, VirtualList } from './VirtualList';

export interface Option<T> {
  value: T;
  label: string;
  detail?: string;
  icon?: LucideIcon;
  color?: string;
  depth?: number;
  current?: boolean;
}

type Source<T> = (search: string) => Option<T>[] | Promise<Option<T>[]>;

/** A source that searches a list which is already here. */
export function among<T>(options: Option<T>[]): Source<T> {
  return (search) => options.filter(({ label }) => matches(label, search));
}

interface Props<T> {
  title: string;
  source: Source<T>;
  onPick: (value: T) => void;
}

function Picker<T>({ title, source, onPick }: Props<T>) {
  const [search, setSearch] = useState('');
  const [found, setFound] = useState<{ search: string; options: Option<T>[]; error?: string }>();
  const [active, setActive] = useState({ index: 0 });
  const options = found?.options ?? [];

  useEffect(() => {
    let wanted = true;
    Promise.resolve(source(search)).then(
      (options) => {
        if (!wanted) return;
        const best = options.findIndex(({ label, current }) =>
          search ? label.toLowerCase() === search.toLowerCase() : current,
        );
        setFound({ search, options });
        setActive({ index: Math.max(0, best) });
      },
      (error: unknown) => wanted && setFound({ search, options: [], error: messageOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [source, search]);

  // Enter may come before the answer to what was typed, and must not pick from the one before.
  const [entered, setEntered] = useState(false);
  const chosen = entered && found?.search === search ? options[active.index] : undefined;
  useEffect(() => {
    if (chosen) onPick(chosen.value);
  }, [chosen, onPick]);

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
    setEntered(event.key === 'Enter');
    if (step) setActive({ index: Math.max(0, Math.min(active.index + step, options.length - 1)) });
    if (step ?? event.key === 'Enter') event.preventDefault();
  }

  return (
    <div className="picker" onKeyDown={onKeyDown}>
      <h3>{title}</h3>
      <SearchBox label="Search" value={search} onChange={setSearch} />
      {found && !options.length && <p className="hint">{found.error ?? 'Nothing fits.'}</p>}
      <VirtualList role="listbox" tabIndex={-1} count={options.length} reveal={active}>
        {(first, end) =>
          options.slice(first, end).map((option, offset) => (
            <div
              role="option"
              key={first + offset}
              aria-label={option.label}
              aria-selected={first + offset === active.index}
              className={classes('row', option.current && 'current')}
              style={{ paddingLeft: 8 + (search ? 0 : indentOf(option.depth ?? 0)) }}
              onClick={() => onPick(option.value)}
            >
              {option.icon && <option.icon />}
              {option.color && <span className="swatch" style={{ color: option.color }} />}
              <span className="grow">{option.label}</span>
              <span className="detail">{option.detail}</span>
              {option.current && <Check />}
            </div>
          ))
        }
      </VirtualList>
    </div>
  );
}

export function pick<T>(at: Point, title: string, source: Source<T>) {
  return showOverlay<T>((close) => (
    <Modal label={title} at={at} onClose={() => close()}>
      <Picker title={title} source={source} onPick={close} />
    </Modal>
  ));
}
