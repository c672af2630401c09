// What a prefab or an interface declares: its parent, graphs, variables, functions and interfaces.
import { Pencil, Plug, Plus, SquareFunction, Trash2 } from 'lucide-react';
import type { HTMLAttributes, MouseEvent } from 'react';
import { chooseClass } from '../common/choosers';
import { draggable } from '../common/dragging';
import { typeColor } from '../common/looks';
import { GraphList } from '../graph/GraphList';
import { call } from '../server/connection';
import { edit, useQuery } from '../server/queries';
import type { File, Members, Signature, Variable } from '../server/types';
import { goTo, type Tab } from '../state/workspace';
import { Hint, IconButton, Panel, Section } from '../ui/controls';
import { ChoiceField } from '../ui/fields';
import { below, type Point } from '../ui/Modal';
import { showOverlay } from '../ui/overlays';
import { FIRST_MEMBERS, Paged } from '../ui/Paged';
import { FunctionDialog, VariableDialog } from './dialogs';

interface RowProps extends HTMLAttributes<HTMLDivElement> {
  name: string;
  detail?: string;
  onEdit?: () => void;
  onRemove: () => unknown;
}

function MemberRow({ name, detail, onEdit, onRemove, children, ...rest }: RowProps) {
  return (
    <div role="listitem" className="row member-row" onDoubleClick={onEdit} {...rest}>
      {children}
      <span className="grow">{name}</span>
      <span className="detail">{detail}</span>
      {onEdit && <IconButton icon={Pencil} label={`Edit ${name}`} onClick={onEdit} />}
      <IconButton icon={Trash2} label={`Remove ${name}`} onClick={onRemove} />
    </div>
  );
}

function adder(label: string, onClick: (event: MouseEvent) => unknown) {
  return <IconButton icon={Plus} label={label} onClick={onClick} />;
}

interface Props {
  file: File;
  members: Members;
}

function Variables({ file, members }: Props) {
  const open = (existing?: Variable) =>
    void showOverlay((close) => <VariableDialog file={file} existing={existing} onClose={close} />);
  return (
    <Section title="Variables" tools={adder('Add variable', () => open())}>
      <Paged items={members.variables} first={FIRST_MEMBERS}>
        {(variable) => (
          <MemberRow
            key={variable.name}
            name={variable.name}
            detail={variable.type}
            title="Drag into the graph to get or set it"
            {...draggable({ variable: variable.name })}
            onEdit={() => open(variable)}
            onRemove={() => edit('variable.remove', { file, name: variable.name })}
          >
            <span className="swatch" style={{ color: typeColor(variable.type) }} />
          </MemberRow>
        )}
      </Paged>
    </Section>
  );
}

function Functions({ file, members }: Props) {
  const open = (existing?: Signature) =>
    void showOverlay((close) => (
      <FunctionDialog
        file={file}
        existing={existing}
        functions={members.functions}
        onClose={close}
      />
    ));
  async function showBody(signature: Signature) {
    for (const graph of members.kind === 'prefab' ? members.graphs : []) {
      const { nodes } = await call('graph.get', { file, graph });
      const start = nodes.find(({ type, name }) => type === 'event' && name === signature.name);
      if (start) {
        goTo({ file, graph, node: start.id });
        return;
      }
    }
    open(signature);
  }
  const describe = ({ parameters, result }: Signature) =>
    `(${parameters.map(({ name }) => name).join(', ')})${result ? ` → ${result}` : ''}`;
  return (
    <Section title="Functions" tools={adder('Add function', () => open())}>
      <Paged items={members.functions} first={FIRST_MEMBERS}>
        {(signature) => (
          <MemberRow
            key={signature.name}
            name={signature.name}
            detail={describe(signature)}
            onEdit={() => open(signature)}
            onDoubleClick={() => void showBody(signature)}
            onRemove={() => edit('function.remove', { file, name: signature.name })}
          >
            <SquareFunction />
          </MemberRow>
        )}
      </Paged>
    </Section>
  );
}

function Interfaces({ file, members }: Props) {
  async function add(event: MouseEvent) {
    const chosen = await chooseClass(below(event), 'Interfaces', { purpose: 'interface' });
    if (chosen) await edit('class.implement', { file, interface: chosen });
  }
  return (
    <Section title="Interfaces" tools={adder('Add interface', add)}>
      {members.implements.map((name) => (
        <MemberRow
          key={name}
          name={name}
          onRemove={() => edit('class.implement', { file, interface: name, remove: true })}
        >
          <Plug />
        </MemberRow>
      ))}
    </Section>
  );
}

export function MembersPanel({ tab }: { tab: Tab }) {
  const { file } = tab;
  const { data: members, error } = useQuery('class.get', { file });
  const isPrefab = members?.kind === 'prefab';
  async function chooseParent(at: Point) {
    const purpose = isPrefab ? 'extend' : 'interface';
    const base = await chooseClass(at, 'Parent', { purpose, file }, members?.extends);
    if (base) await edit('class.extend', { file, base });
  }
  return (
    <Panel title="Class">
      {error && <Hint>{error}</Hint>}
      {members && (
        <div className="scroll">
          <div className="inline details-heading">
            <span className="detail whole">Parent</span>
            <ChoiceField label="Parent" text={members.extends} onOpen={chooseParent} />
          </div>
          {isPrefab && <GraphList tab={tab} graphs={members.graphs} />}
          {isPrefab && <Variables file={file} members={members} />}
          <Functions file={file} members={members} />
          {isPrefab && <Interfaces file={file} members={members} />}
        </div>
      )}
    </Panel>
  );
}
