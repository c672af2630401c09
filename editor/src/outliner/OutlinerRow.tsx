// One object in the outliner: its name, and where things can be dropped on it.
import { ChevronDown, ChevronRight } from 'lucide-react';
import { useState, type DragEvent, type HTMLAttributes } from 'react';
import { draggable, dragged } from '../common/dragging';
import { KIND_ICONS, objectLabel } from '../common/looks';
import { edit } from '../server/queries';
import type { Row } from '../server/types';
import { toggleExpanded, type Tab } from '../state/workspace';
import { classes } from '../ui/controls';
import { TextField } from '../ui/fields';
import { indentOf } from '../ui/VirtualList';
import { dropInto } from './dropping';

const BEFORE_ZONE = 6;

interface Props extends HTMLAttributes<HTMLDivElement> {
  tab: Tab;
  row: Row;
  selected: boolean;
  editable: boolean;
  renaming: boolean;
  onRenamed: () => void;
}

export function OutlinerRow({ tab, row, selected, editable, renaming, onRenamed, ...rest }: Props) {
  const [zone, setZone] = useState<'before' | 'into'>();
  const { file } = tab;
  const { address } = row;
  const isScene = address === '.' && !file.endsWith('.prefab');
  const isInstance = row.is_prefab && row.kind === 'actor';
  const Icon = KIND_ICONS[isScene ? 'scene' : isInstance ? 'prefab' : row.kind];

  function zoneAt(event: DragEvent) {
    const { objects, prefab } = dragged(event);
    if (!editable || !(prefab ?? objects) || objects?.includes(address)) return undefined;
    const y = event.clientY - event.currentTarget.getBoundingClientRect().top;
    if (objects && row.parent !== null && y < BEFORE_ZONE) return 'before';
    return row.kind === 'actor' ? 'into' : undefined;
  }

  const drop = (event: DragEvent) =>
    zoneAt(event) === 'before'
      ? dropInto(event, file, row.parent ?? '.', address)
      : dropInto(event, file, address);

  return (
    <div
      {...rest}
      {...(!renaming && draggable({ objects: selected ? tab.selection : [address] }))}
      role="treeitem"
      aria-label={objectLabel(row)}
      aria-level={row.depth + 1}
      aria-selected={selected}
      aria-expanded={row.has_children ? row.expanded : undefined}
      title={`${address} (${row.class})${row.inherited ? ', which comes with a class' : ''}`}
      className={classes('row', zone && `drop-${zone}`, !(row.enabled && row.matches) && 'faint')}
      style={{ paddingLeft: indentOf(row.depth) }}
      onDragOver={(event) => {
        const over = zoneAt(event);
        if (over) event.preventDefault();
        setZone(over);
      }}
      onDragLeave={() => setZone(undefined)}
      onDrop={(event) => {
        event.preventDefault();
        setZone(undefined);
        void drop(event);
      }}
    >
      <span
        className="twisty"
        onDoubleClick={(event) => event.stopPropagation()}
        onClick={(event) => {
          event.stopPropagation();
          toggleExpanded(tab, address);
        }}
      >
        {row.has_children && row.depth > 0 && (row.expanded ? <ChevronDown /> : <ChevronRight />)}
      </span>
      <Icon className={classes(row.is_prefab && 'prefab')} />
      {renaming ? (
        <TextField
          label="Name"
          autoFocus
          value={objectLabel(row)}
          onCommit={(name) => edit('object.rename', { file, address, name })}
          onDone={onRenamed}
        />
      ) : (
        <span className="name-and-class">
          <span className={classes('grow', row.inherited && 'inherited')}>{objectLabel(row)}</span>
          <span className="detail">{row.class !== objectLabel(row) && row.class}</span>
        </span>
      )}
    </div>
  );
}
