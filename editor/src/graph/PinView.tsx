// One pin of a node: its socket, its name, and its value.
import { Handle, Position } from '@xyflow/react';
import { Pencil, RotateCcw, Unlink, Variable } from 'lucide-react';
import { use, type MouseEvent } from 'react';
import { titleCase } from '../common/looks';
import { ValueEditor } from '../details/ValueEditor';
import { edit } from '../server/queries';
import type { GraphNode, Pin, Value } from '../server/types';
import { classes, IconButton } from '../ui/controls';
import { showMenu } from '../ui/menu';
import { atPointer } from '../ui/Modal';
import { LiveValues, useSurroundings } from './context';
import { pinAddress, pinColor, socketKey } from './flow';
import { GAP } from './layout';

/** A live number has little room between two nodes. Its tooltip has every digit. */
function shortened(text: string, { type }: Pin) {
  if (type?.kind !== 'float' && type?.kind !== 'vector') return text;
  const round = (part: string) => Number(part).toPrecision(Math.max(3, part.indexOf('.')));
  return text.replace(/\d+\.\d+/g, (part) => String(Number(round(part))));
}

function LiveValue({ address, pin }: { address: string; pin: Pin }) {
  const live = use(LiveValues)?.[address];
  return live !== undefined && <output title={live}>{shortened(live, pin)}</output>;
}

export function PinView({ node, pin }: { node: GraphNode; pin: Pin }) {
  const { actions, wired, targets } = useSurroundings();
  const { place } = actions;
  const address = pinAddress(node.id, pin);
  const label = titleCase(pin.name);
  const socket = { pin: address, output: pin.output };
  const key = socketKey(address, pin.output);
  const isWired = wired.has(key);
  const unwire = () => actions.unwire(socket);
  const set = (value: Value | null) => edit('graph.set', { ...place, ...socket, value });

  function onMenu(event: MouseEvent) {
    event.preventDefault();
    event.stopPropagation();
    const { left, right, bottom } = event.currentTarget.getBoundingClientRect();
    const beside = { x: pin.output ? right + GAP : left - GAP, y: bottom };
    void showMenu(atPointer(event), [
      {
        label: 'Promote to Variable',
        icon: Variable,
        disabled: !pin.type || !pin.wireable,
        run: () => actions.promote(beside, socket),
      },
      { label: 'Break wires', icon: Unlink, keys: 'Alt+click', disabled: !isWired, run: unwire },
      { label: 'Reset', icon: RotateCcw, disabled: pin.value === undefined, run: () => set(null) },
    ]);
  }

  const takes = !pin.output && !isWired && pin.type;
  // Showing a zero would be wrong: the node leaves it alone.
  const isUnused = pin.spare && pin.value === undefined;
  const shape = pin.exec ? 'exec' : pin.type?.item ? 'array' : 'single';
  const isWrong = node.problems.some((problem) => problem.pin === pin.name);
  const isNameless = pin.exec && (pin.name === 'exec' || pin.name === 'then');
  return (
    <div
      className={classes('pin', targets && !targets.has(key) && 'refuses')}
      title={`${pin.name}: ${pin.exec ? 'exec' : (pin.type?.name ?? 'any type')}`}
      onContextMenu={onMenu}
    >
      <Handle
        id={address}
        type={pin.output ? 'source' : 'target'}
        position={pin.output ? Position.Right : Position.Left}
        isConnectable={pin.wireable}
        aria-label={`${pin.name} ${pin.output ? 'output' : 'input'}`}
        className={classes(shape, isWired && 'wired', !pin.wireable && 'absent')}
        style={{ color: pinColor(pin) }}
        onClick={(event) => event.altKey && isWired && void unwire()}
      />
      {!isNameless && (
        <span className={classes(isWrong && 'error', pin.spare && 'detail')}>{label}</span>
      )}
      {takes && isUnused && (
        <IconButton
          icon={Pencil}
          label={`Give ${label} a value`}
          className="nodrag detail"
          onClick={() => void set(takes.zero)}
        />
      )}
      {takes && !isUnused && (
        <span className={`pin-value of-${takes.kind}`}>
          <ValueEditor
            label={label}
            type={takes}
            value={pin.value ?? takes.zero}
            owner={{
              where: { file: place.file },
              emptyReference: pin.name === 'target' ? 'Self' : undefined,
            }}
            onChange={set}
          />
        </span>
      )}
      {pin.output && <LiveValue address={address} pin={pin} />}
    </div>
  );
}
