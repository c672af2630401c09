// A value as the text of one cell, and back.
import type { Type, Value } from '../server/types';
import { readNumber, writeNumber, type DecimalMark } from './numbers';
import { markText, unmarkText } from './table';

export const isNumber = ({ kind }: Type) => kind === 'int' || kind === 'float';

const TRUE =
  /^(true|1|yes|wahr|vrai|verdadero|verdadeiro|vero|waar|sant|sand|prawda|pravda|истина)$/i;
const FALSE = /^(false|0|no|falsch|faux|falso|onwaar|falskt|falsk|fałsz|nepravda|ложь)$/i;

/** No tag's name has a comma. Any other list is JSON. */
export function cellText(type: Type, value: Value) {
  if (typeof value === 'string') return value;
  return type.kind === 'tags' ? (value as string[]).join(', ') : JSON.stringify(value);
}

export function copyCell(type: Type, value: Value, mark: DecimalMark) {
  const text = cellText(type, value);
  if (type.kind === 'bool') return text.toUpperCase();
  return isNumber(type) ? writeNumber(text, mark) : markText(text);
}

function readList(text: string) {
  try {
    const asText = (_key: string, item: unknown) =>
      typeof item === 'number' || typeof item === 'boolean' ? String(item) : item;
    return JSON.parse(text.trim() || '[]', asText) as Value;
  } catch {
    throw new Error('a list is written like ["a", "b"]');
  }
}

/** Throws the reason if it is no such value. The server checks the rest. */
export function readCell(
  type: Type,
  text: string,
  common: DecimalMark | undefined,
  local: DecimalMark,
): Value {
  if (isNumber(type)) return readNumber(text, common, local);
  if (type.kind === 'bool') {
    if (TRUE.test(text.trim()) || FALSE.test(text.trim())) return String(TRUE.test(text.trim()));
    throw new Error(`“${text}” is neither TRUE nor FALSE`);
  }
  if (type.kind === 'tags')
    return text
      .split(',')
      .map((tag) => tag.trim())
      .filter(Boolean);
  // Where spaces alone separate a vector's numbers, a comma is a decimal one.
  if (type.kind === 'vector' && /\d\s+[-\d]/.test(text) && !/,\s|\./.test(text))
    return text.replaceAll(',', '.');
  if (typeof type.zero === 'string') return text;
  const list = readList(text);
  return type.kind === 'map' && text.trim().startsWith('{')
    ? Object.entries(list as Record<string, Value>).map(([key, value]) => ({ key, value }))
    : list;
}

export function pasteCell(
  type: Type,
  cell: string,
  current: Value | undefined,
  ...marks: [DecimalMark | undefined, DecimalMark]
) {
  const value = readCell(type, isNumber(type) ? cell : unmarkText(cell), ...marks);
  // The clipboard does not keep the kind of a line end.
  return typeof current === 'string' && current.replace(/\r\n?/g, '\n') === value ? current : value;
}

const collator = new Intl.Collator(undefined, { numeric: true });

export function compareCells(type: Type, one: Value, other: Value) {
  const [a, b] = [cellText(type, one), cellText(type, other)];
  return (isNumber(type) && Number(a) - Number(b)) || collator.compare(a, b);
}
