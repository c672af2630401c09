// Copying a block of the grid, and working out which cells a paste sets.
import { titleCase } from '../common/looks';
import type { CellEdit, Column, Grid, GridRow } from '../server/declared';
import { copyCell, isNumber, pasteCell } from './cells';
import { cellName, planCell } from './edits';
import { commonMark, type DecimalMark } from './numbers';
import { markText, readTable, unmarkText, writeTable } from './table';

export const NAME_HEADING = 'Prefab';

/** Of rows and columns as they are shown, ends included. Column 0 has the prefabs' names. */
export interface Block {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

/** All of the grid is copied with its headings, by which a paste finds the columns again. */
export function copyBlock({ columns, rows }: Grid, block: Block, mark: DecimalMark) {
  const lines = rows.slice(block.top, block.bottom + 1).map((row) => [
    markText(row.class),
    ...columns.map(({ type }, index) => {
      const value = row.values?.[index];
      return value === undefined ? '' : copyCell(type, value, mark);
    }),
  ]);
  const isAll = lines.length === rows.length && block.right - block.left === columns.length;
  const headings = [NAME_HEADING, ...columns.map(({ name }) => markText(name))];
  return writeTable(
    [...(isAll ? [headings] : []), ...lines].map((line) => line.slice(block.left, block.right + 1)),
  );
}

const isBlank = (line: string[]) => line.every((cell) => !cell.trim());
const plain = (name: string) => titleCase(unmarkText(name).trim()).toLowerCase();

/** The column of each heading, or nothing if the line is not one of headings. */
function readHeadings(line: string[], columns: Column[]) {
  if (line.length < 2 || line[0]?.trim().toLowerCase() !== NAME_HEADING.toLowerCase())
    return undefined;
  return line.map((heading, place) => {
    const exact = columns.findIndex(({ name }) => name === unmarkText(heading));
    const index =
      exact < 0 ? columns.findIndex(({ name }) => plain(name) === plain(heading)) : exact;
    if (place && index < 0 && heading.trim()) throw new Error(`There is no column “${heading}”.`);
    return place === 0 ? 0 : index < 0 ? Infinity : index + 1;
  });
}

interface Target {
  row: GridRow;
  column: Column;
  index: number;
  text: string;
}

/** With the prefabs' names in its first column, a line goes to the prefab that it names. */
function findTargets({ columns, rows }: Grid, table: string[][], block: Block) {
  const headings = readHeadings(table.find((line) => !isBlank(line)) ?? [], columns);
  const isNamed = headings !== undefined || block.left === 0;
  const lines = isNamed ? table.filter((line) => !isBlank(line)).slice(headings ? 1 : 0) : table;
  const byName = new Map(rows.map((row) => [row.class, row]));
  const seen = new Set<string>();
  const targets: Target[] = [];
  for (const [offset, line] of lines.entries()) {
    const name = unmarkText(line[0] ?? '').trim();
    const row = isNamed ? byName.get(name) : rows[block.top + offset];
    if (!row && !isNamed && isBlank(line)) continue;
    if (!row)
      throw new Error(
        isNamed
          ? `No prefab here is called “${name}”.`
          : 'There are more rows to paste than prefabs below.',
      );
    for (const [place, text] of line.entries()) {
      const index = (headings ? (headings[place] ?? Infinity) : block.left + place) - 1;
      const column = columns[index];
      if (index >= 0 && !column && text.trim())
        throw new Error(`There is no column for “${text}”, in the row of ${row.class}.`);
      if (!column) continue;
      const cell = cellName(row.class, column.name);
      if (seen.has(`${row.class} ${index}`)) throw new Error(`${cell} is given twice.`);
      seen.add(`${row.class} ${index}`);
      targets.push({ row, column, index, text });
    }
  }
  return targets;
}

/** One cell fills the whole block. Throws at the first cell that is wrong, and names it. */
export function planPaste(
  grid: Grid,
  clipboard: string,
  block: Block,
  local: DecimalMark,
): CellEdit[] {
  const read = readTable(clipboard);
  const only =
    read.length === 1 && read[0]?.length === 1 && block.left > 0 ? read[0][0] : undefined;
  const filled = (text: string) =>
    Array.from({ length: block.bottom - block.top + 1 }, () =>
      Array<string>(block.right - block.left + 1).fill(text),
    );
  const targets = findTargets(grid, only === undefined ? read : filled(only), block);
  const common = commonMark(
    targets.filter(({ column }) => isNumber(column.type)).map(({ text }) => text),
  );
  // A prefab with errors is copied as empty cells.
  return targets
    .filter(({ row, text }) => row.values ?? text)
    .map(({ row, column, index, text }) =>
      planCell(row, column, () => pasteCell(column.type, text, row.values?.[index], common, local)),
    );
}
