// A prefab's graphs, in the Class panel.
import { Pencil, Plus, Trash2, Workflow } from 'lucide-react';
import { askNewName } from '../members/names';
import { edit } from '../server/queries';
import { changeTab, type Tab } from '../state/workspace';
import { IconButton, Section } from '../ui/controls';
import { askName } from '../ui/dialogs';

export function GraphList({ tab, graphs }: { tab: Tab; graphs: string[] }) {
  const { file } = tab;
  const show = (graph: string) => changeTab(file, { view: 'graph', graph });
  async function create(name: string) {
    await edit('graph.create', { file, name });
    show(name);
  }
  const add = () => void askName({ title: 'New graph', action: 'Add', submit: create });
  const rename = (name: string) =>
    askNewName(file, { kind: 'graph', name }, (graph) => {
      if (tab.graph === name) changeTab(file, { graph });
    });
  return (
    <Section title="Graphs" tools={<IconButton icon={Plus} label="Add graph" onClick={add} />}>
      {graphs.map((name) => (
        <div
          key={name}
          role="listitem"
          className="row member-row"
          aria-selected={tab.view === 'graph' && tab.graph === name}
        >
          <button className="inline grow" onClick={() => show(name)}>
            <Workflow />
            <span className="grow">{name || 'Event graph'}</span>
          </button>
          {name && (
            <IconButton icon={Pencil} label={`Rename ${name}`} onClick={() => rename(name)} />
          )}
          {name && (
            <IconButton
              icon={Trash2}
              label={`Remove ${name}`}
              onClick={() => void edit('graph.delete', { file, name })}
            />
          )}
        </div>
      ))}
    </Section>
  );
}
