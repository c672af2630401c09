// One pin of a node: its socket, its name, and its value.
import { Handle, Position } from '@xyflow/react';
import { RotateCcw, Unlink, Variable } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { titleCase } from '../common/looks';
import { edit } from '../server/queries';
import type { GraphNode, Pin, Value } from '../server/types';
import { classes } from '../ui/controls';
import { showMenu } from '../ui/menu';
import { atPointer } from '../ui/Modal';
import { useSurroundings } from './context';
import { pinAddress, pinColor, socketKey } from './flow';
import { GAP } from './layout';
import { InputValue, LiveValue } from './PinValue';

interface Props {
  node: GraphNode;
  pin: Pin;
  /** In place of its name. */
  children?: ReactNode;
  /** Only its socket is shown. */
  bare?: boolean;
}

export function PinView({ node, pin, children, bare }: Props) {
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

  const shape = pin.exec ? 'exec' : pin.type?.item ? 'array' : 'single';
  const isWrong = node.problems.some((problem) => problem.pin === pin.name);
  const isNameless = bare ?? (pin.exec && (pin.name === 'exec' || pin.name === 'then'));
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
      {children ??
        (!isNameless && (
          <span className={classes(isWrong && 'error', pin.spare && 'detail')}>{label}</span>
        ))}
      {!bare && !pin.output && !isWired && (
        <InputValue pin={pin} address={address} onChange={set} />
      )}
      {!bare && pin.output && <LiveValue address={address} pin={pin} />}
    </div>
  );
}
