// A set of collision channels, by the names that the project gives them.
import { ChoiceField } from '../ui/fields';
import type { Point } from '../ui/Modal';
import { among, pick } from '../ui/picker';
import { choiceText } from './mixed';
import type { EditorProps } from './ValueEditor';

const ALL = 0xffffffff;

/** `names` goes by bit. Choosing a channel turns it on or off. */
export function ChannelsEditor(props: EditorProps<string> & { names: (string | null)[] }) {
  const { label, value, mixed, names, onChange } = props;
  const mask = mixed ? 0 : Number(value);
  const channels = names
    .map((name, bit) => ({ bit, name, isOn: ((mask >>> bit) & 1) === 1 }))
    .filter(({ name, isOn }) => name !== null || (isOn && mask !== ALL))
    .map(({ bit, name, isOn }) => ({
      value: String((mask ^ (1 << bit)) >>> 0),
      label: name ?? `Bit ${bit}`,
      current: isOn,
    }));
  const chosen = channels.filter(({ current }) => current).map((channel) => channel.label);
  async function choose(at: Point) {
    const whole = [
      { value: '0', label: 'None' },
      { value: String(ALL), label: 'Everything' },
    ].filter((choice) => !channels.some((channel) => channel.value === choice.value));
    const next = await pick(at, 'Turn a channel on or off', among([...channels, ...whole]));
    if (next !== undefined) onChange(next);
  }
  const text = mask === ALL ? 'Everything' : chosen.join(', ');
  return <ChoiceField label={label} {...choiceText(mixed, text)} onOpen={choose} />;
}
