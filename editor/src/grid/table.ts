// Tables as spreadsheets put them on the clipboard: tabs between cells, and a line for each row.

const quoted = (cell: string) =>
  /["\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;

export const writeTable = (rows: string[][]) =>
  rows.map((row) => row.map(quoted).join('\t') + '\r\n').join('');

/**
 * Where the quoted cell that starts at `start` ends, or -1 if it is none. Excel and Google Sheets
 * quote a cell only for a tab or a line end, so `"Hi"` and `"Hi" she said` are text with quotes in it.
 */
function endOfQuoted(text: string, start: number) {
  let at = text.indexOf('"', start + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  const endsCell = at >= 0 && /^[\t\r\n]?$/.test(text.charAt(at + 1));
  return endsCell && /["\t\r\n]/.test(text.slice(start + 1, at)) ? at + 1 : -1;
}

export function readTable(clipboard: string) {
  const text = clipboard.replace(/^\uFEFF/, '');
  const plain = /[^\t\r\n]*/y;
  const rows: string[][] = [];
  let row: string[] = [];
  for (let at = 0; at < text.length || row.length; at++) {
    const end = text[at] === '"' ? endOfQuoted(text, at) : -1;
    plain.lastIndex = at;
    const cell = end < 0 ? (plain.exec(text)?.[0] ?? '') : text.slice(at + 1, end - 1);
    row.push(end < 0 ? cell : cell.replaceAll('""', '"').replace(/\r\n?/g, '\n'));
    at = end < 0 ? at + cell.length : end;
    if (text[at] === '\t') continue;
    if (text.startsWith('\r\n', at)) at++;
    rows.push(row);
    row = [];
  }
  return rows;
}

const MONTHS = 'jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec';
const NOT_TEXT = [
  /^\s*[=+\-@＝＋－＠]|^['\s]|\s$/u, // a formula, or what a spreadsheet trims
  /^[\d.,($€£#][\d\s.,:/()%$€£e+-]*([ap]m?)?$|^#[A-Z/0]+[!?]?$/iu, // a number, a date or an error
  new RegExp(
    `^(\\d+[ ./-]*(${MONTHS})[a-z]*[\\d ,./-]*|(${MONTHS})[a-z]*[ ./-]*\\d[\\d ,./-]*)$`,
    'i',
  ),
  /^(true|false|wahr|falsch|vrai|faux|verdadero|verdadeiro|vero|falso|waar|onwaar)$/i,
];

const needsMark = (text: string) => NOT_TEXT.some((pattern) => pattern.test(text));

/** An apostrophe keeps a spreadsheet from taking text for a formula, a number or a date. */
export const markText = (text: string) => (needsMark(text) ? `'${text}` : text);

/** Some spreadsheets give the apostrophe back, and some do not. */
export const unmarkText = (cell: string) =>
  cell.startsWith("'") && needsMark(cell.slice(1)) ? cell.slice(1) : cell;
