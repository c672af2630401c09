// The cases of a switch. A file has a case only once it is wired, so until then the page holds it.
import { Plus } from 'lucide-react';
import { useState } from 'react';
import { ValueEditor } from '../details/ValueEditor';
import { edit } from '../server/queries';
import type { GraphNode, Pin, Type } from '../server/types';
import { IconButton } from '../ui/controls';
import { useSurroundings } from './context';
import { pinAddress } from './flow';
import { PinView } from './PinView';

const UNWIRED_CASE = { output: true, exec: true, type: null, spare: true, wireable: true };

/** A tag or a class starts as none, and is then chosen from its picker. */
function unusedValue({ kind }: Type, taken: Set<string>) {
  if (kind !== 'int' && kind !== 'string') return '';
  const prefix = kind === 'string' ? 'case ' : '';
  let number = 0;
  while (taken.has(`${prefix}${number}`)) number++;
  return `${prefix}${number}`;
}

interface Props {
  node: GraphNode;
  type: Type;
  /** Hears that the sockets have changed. */
  onChange: () => void;
}

export function Cases({ node, type, onChange }: Props) {
  const { place } = useSurroundings().actions;
  const [added, setAdded] = useState<string[]>([]);
  const [otherwise, ...wired] = node.pins.filter(({ output }) => output);
  const taken = new Set([otherwise?.name ?? '', ...wired.map(({ name }) => name)]);
  const unwired = [...new Set(added)]
    .filter((name) => !taken.has(name))
    .map((name): Pin => ({ name, ...UNWIRED_CASE }));

  function change(names: string[]) {
    setAdded(names);
    onChange();
  }

  async function rename(pin: Pin, value: string) {
    if (!pin.spare)
      await edit('graph.set_case', { ...place, pin: pinAddress(node.id, pin), value });
    change(added.map((name) => (name === pin.name ? value : name)));
  }

  return (
    <>
      {[...wired, ...unwired].map((pin, index) => (
        <PinView key={pin.name} node={node} pin={pin}>
          <span className={`pin-value of-${type.kind}`}>
            <ValueEditor
              label={`Case ${index + 1}`}
              type={type}
              value={pin.name}
              owner={{ where: { file: place.file } }}
              onChange={(value) => typeof value === 'string' && rename(pin, value)}
            />
          </span>
        </PinView>
      ))}
      {otherwise && <PinView node={node} pin={otherwise} />}
      <div className="pin">
        <IconButton
          icon={Plus}
          label="Add case"
          className="nodrag detail"
          onClick={() => change([...added, unusedValue(type, new Set([...taken, ...added]))])}
        >
          Add case
        </IconButton>
      </div>
    </>
  );
}
