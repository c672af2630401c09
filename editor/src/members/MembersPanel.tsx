// What a prefab or an interface declares: its parent, graphs, members and interfaces.
import { Megaphone, Pencil, Plug, Plus, SquareFunction, Trash2, Zap } from 'lucide-react';
import type { HTMLAttributes, MouseEvent } from 'react';
import { chooseClass } from '../common/choosers';
import { draggable } from '../common/dragging';
import { titleCase, typeColor } from '../common/looks';
import { GraphList } from '../graph/GraphList';
import { call } from '../server/connection';
import { edit, useQuery } from '../server/queries';
import type { CallableKind, File, Members, Signature, Variable } from '../server/types';
import { goTo, type Tab } from '../state/workspace';
import { Hint, IconButton, Panel, Section } from '../ui/controls';
import { ChoiceField } from '../ui/fields';
import { below, type Point } from '../ui/Modal';
import { showOverlay } from '../ui/overlays';
import { FIRST_MEMBERS, Paged } from '../ui/Paged';
import { FunctionDialog, VariableDialog } from './dialogs';
import { askNewName, FormerNameList } from './names';

const CALLABLE_ICONS = { function: SquareFunction, event: Zap, dispatcher: Megaphone };

interface RowProps extends HTMLAttributes<HTMLDivElement> {
  name: string;
  detail?: string;
  onEdit?: () => void;
  onRemove?: () => unknown;
}

function MemberRow({ name, detail, onEdit, onRemove, children, ...rest }: RowProps) {
  return (
    <div role="listitem" className="row member-row" onDoubleClick={onEdit} {...rest}>
      {children}
      <span className="grow">{name}</span>
      <span className="detail">{detail}</span>
      {onEdit && <IconButton icon={Pencil} label={`Edit ${name}`} onClick={onEdit} />}
      {onRemove && <IconButton icon={Trash2} label={`Remove ${name}`} onClick={onRemove} />}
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

/** Those of the graph that the tab shows. */
function Locals({ tab, members }: { tab: Tab; members: Members }) {
  const locals = members.locals.filter(({ graph }) => graph === tab.graph);
  if (!locals.length) return null;
  return (
    <Section title="Local variables">
      <Paged items={locals} first={FIRST_MEMBERS}>
        {({ name, type, graph }) => (
          <MemberRow
            key={name}
            name={name}
            detail={type}
            title="Drag into the graph to get or set it"
            {...draggable({ variable: name })}
            onEdit={() => askNewName(tab.file, { kind: 'local', name, graph })}
          >
            <span className="swatch" style={{ color: typeColor(type) }} />
          </MemberRow>
        )}
      </Paged>
    </Section>
  );
}

function Functions({ file, members, kind }: Props & { kind: CallableKind }) {
  const Icon = CALLABLE_ICONS[kind];
  const signatures = members[`${kind}s`];
  const open = (existing?: Signature) =>
    void showOverlay((close) => (
      <FunctionDialog
        file={file}
        existing={existing}
        kind={kind}
        functions={signatures}
        onClose={close}
      />
    ));
  async function showBody(signature: Signature) {
    for (const graph of members.kind === 'prefab' ? members.graphs : []) {
      const { nodes } = await call('graph.get', { file, graph });
      const start = nodes.find(({ family, name }) => family === 'event' && name === signature.name);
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
    <Section title={titleCase(`${kind}s`)} tools={adder(`Add ${kind}`, () => open())}>
      <Paged items={signatures} first={FIRST_MEMBERS}>
        {(signature) => (
          <MemberRow
            key={signature.name}
            name={signature.name}
            detail={describe(signature)}
            onEdit={() => open(signature)}
            onDoubleClick={() => void showBody(signature)}
            onRemove={() => edit(`${kind}.remove`, { file, name: signature.name })}
          >
            <Icon />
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
          <Locals tab={tab} members={members} />
          <Functions file={file} members={members} kind="function" />
          {isPrefab && <Functions file={file} members={members} kind="event" />}
          {isPrefab && <Functions file={file} members={members} kind="dispatcher" />}
          {isPrefab && <Interfaces file={file} members={members} />}
          <FormerNameList file={file} list={members.former_names} />
        </div>
      )}
    </Panel>
  );
}
