// A curve: its text, and a picture that opens into a plot whose keys can be dragged.
import { Plus, Trash2 } from 'lucide-react';
import { useRef, useState, type KeyboardEvent, type MouseEvent } from 'react';
import { titleCase } from '../common/looks';
import '../styles/curves.css';
import { classes, IconButton } from '../ui/controls';
import { NumberField, TextField } from '../ui/fields';
import { below, Modal, type Point } from '../ui/Modal';
import { isTyping, keysOf } from '../ui/shortcuts';
import * as curves from './curves';
import type { Bounds, Key } from './curves';
import type { EditorProps } from './ValueEditor';

function Line({ keys, bounds }: { keys: Key[]; bounds: Bounds }) {
  return (
    <svg className="curve-line" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden>
      <path d={curves.pathOf(keys, bounds)} />
    </svg>
  );
}

/** To about a pixel of a plot that spans `range`. */
const rounded = (number: number, range: number) =>
  Number(number.toFixed(Math.min(20, Math.max(0, 2 - Math.floor(Math.log10(range))))));

interface PlotProps {
  keys: Key[];
  onChange: (keys: Key[]) => unknown;
}

function Plot({ keys, onChange }: PlotProps) {
  const plot = useRef<HTMLDivElement>(null);
  const [chosen, setChosen] = useState(0);
  const [dragged, setDragged] = useState<Key>();
  const index = Math.min(chosen, keys.length - 1);
  const shown = dragged ? keys.with(index, dragged) : keys;
  const key = shown[index];
  const bounds = curves.boundsOf(keys);
  const { left, right, low, high } = bounds;
  if (!key) return null;

  function pointAt({ clientX, clientY }: MouseEvent) {
    const box = plot.current?.getBoundingClientRect() ?? new DOMRect(0, 0, 1, 1);
    return {
      time: rounded(left + ((clientX - box.left) / box.width) * (right - left), right - left),
      value: rounded(high - ((clientY - box.top) / box.height) * (high - low), high - low),
    };
  }
  /** Puts the key among the others by its time, and chooses it. */
  function place(next: Key, others: Key[]) {
    const at = others.filter((other) => other.time < next.time).length;
    setChosen(at);
    onChange(others.toSpliced(at, 0, next));
  }
  const change = (part: Partial<Key>) => place({ ...key, ...part }, keys.toSpliced(index, 1));
  const drag = (event: MouseEvent) => {
    const { time, value } = pointAt(event);
    const isBetween =
      time > (keys[index - 1]?.time ?? -Infinity) && time < (keys[index + 1]?.time ?? Infinity);
    setDragged({ ...key, value, time: isBetween ? time : key.time });
  };
  const addAfter = () => {
    const next = keys[index + 1] ?? { time: key.time + 2, value: key.value };
    place({ ...key, time: (key.time + next.time) / 2, value: (key.value + next.value) / 2 }, keys);
  };
  const remove = () => onChange(keys.toSpliced(index, 1));
  /** The shortcuts of the panel behind it would act on the selected object or node. */
  const onKeyDown = (event: KeyboardEvent) => {
    if (!/^Ctrl\+(Shift\+)?[SYZ]$/.test(keysOf(event))) event.stopPropagation();
    if (keysOf(event) === 'Delete' && !isTyping(event.target)) remove();
  };
  const numberField = (name: 'time' | 'value' | 'slope') => (
    <label className="inline">
      <span className="detail">{titleCase(name)}</span>
      <NumberField
        label={`Key ${name}`}
        value={String(key[name])}
        step={0.02}
        onCommit={(text) => change({ [name]: Number(text) })}
      />
    </label>
  );

  return (
    <div className="curve-editor nodrag nopan nowheel nokey" tabIndex={-1} onKeyDown={onKeyDown}>
      <div
        ref={plot}
        className="curve-plot"
        title="Drag a key, or double-click to add one"
        onDoubleClick={(event) => {
          event.stopPropagation();
          if (event.target === event.currentTarget) place({ ...key, ...pointAt(event) }, keys);
        }}
      >
        <Line keys={shown} bounds={bounds} />
        {shown.map(({ time, value }, each) => {
          const { x, y } = curves.placeOf(bounds, time, value);
          return (
            <button
              type="button"
              key={each}
              aria-label={`Key ${each + 1}`}
              aria-pressed={each === index}
              className="curve-key"
              style={{ left: `${x * 100}%`, top: `${y * 100}%` }}
              onClick={() => setChosen(each)}
              onPointerDown={(event) => {
                event.currentTarget.setPointerCapture(event.pointerId);
                setChosen(each);
              }}
              onPointerMove={(event) => {
                if (event.currentTarget.hasPointerCapture(event.pointerId)) drag(event);
              }}
              onLostPointerCapture={() => {
                if (dragged) change(dragged);
                setDragged(undefined);
              }}
            />
          );
        })}
      </div>
      <div className="inline">
        {numberField('time')}
        {numberField('value')}
        {key.interpolation === 'cubic' && numberField('slope')}
      </div>
      <div className="inline">
        {curves.INTERPOLATIONS.map((interpolation) => (
          <button
            type="button"
            key={interpolation}
            className={classes('button', interpolation === key.interpolation && 'primary')}
            aria-pressed={interpolation === key.interpolation}
            onClick={() => change({ interpolation, slope: curves.slopeAt(keys, index) })}
          >
            {titleCase(interpolation)}
          </button>
        ))}
        <span className="grow" />
        <IconButton icon={Plus} label="Add key" onClick={addAfter} />
        <IconButton icon={Trash2} label="Remove key" onClick={remove} />
      </div>
    </div>
  );
}

export function CurveEditor({ label, value, mixed, onChange }: EditorProps<string>) {
  const [openAt, setOpenAt] = useState<Point>();
  const given = curves.readKeys(value);
  const keys = given.length > 0 ? given : curves.readKeys(curves.STRAIGHT);
  return (
    <span className="inline grow">
      <button
        type="button"
        className="field curve-picture nodrag"
        aria-label={`Edit ${label}`}
        onClick={(event) => setOpenAt(below(event))}
      >
        {!mixed && <Line keys={keys} bounds={curves.boundsOf(keys)} />}
      </button>
      <TextField
        label={label}
        value={value}
        title={value}
        placeholder={curves.STRAIGHT}
        mixed={mixed !== undefined}
        onCommit={onChange}
      />
      {openAt && (
        <Modal label={label} at={openAt} onClose={() => setOpenAt(undefined)}>
          <Plot keys={keys} onChange={(next) => onChange(curves.writeKeys(next))} />
        </Modal>
      )}
    </span>
  );
}
