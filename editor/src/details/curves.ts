// A curve's text as keys, and the shape that they make. docs/data-types.md describes the text.

export const INTERPOLATIONS = ['linear', 'step', 'smooth', 'cubic'] as const;
export type Interpolation = (typeof INTERPOLATIONS)[number];

export interface Key {
  time: number;
  value: number;
  interpolation: Interpolation;
  /** Only that of a cubic key counts. */
  slope: number;
}

export interface Bounds {
  left: number;
  right: number;
  low: number;
  high: number;
}

/** What a curve with no keys stands for. */
export const STRAIGHT = '0 0, 1 1';

/** Text that is no curve, as when the server has yet to refuse what was typed, gives no keys. */
export function readKeys(text: string): Key[] {
  const keys = text
    .split(/[,;]/)
    .filter((part) => part.trim())
    .map((part) => {
      const [time, value, word, slope = '0'] = part.trim().toLowerCase().split(/\s+/);
      const interpolation = INTERPOLATIONS.find((each) => each === word) ?? 'linear';
      return { time: Number(time), value: Number(value), interpolation, slope: Number(slope) };
    });
  return keys.every((key) => Number.isFinite(key.time + key.value + key.slope)) ? keys : [];
}

export function writeKeys(keys: Key[]) {
  const ending = ({ interpolation, slope }: Key) =>
    ({ linear: '', step: ' step', smooth: ' smooth', cubic: ` cubic ${slope}` })[interpolation];
  return keys.map((key) => `${key.time} ${key.value}${ending(key)}`).join(', ');
}

/** As src/reflect/curve_type.c works it out. */
export function slopeAt(keys: Key[], index: number) {
  const [before, key, after] = [keys[index - 1], keys[index], keys[index + 1]];
  if (key?.interpolation === 'cubic') return key.slope;
  if (!before || !key || !after) return 0;
  const into = (key.value - before.value) / (key.time - before.time);
  const out = (after.value - key.value) / (after.time - key.time);
  return into * out > 0 ? (2 * into * out) / (into + out) : 0;
}

/** Around the keys, with a margin in which to drag them further. */
export function boundsOf(keys: Key[]): Bounds {
  const around = (numbers: number[]) => {
    const least = numbers.reduce((a, b) => Math.min(a, b), numbers[0] ?? 0);
    const most = numbers.reduce((a, b) => Math.max(a, b), least);
    const margin = (most - least) / 8 || 1;
    return [least - margin, most + margin] as const;
  };
  const [left, right] = around(keys.map((key) => key.time));
  const [low, high] = around(keys.map((key) => key.value));
  return { left, right, low, high };
}

/** As shares of the width and the height, from the top left. */
export const placeOf = ({ left, right, low, high }: Bounds, time: number, value: number) => ({
  x: (time - left) / (right - left),
  y: (high - value) / (high - low),
});

/** An SVG path, in a square of side 1. */
export function pathOf(keys: Key[], bounds: Bounds) {
  const at = (time: number, value: number) => Object.values(placeOf(bounds, time, value)).join(' ');
  const steps = keys.map((key, index) => {
    const last = keys[index - 1];
    const end = at(key.time, key.value);
    if (!last) return `M ${at(bounds.left, key.value)} L ${end}`;
    if (last.interpolation === 'linear') return `L ${end}`;
    if (last.interpolation === 'step') return `L ${at(key.time, last.value)} L ${end}`;
    const third = (key.time - last.time) / 3;
    const leaving = at(last.time + third, last.value + third * slopeAt(keys, index - 1));
    return `C ${leaving} ${at(key.time - third, key.value - third * slopeAt(keys, index))} ${end}`;
  });
  return steps.length > 0 ? `${steps.join(' ')} H 1` : '';
}
