// Renaming a member, and its former names.
import { Eraser, History } from 'lucide-react';
import { edit } from '../server/queries';
import type { File, FormerNames, Member } from '../server/types';
import { IconButton, Section } from '../ui/controls';
import { ask, askName } from '../ui/dialogs';

export function askNewName(file: File, member: Member, onRenamed?: (name: string) => void) {
  async function submit(name: string) {
    await edit('member.rename', { file, ...member, new_name: name });
    onRenamed?.(name);
  }
  void askName({ title: `Rename ${member.name}`, action: 'Rename', name: member.name, submit });
}

// A scene's former path may hold spaces.
const namesIn = (was: string) =>
  was.trim().split(/\.scene\s*$/i.test(was) ? /(?<=\.scene)\s+/i : /\s+/);

async function forget(file: File, { was, ...member }: FormerNames) {
  const names = namesIn(was).map((name) => `“${name}”`);
  const answer = await ask(
    `Forget ${new Intl.ListFormat('en').format(names)}?`,
    `Older saves know ${member.parameter ?? (member.name || file)} only by a former name. ` +
      'They will no longer find it, and a new member that takes the name gets what they hold.',
    ['Forget'],
  );
  if (answer) await edit('member.forget', { file, ...member });
}

export function FormerNameList({ file, list }: { file: File; list: FormerNames[] }) {
  if (!list.length) return null;
  return (
    <Section title="Former names">
      {list.map((entry) => (
        <div
          key={JSON.stringify(entry)}
          role="listitem"
          className="row member-row"
          title="Older saves use it, so no new member can have it"
        >
          <History />
          <span className="grow">{namesIn(entry.was).join(', ')}</span>
          <span className="detail">
            now{' '}
            {entry.parameter
              ? `${entry.name}(${entry.parameter})`
              : entry.kind === 'file' && file.endsWith('.scene')
                ? file
                : entry.name}
          </span>
          <IconButton
            icon={Eraser}
            label={`Forget ${namesIn(entry.was).join(', ')}`}
            onClick={() => void forget(file, entry)}
          />
        </div>
      ))}
    </Section>
  );
}
