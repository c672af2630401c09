// The properties of the selected object, and of its components.
import { Plus, SquareArrowOutUpRight, Trash2 } from 'lucide-react';
import { useMemo, useState } from 'react';
import { KIND_ICONS, objectLabel, titleCase } from '../common/looks';
import { addComponent, deleteObjects } from '../common/objectCommands';
import { ObjectId } from '../members/ObjectId';
import { FeatureState } from '../play/InitStates';
import { Explanations } from '../play/Systems';
import { edit, useQuery } from '../server/queries';
import type { Address, Details, Named, Property, Where } from '../server/types';
import { openFile, useWhere, type Tab } from '../state/workspace';
import { Hint, IconButton, matches, Panel, SearchBox, Section } from '../ui/controls';
import { TextField } from '../ui/fields';
import { below } from '../ui/Modal';
import { FIRST_MEMBERS, Paged } from '../ui/Paged';
import { Leftovers } from './Leftovers';
import { PropertyRow } from './PropertyRow';

const MOST_COMPONENTS = 30;
export const NO_OTHERS: Address[] = [];

interface Shared {
  tab: Tab;
  where: Where;
  search: string;
}

const found = (details: Details, search: string) =>
  details.properties.filter(({ name }) => matches(`${name} ${titleCase(name)}`, search));

function rows(where: Where, address: Address, properties: Property[], others = NO_OTHERS) {
  return (
    <Paged items={properties} first={FIRST_MEMBERS}>
      {(property) => <PropertyRow key={property.name} {...{ where, address, others, property }} />}
    </Paged>
  );
}

function OpenClass({ details, tab }: { details: Details; tab: Tab }) {
  const file = details.class_file;
  if (!file || file === tab.file) return null;
  const label = `Open ${details.class}`;
  return <IconButton icon={SquareArrowOutUpRight} label={label} onClick={() => openFile(file)} />;
}

function ComponentSection({ tab, where, search, component }: Shared & { component: Named }) {
  const { address } = component;
  const { data } = useQuery('object.details', { ...where, address });
  const properties = data ? found(data, search) : [];
  if (!data || !(properties.length || data.leftovers.length)) return null;
  const tools = (
    <>
      <span className="detail">{component.name !== component.class && objectLabel(component)}</span>
      <OpenClass details={data} tab={tab} />
      {'file' in where && (
        <IconButton
          icon={Trash2}
          label="Remove component"
          onClick={() => void deleteObjects(tab.file, [address])}
        />
      )}
    </>
  );
  return (
    <Section title={component.class} tools={tools}>
      <Leftovers where={where} details={data} />
      <Explanations text={data.explanations} />
      {rows(where, address, properties)}
    </Section>
  );
}

function Heading({ tab, where, details }: Shared & { details: Details }) {
  const { address } = details;
  const Icon = KIND_ICONS[details.kind];
  return (
    <div className="inline details-heading">
      <Icon className={details.class_file ? 'prefab' : ''} />
      <TextField
        label="Name"
        disabled={'live' in where || address === '.' || tab.selection.length > 1}
        placeholder={objectLabel(details)}
        value={details.name}
        onCommit={(name) => edit('object.rename', { file: tab.file, address, name })}
      />
      <span className="detail whole">{details.class}</span>
      <OpenClass details={details} tab={tab} />
    </div>
  );
}

export function ObjectDetails({
  details,
  others,
  ...shared
}: Shared & { details: Details; others: Address[] }) {
  const { tab, where, search } = shared;
  const { address, features = [] } = details;
  const components = others.length ? [] : details.components;
  // What every object has goes with the first class that says more.
  const first = details.properties.find(({ owner }) => owner !== 'Object')?.owner ?? 'Object';
  const groups = Map.groupBy(found(details, search), ({ owner }) =>
    owner === 'Object' ? first : owner,
  );
  return (
    <div className="scroll" tabIndex={-1}>
      {others.length > 0 && <Hint>Edits go to all {others.length + 1} selected objects.</Hint>}
      {!others.length && <Leftovers where={where} details={details} />}
      {!others.length && <Explanations text={details.explanations} />}
      {features.length > 0 && (
        <Section title="Init states">
          {features.map((feature) => (
            <div className="property" key={feature.name}>
              <span className="grow">{feature.name}</span>
              <FeatureState feature={feature} />
            </div>
          ))}
        </Section>
      )}
      {[...groups].map(([owner, properties]) => (
        <Section key={owner} title={owner}>
          {rows(where, address, properties, others)}
        </Section>
      ))}
      {components.slice(0, MOST_COMPONENTS).map((component) => (
        <ComponentSection key={component.address} component={component} {...shared} />
      ))}
      {components.length > MOST_COMPONENTS && (
        <Hint>Its other components are in the outliner.</Hint>
      )}
      {'file' in where && details.kind === 'actor' && !others.length && (
        <button
          className="button add-component"
          onClick={(event) => void addComponent(below(event), tab.file, address)}
        >
          <Plus /> Add component
        </button>
      )}
    </div>
  );
}

export function DetailsPanel({ tab }: { tab: Tab }) {
  const [search, setSearch] = useState('');
  const where = useWhere(tab.file);
  const address = tab.selection.at(-1);
  const earlier = useMemo(() => tab.selection.slice(0, -1), [tab.selection]);
  const question = address ? { ...where, address, others: earlier } : null;
  const { data, asked } = useQuery('object.details', question);
  // Until the answer for a new selection is here, edits go to the objects that are shown.
  const others = asked?.others ?? NO_OTHERS;
  const shared = { tab, where, search };
  const note = 'live' in where && <span className="badge good">live: edits are not saved</span>;
  return (
    <Panel title="Details" tools={note}>
      {data ? (
        <>
          <Heading key={`heading ${data.address}`} details={data} {...shared} />
          {'file' in where && !others.length && <ObjectId tab={tab} details={data} />}
          <SearchBox label="Search properties" value={search} onChange={setSearch} />
          <ObjectDetails key={data.address} details={data} others={others} {...shared} />
        </>
      ) : (
        <Hint>Select an object to see its properties.</Hint>
      )}
    </Panel>
  );
}
