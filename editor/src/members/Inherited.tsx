// What a variant has from each of its bases.
import * as icons from 'lucide-react';
import { draggable } from '../common/dragging';
import { typeColor } from '../common/looks';
import type { Base, InheritedMember } from '../server/declared';
import { openFile } from '../state/workspace';
import { IconButton, Section } from '../ui/controls';
import { FIRST_MEMBERS, Paged } from '../ui/Paged';
import { MemberRow } from './MemberRow';

const ICONS = {
  dispatcher: icons.Megaphone,
  function: icons.SquareFunction,
  overridable: icons.SquareFunction,
  interface: icons.Plug,
  feature: icons.ListChecks,
  graph: icons.Workflow,
};

interface Props {
  base: Base;
  /** Absent where nothing can be overridden, as in an interface. */
  onOverride?: (name: string) => unknown;
}

export function Inherited({ base, onOverride }: Props) {
  const { file } = base;

  function row({ kind, name, detail }: InheritedMember, index: number) {
    const Icon = kind !== 'variable' && ICONS[kind];
    const overrides = kind === 'overridable' && onOverride && (
      <IconButton
        icon={icons.CornerDownRight}
        label={`Override ${name}`}
        onClick={() => void onOverride(name)}
      />
    );
    return (
      <MemberRow
        key={index}
        className="row member-row inherited"
        name={name || 'Event graph'}
        detail={detail}
        tools={overrides}
        {...(kind === 'variable' && draggable({ variable: name }))}
        onDoubleClick={() =>
          file && openFile(file, kind === 'graph' ? { view: 'graph', graph: name } : {})
        }
      >
        {Icon ? <Icon /> : <span className="swatch" style={{ color: typeColor(detail) }} />}
      </MemberRow>
    );
  }

  const open = file && (
    <IconButton
      icon={icons.SquareArrowOutUpRight}
      label={`Go to ${base.class}`}
      onClick={() => openFile(file)}
    />
  );
  return (
    <Section title={`From ${base.class}`} tools={open}>
      <Paged items={base.members} first={FIRST_MEMBERS}>
        {row}
      </Paged>
    </Section>
  );
}
