// The tree of the open scene's or prefab's objects.
import { BoxSelect, Pencil, Plus } from 'lucide-react';
import { useMemo, useState, type KeyboardEvent, type MouseEvent } from 'react';
import { addActor, addCommands, selectionCommands } from '../common/objectCommands';
import type { Address, Row } from '../server/types';
import { changeTab, select, toggleExpanded, useWhere, type Tab } from '../state/workspace';
import { Hint, IconButton, Panel, SearchBox } from '../ui/controls';
import { showMenu } from '../ui/menu';
import { atPointer, below } from '../ui/Modal';
import { isTyping, runShortcut } from '../ui/shortcuts';
import { VirtualList } from '../ui/VirtualList';
import { frameSelection } from '../viewport/framing';
import { rootDropTarget } from './dropping';
import { OutlinerRow } from './OutlinerRow';
import { useOutline } from './useOutline';

const STEPS = new Map([
  ['ArrowUp', -1],
  ['ArrowDown', 1],
  ['PageUp', -20],
  ['PageDown', 20],
  ['Home', -Infinity],
  ['End', Infinity],
  ['ArrowLeft', 0],
  ['ArrowRight', 0],
]);

export function Outliner({ tab }: { tab: Tab }) {
  const [search, setSearch] = useState('');
  const [renaming, setRenaming] = useState<Address>();
  const where = useWhere(tab.file);
  const editable = 'file' in where;
  const outline = useOutline(tab, search);
  const selected = useMemo(() => new Set(tab.selection), [tab.selection]);

  function commands(selection: Address[]) {
    const last = selection.at(-1) ?? '.';
    const rename = {
      label: 'Rename',
      icon: Pencil,
      keys: 'F2',
      disabled: !editable || last === '.',
      run: () => setRenaming(last),
    };
    const selectAll = {
      label: 'Select all',
      icon: BoxSelect,
      keys: 'Ctrl+A',
      run: () => outline.selectAll(),
    };
    return [frameSelection, selectAll, rename, ...selectionCommands({ ...tab, selection }, where)];
  }

  async function navigate({ key, shiftKey }: KeyboardEvent, step: number) {
    const row = outline.selectedRow;
    if (step) {
      await outline.moveSelection(step, shiftKey);
    } else if (row?.has_children && row.expanded === (key === 'ArrowLeft')) {
      toggleExpanded(tab, row.address);
    } else if (key === 'ArrowLeft' && row?.parent) {
      select(tab, row.parent);
    }
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = STEPS.get(event.key);
    if (step === undefined || isTyping(event.target)) {
      runShortcut(event, commands(tab.selection));
    } else {
      event.preventDefault();
      void navigate(event, step);
    }
  }

  function onMenu(event: MouseEvent, row?: Row) {
    event.preventDefault();
    event.stopPropagation();
    const address = row?.address ?? '.';
    const selection = selected.has(address) ? tab.selection : [address];
    const at = atPointer(event);
    const parent = row?.kind === 'component' ? (row.parent ?? '.') : address;
    changeTab(tab.file, { selection });
    void showMenu(at, addCommands(at, where, parent), commands(selection));
  }

  function drawRow({ row, index }: { row: Row; index: number }) {
    return (
      <OutlinerRow
        key={row.address}
        tab={tab}
        row={row}
        selected={selected.has(row.address)}
        editable={editable}
        renaming={renaming === row.address}
        onRenamed={() => setRenaming(undefined)}
        onClick={(event) => {
          if (event.shiftKey) void outline.selectRow(index, true);
          else select(tab, row.address, event.ctrlKey || event.metaKey);
        }}
        onDoubleClick={frameSelection.run}
        onContextMenu={(event) => onMenu(event, row)}
      />
    );
  }

  const tools = editable ? (
    <IconButton
      icon={Plus}
      label="Add actor"
      onClick={(event) => void addActor(below(event), tab.file, '.')}
    >
      Add
    </IconButton>
  ) : (
    <span className="badge good">live</span>
  );
  return (
    <Panel title="Outliner" tools={tools}>
      <SearchBox label="Search objects" value={search} onChange={setSearch} />
      {outline.error && <Hint>{outline.error}</Hint>}
      <VirtualList
        role="tree"
        aria-multiselectable
        tabIndex={0}
        count={outline.total}
        reveal={outline.reveal}
        onTopRow={outline.showFrom}
        onKeyDown={onKeyDown}
        onContextMenu={onMenu}
        {...(editable && rootDropTarget(tab.file))}
      >
        {(first, end) => outline.rowsBetween(first, end).map(drawRow)}
      </VirtualList>
    </Panel>
  );
}
