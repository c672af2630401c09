// A row for each prefab that extends one class, and a column for each of that class's properties.
import { ArrowDown, ArrowUp, Plus, RotateCcw } from 'lucide-react';
import { useMemo, useRef, useState, type KeyboardEvent } from 'react';
import { folderOf, titleCase, unknownText } from '../common/looks';
import { chooseName } from '../details/ValueEditor';
import type { CellEdit, Grid } from '../server/declared';
import { edit, useQuery } from '../server/queries';
import { openFile } from '../state/workspace';
import { classes, CommandButton, Hint } from '../ui/controls';
import { askName } from '../ui/dialogs';
import { keysOf } from '../ui/shortcuts';
import { messageOf } from '../ui/toasts';
import { ROW_HEIGHT } from '../ui/VirtualList';
import { cellText, isNumber } from './cells';
import { CellEditor } from './CellEditor';
import { copyBlock, NAME_HEADING, planPaste } from './clipboard';
import { planEntry, setCells } from './edits';
import { localMark } from './numbers';
import { useClipboard } from './useClipboard';
import { useSelection, type Cell } from './useSelection';
import { useSight } from './useSight';
import { useSorting } from './useSorting';
import { columnWidths } from './widths';

const PICKED = ['enum', 'class', 'tag', 'scene'];

