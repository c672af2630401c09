// Numbers as spreadsheets show them in the world's languages.

export type DecimalMark = '.' | ',';

export const localMark = (): DecimalMark =>
  (1.5).toLocaleString(navigator.language).includes(',') ? ',' : '.';

const tidy = (cell: string) => cell.trim().replace(/^'/, '').replace('−', '-');

/** Such as 1,234: either a thousand and more, or one and a bit. */
const isAmbiguous = (text: string) => /^[+-]?[1-9]\d{0,2}[.,]\d{3}%?$/.test(text);

/** The decimal mark that a cell can only be read with. */
function markOf(cell: string): DecimalMark | undefined {
  const text = tidy(cell);
  const marks = text.match(/[.,]/g) as DecimalMark[] | null;
  const last = marks?.at(-1);
  // One that was copied as text has this editor's own form, in any language.
  if (!marks || !last || isAmbiguous(text) || cell.startsWith("'")) return undefined;
  return marks.length > 1 && marks.every((mark) => mark === last)
    ? last === '.'
      ? ','
      : '.'
    : last;
}

/** The one that all of a paste's numbers agree on. */
export function commonMark(cells: string[]) {
  const marks = new Set(cells.map(markOf));
  return marks.has('.') === marks.has(',') ? undefined : marks.has('.') ? '.' : ',';
}

/**
 * Gives the number as a file has it. `common` is the mark of the other cells. Without one, 1,234 is
 * read only if its mark is the decimal mark of the browser's language.
 */
export function readNumber(cell: string, common: DecimalMark | undefined, local: DecimalMark) {
  const text = tidy(cell);
  if (/^[+-]?(inf|nan)$/.test(text)) return text;
  const mark = cell.startsWith("'") ? '.' : (markOf(cell) ?? common ?? local);
  if (isAmbiguous(text) && !common && !text.includes(mark)) {
    throw new Error(
      `“${text}” could have a decimal mark or a thousands separator; write it without the separator`,
    );
  }
  const [group, point] = mark === '.' ? [',', '\\.'] : ['.', ','];
  const form = `^([+-]?)(\\d*|\\d{1,3}(?:[${group}\\s'’]\\d{2,3})*[${group}\\s'’]\\d{3})(?:${point}(\\d*))?(?:e([+-]?\\d+))?\\s*(%?)$`;
  const [, sign, whole = '', fraction = '', exponent, percent] =
    new RegExp(form, 'i').exec(text) ?? [];
  if (!whole && !fraction)
    throw new Error(text ? `“${text}” is not a number` : 'it is empty, and must be a number');
  const power = Number(exponent ?? 0) - (percent ? 2 : 0);
  const decimals = fraction.replace(/0+$/, '');
  return `${sign === '-' ? '-' : ''}${whole.replace(/\D/g, '') || '0'}${decimals && `.${decimals}`}${power ? `e${power}` : ''}`;
}

/** A spreadsheet keeps 15 digits, so a longer number goes as text. */
export function writeNumber(text: string, mark: DecimalMark) {
  const digits = text.replace(/e.*/i, '').replace(/\D/g, '').replace(/^0+/, '');
  return digits.length > 15 || !/\d/.test(text) ? `'${text}` : text.replace('.', mark);
}
