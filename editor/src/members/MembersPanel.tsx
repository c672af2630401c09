// What a prefab or an interface declares: its parent, graphs, members and interfaces.
import { Megaphone, Plug, SquareFunction, Zap } from 'lucide-react';
import type { MouseEvent } from 'react';
import { chooseClass } from '../common/choosers';
import { titleCase } from '../common/looks';
import { GraphList } from '../graph/GraphList';
import { call } from '../server/connection';
import { edit, useQuery } from '../server/queries';
import type { CallableKind, File, Members, Signature } from '../server/types';
import { goTo, type Tab } from '../state/workspace';
import { Hint, Panel, Section } from '../ui/controls';
import { ChoiceField } from '../ui/fields';
import { below, type Point } from '../ui/Modal';
import { showOverlay } from '../ui/overlays';
import { FIRST_MEMBERS, Paged } from '../ui/Paged';
import { Declarations } from './Declarations';
import { FunctionDialog } from './FunctionDialog';
import { Inherited } from './Inherited';
import { adder, MemberRow } from './MemberRow';
import { FormerNameList } from './names';
import { showUses } from './uses';
import { Variables } from './Variables';

const ROOM_FOR_A_NODE = 200;

const CALLABLE_ICONS = { function: SquareFunction, event: Zap, dispatcher: Megaphone };

interface Props {
  file: File;
  members: Members;
}

/** Goes to the event node that starts a function. Gives whether there is one. */
async function showBody({ file, members }: Props, wanted: string) {
  for (const graph of members.graphs) {
    const { nodes } = await call('graph.get', { file, graph });
    const start = nodes.find(({ family, name }) => family === 'event' && name === wanted);
    if (start) {
      goTo({ file, graph, node: start.id });
      return true;
    }
  }
  return false;
}

/** A new event node goes below the others. */
async function override({ file, members }: Props, graph: string, name: string) {
  if (await showBody({ file, members }, name)) return;
  const { nodes } = await call('graph.get', { file, graph });
  const y = nodes.reduce((lowest, node) => Math.max(lowest, (node.y ?? 0) + ROOM_FOR_A_NODE), 0);
  const { id } = await edit('graph.add', { file, graph, node: { type: 'event', name }, x: 0, y });
  goTo({ file, graph, node: id });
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
            onDoubleClick={() =>
              void showBody({ file, members }, signature.name).then(
                (isShown) => isShown || open(signature),
              )
            }
            onFindUses={() => showUses(file, { kind, name: signature.name })}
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
  const { data: root } = useQuery('declaration.get', { file });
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
          {isPrefab && <Variables file={file} title="Variables" variables={members.variables} />}
          {isPrefab && tab.view === 'graph' && (
            <Variables
              file={file}
              graph={tab.graph}
              title="Local variables"
              variables={members.locals.filter(({ graph }) => graph === tab.graph)}
            />
          )}
          <Functions file={file} members={members} kind="function" />
          {isPrefab && <Functions file={file} members={members} kind="event" />}
          {isPrefab && <Functions file={file} members={members} kind="dispatcher" />}
          {isPrefab && <Interfaces file={file} members={members} />}
          {root && <Declarations file={file} root={root} />}
          {members.bases.map((base) => (
            <Inherited
              key={base.class}
              base={base}
              onOverride={
                isPrefab ? (name) => override({ file, members }, tab.graph, name) : undefined
              }
            />
          ))}
          <FormerNameList file={file} list={members.former_names} />
        </div>
      )}
    </Panel>
  );
}
