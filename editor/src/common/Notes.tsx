// What an edit did besides what it was asked. It stays until it is dismissed or undone, so that each
// place can be visited.
import { Info, X } from 'lucide-react';
import { dismissNotes, useNotes } from '../state/notes';
import { goTo } from '../state/workspace';
import { IconButton } from '../ui/controls';
import { FIRST_MEMBERS, Paged } from '../ui/Paged';

export function Notes() {
  const { title, notes } = useNotes();
  if (!notes.length) return null;
  return (
    <section className="notes" aria-label="Notes" aria-live="polite">
      <header>
        <Info />
        <h3 className="grow">{title}</h3>
        <IconButton icon={X} label="Dismiss notes" onClick={dismissNotes} />
      </header>
      <div className="scroll">
        <Paged items={notes} first={FIRST_MEMBERS}>
          {(note, index) => (
            <button key={index} onClick={() => goTo(note)}>
              <span className="detail">{note.file}</span> {note.message}
            </button>
          )}
        </Paged>
      </div>
    </section>
  );
}
