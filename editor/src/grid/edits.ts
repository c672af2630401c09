// Setting cells, so that whatever goes wrong names its cell.
import { titleCase } from '../common/looks';
import { RequestError } from '../server/connection';
import type { CellEdit, Column, GridRow } from '../server/declared';
import { edit } from '../server/queries';
import type { Value } from '../server/types';
import { messageOf } from '../ui/toasts';
import { readCell } from './cells';
import { localMark } from './numbers';

export const cellName = (prefab: string, property: string) => `${prefab}, ${titleCase(property)}`;

/** `read` gives the cell's value, or throws why it cannot. */
export function planCell(row: GridRow, column: Column, read: () => Value): CellEdit {
  try {
    return { class: row.class, property: column.name, value: read() };
  } catch (error) {
    throw new Error(`${cellName(row.class, column.name)}: ${messageOf(error)}.`, { cause: error });
  }
}

/** The grid shows a decimal point, so a typed one is always that. */
export function planEntry(row: GridRow, column: Column, text: string) {
  const mark = text.includes('.') ? '.' : undefined;
  return [planCell(row, column, () => readCell(column.type, text, mark, localMark()))];
}

export async function setCells(cells: CellEdit[]) {
  try {
    await edit('grid.set', { cells });
  } catch (error) {
    const cell = error instanceof RequestError ? cells[error.data.cell ?? -1] : undefined;
    if (!cell) throw error;
    throw new Error(
      `${cellName(cell.class, cell.property)}: ${(error as RequestError).data.message}.`,
      { cause: error },
    );
  }
}
