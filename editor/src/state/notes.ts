// The notes of the latest edit that had any.
import { create } from 'zustand';
import type { Problem } from '../server/types';

export const useNotes = create<{ edit: string; notes: Problem[] }>(() => ({ edit: '', notes: [] }));

export const dismissNotes = () => useNotes.setState({ notes: [] });

/** `edit` is what the history calls it. */
export function takeNotes(method: string, result: object, edit = '') {
  const { notes } = result as { notes?: Problem[] };
  if (notes) useNotes.setState({ edit, notes });
  else if (method === 'project.undo') dismissNotes();
}
