// The notes of the latest edit that had any, or the uses that were last looked for.
import { create } from 'zustand';
import type { Problem } from '../server/types';

export const useNotes = create<{ title: string; notes: Problem[] }>(() => ({
  title: '',
  notes: [],
}));

export const showNotes = (title: string, notes: Problem[]) => useNotes.setState({ title, notes });

export const dismissNotes = () => useNotes.setState({ notes: [] });

/** `edit` is what the history calls it. */
export function takeNotes(method: string, result: object, edit = '') {
  const { notes } = result as { notes?: Problem[] };
  if (notes)
    showNotes(`“${edit}” ${method.startsWith('import.') ? 'has remarks' : 'also affected'}`, notes);
  else if (method === 'project.undo') dismissNotes();
}
