// What must be said above everything else: a server that is gone, and news of the journal.
import { X } from 'lucide-react';
import { useState } from 'react';
import { useOutbox } from '../server/outbox';
import type { Project } from '../server/types';
import { useSession } from '../state/session';
import { IconButton } from '../ui/controls';
import { FormDialog, FormInput } from '../ui/dialogs';
import { showOverlay } from '../ui/overlays';
import { Lacks } from './Lacks';
import { resumeAt } from './resume';

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function ResumeDialog({ project, onClose }: { project: Project; onClose: () => void }) {
  const [address, setAddress] = useState('');
  const resume = () => Promise.resolve().then(() => resumeAt(address.trim(), project));
  const title = 'Go on at the address that the new run printed';
  return (
    <FormDialog title={title} action="Go on" onSubmit={resume} onClose={onClose}>
      <FormInput label="Address" value={address} onChange={setAddress} />
    </FormDialog>
  );
}

function ServerGone({ project }: { project: Project }) {
  const held = useOutbox().length;
  const hasEdits = project.removed.length > 0 || project.files.some((file) => file.unsaved);
  const fate = project.journal.failure
    ? 'It could not keep your unsaved edits.'
    : 'Its next start has your unsaved edits.';
  const resume = () => showOverlay((close) => <ResumeDialog project={project} onClose={close} />);
  return (
    <p role="alert" className="banner">
      <span className="words">
        The editor’s server is gone: start it again. {hasEdits && fate}{' '}
        {held > 0 && `Only this page has ${counted(held, 'later edit')}, so go on from here.`}
      </span>
      <button className="button" onClick={() => void resume()}>
        Go on at its new address…
      </button>
    </p>
  );
}

function Notice({ text }: { text: string }) {
  const [isRead, setRead] = useState(false);
  if (isRead) return null;
  return (
    <p role="note" className="banner calm">
      <span className="words">{text}</span>
      <IconButton icon={X} label="Dismiss" onClick={() => setRead(true)} />
    </p>
  );
}

export function Banners({ project }: { project?: Project }) {
  const isLost = useSession(({ connection }) => connection === 'lost');
  if (isLost && project) return <ServerGone project={project} />;
  if (isLost) {
    return (
      <p role="alert" className="banner">
        The editor’s server does not answer. It serves five pages at most.
      </p>
    );
  }
  const { recovered = 0, failure, notice } = project?.journal ?? {};
  return (
    <>
      {project && <Lacks project={project} />}
      {failure && (
        <p role="alert" className="banner">
          Unsaved edits will be lost if the editor stops, since its journal cannot be written:{' '}
          {failure}
        </p>
      )}
      {recovered > 0 && (
        <Notice text={`The last run’s unsaved edits to ${counted(recovered, 'file')} are back.`} />
      )}
      {notice && <Notice text={notice} />}
    </>
  );
}