function Table({ className, data }: { className: string; data: Grid }) {
  const { columns } = data;
  const { rows, sorting, sortBy } = useSorting(data);
  const { anchor, end, block, ...selection } = useSelection({
    row: rows.length - 1,
    column: columns.length,
  });
  const [typed, setTyped] = useState<string>();
  const [error, setError] = useState('');
  const ref = useRef<HTMLDivElement>(null);
  const widths = useMemo(() => columnWidths(data), [data]);
  const sight = useSight(ref, end, widths);
  const row = rows[anchor.row];
  const column = columns[anchor.column - 1];
  const value = row?.values?.[anchor.column - 1];

  async function apply(plan: () => CellEdit[]) {
    try {
      await setCells(plan());
      setError('');
    } catch (reason) {
      setError(`${messageOf(reason)} Nothing was changed.`);
    }
  }

  function enter(text: string) {
    if (row && column) void apply(() => planEntry(row, column, text));
  }

  async function activate() {
    if (row && !column) openFile(row.file);
    if (!column || value === undefined || column.read_only) return;
    const text = cellText(column.type, value);
    if (column.type.kind === 'bool') enter(String(text !== 'true'));
    else if (!PICKED.includes(column.type.kind)) setTyped(text);
    else {
      const box = ref.current?.querySelector('.current')?.getBoundingClientRect();
      const chosen = await chooseName(
        { x: box?.left ?? 0, y: box?.bottom ?? 0 },
        column.type,
        text,
      );
      if (chosen !== undefined) enter(chosen);
    }
  }

  const revert = {
    label: 'Revert to what is inherited',
    icon: RotateCcw,
    keys: 'Delete',
    run: () =>
      apply(() =>
        rows
          .slice(block.top, block.bottom + 1)
          .flatMap((each) =>
            columns
              .slice(Math.max(0, block.left - 1), block.right)
              .map(({ name }) => ({ class: each.class, property: name, value: null })),
          ),
      ),
  };
  const submit = (name: string) =>
    edit('file.create', {
      kind: 'prefab',
      name,
      extends: className,
      folder: folderOf(row?.file ?? ''),
    });
  const add = {
    label: `New ${className}`,
    icon: Plus,
    run: () => askName({ title: `New ${className}`, action: 'Create', submit }),
  };

  function onKeyDown(event: KeyboardEvent) {
    if (event.target !== event.currentTarget) return;
    const keys = keysOf(event);
    if (keys === 'Ctrl+A') selection.selectAll();
    else if (keys === 'Delete') void revert.run();
    else if (
      keys === 'Enter' ||
      keys === 'F2' ||
      (keys === 'Space' && column?.type.kind === 'bool')
    )
      void activate();
    else if (/^(Shift\+)?.$/u.test(keys) && value !== undefined) setTyped(event.key);
    else if (!selection.move(event)) return;
    event.preventDefault();
  }

  function finishTyping(text: string | undefined, key?: string) {
    setTyped(undefined);
    if (text !== undefined) enter(text);
    if (!key) return;
    ref.current?.focus();
    selection.select({
      row: anchor.row + Number(key === 'Enter'),
      column: anchor.column + Number(key === 'Tab'),
    });
  }

  useClipboard(
    ref,
    () => copyBlock({ columns, rows }, block, localMark()),
    (text) => apply(() => planPaste({ columns, rows }, text, block, localMark())),
  );

  function cell(at: Cell, text: string, look?: string, title = text) {
    const isCurrent = at.row === anchor.row && at.column === anchor.column;
    const isSelected =
      at.row >= block.top &&
      at.row <= block.bottom &&
      at.column >= block.left &&
      at.column <= block.right;
    return (
      <div
        key={at.column}
        role={at.column ? 'gridcell' : 'rowheader'}
        aria-selected={isSelected}
        className={classes(look, isCurrent && 'current')}
        title={title}
        style={{ width: widths[at.column] }}
        onClick={(event) => selection.select(at, event.shiftKey)}
        onMouseDown={(event) => typed === undefined && selection.select(at, event.shiftKey)}
        onMouseEnter={(event) =>
          event.buttons === 1 && typed === undefined && selection.select(at, true)
        }
        onDoubleClick={() => typed === undefined && void activate()}
      >
        {isCurrent && typed !== undefined ? (
          <CellEditor start={typed} onDone={finishTyping} />
        ) : (
          text
        )}
      </div>
    );
  }

  function heading(label: string, index: number, title?: string) {
    const isSorted = sorting.column === index;
    return (
      <button
        key={index}
        role="columnheader"
        aria-sort={isSorted ? (sorting.descending ? 'descending' : 'ascending') : undefined}
        title={title}
        style={{ width: widths[index] }}
        onClick={() => sortBy(index)}
      >
        <span className="grow">{label}</span>
        {isSorted && (sorting.descending ? <ArrowDown /> : <ArrowUp />)}
      </button>
    );
  }

  return (
    <>
      <div className="inline grid-tools">
        <CommandButton command={add}>{add.label}</CommandButton>
        <CommandButton command={revert} />
        {error ? (
          <span role="alert" className="error">
            {error}
          </span>
        ) : (
          <span className="detail">
            Ctrl+C and Ctrl+V copy to and from a spreadsheet. Ctrl+A selects all, with the headings.
          </span>
        )}
      </div>
      <div
        ref={ref}
        role="grid"
        aria-label={className}
        tabIndex={0}
        className="data-grid"
        onKeyDown={onKeyDown}
        onScroll={(event) => sight.setTop(event.currentTarget.scrollTop)}
      >
        <div
          style={{
            width: sight.width,
            height: (rows.length + 1) * ROW_HEIGHT,
          }}
        >
          <div role="row" className="headings">
            {heading(NAME_HEADING, 0)}
            {columns.map(({ name, type, tooltip }, index) =>
              heading(titleCase(name), index + 1, `${name}: ${type.name}\n${tooltip ?? ''}`.trim()),
            )}
          </div>
          <div style={{ paddingTop: sight.first * ROW_HEIGHT }}>
            {rows.slice(sight.first, sight.end).map((each, offset) => (
              <div role="row" key={each.class}>
                {cell(
                  { row: sight.first + offset, column: 0 },
                  each.class,
                  each.values ? 'prefab' : 'error',
                )}
                {columns.map(({ name, type }, index) => {
                  const at = { row: sight.first + offset, column: index + 1 };
                  const text = cellText(type, each.values?.[index] ?? '');
                  const unknown = each.unknown?.[name];
                  return unknown
                    ? cell(at, type.item ? text : unknown, 'warning', unknownText(type, unknown))
                    : cell(at, text, isNumber(type) ? 'figure' : undefined);
                })}
              </div>
            ))}
          </div>
        </div>
      </div>
    </>
  );
}

export function GridView({ className }: { className: string }) {
  const { data, error } = useQuery('grid.get', { class: className });
  return data ? <Table className={className} data={data} /> : <Hint>{error}</Hint>;
}
