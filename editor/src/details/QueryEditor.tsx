// A tag query: its text, which the server checks, and buttons that add a tag to it.
import { Ban, Plus } from 'lucide-react';
import { chooseTag } from '../common/choosers';
import { IconButton } from '../ui/controls';
import { TextField } from '../ui/fields';
import { below, type Point } from '../ui/Modal';
import type { EditorProps } from './ValueEditor';

/** `query` is as the server writes it. */
function both(query: string, more: string) {
  if (!query) return more;
  const terms = /^all\((.*)\)$/.exec(query)?.[1] ?? query;
  return `all(${terms && `${terms}, `}${more})`;
}

export function QueryEditor({ label, value, mixed, onChange }: EditorProps<string>) {
  async function add(at: Point, forbids: boolean) {
    const tag = await chooseTag(at, []);
    if (!tag) return;
    const quoted = /[()]/.test(tag) ? `"${tag}"` : tag;
    onChange(both(mixed ? '' : value, forbids ? `none(${quoted})` : quoted));
  }
  return (
    <span className="inline grow">
      <TextField
        label={label}
        value={value}
        title="Such as all(Enemy, any(Status.Burning, exact(Status)), none(Immune))"
        placeholder="Anything"
        mixed={mixed !== undefined}
        multiline
        onCommit={onChange}
      />
      <IconButton
        icon={Plus}
        label={`Require a tag in ${label}`}
        onClick={(event) => void add(below(event), false)}
      />
      <IconButton
        icon={Ban}
        label={`Forbid a tag in ${label}`}
        onClick={(event) => void add(below(event), true)}
      />
    </span>
  );
}
