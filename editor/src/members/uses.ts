// Listing where something is used.
import { call } from '../server/connection';
import type { File, Member } from '../server/types';
import { showNotes } from '../state/notes';
import { toast } from '../ui/toasts';

export async function showUses(file: File, member: Member) {
  const { uses, notes = [] } = await call('member.uses', { file, ...member });
  const places = uses.map((use) => ({
    ...use,
    severity: 'note' as const,
    code: 'use',
    message: use.node ? `node ${use.node}` : use.address === '.' ? '' : (use.address ?? ''),
  }));
  const count = uses.length === 1 ? '1 use' : `${uses.length} uses`;
  showNotes(`${count} of ${member.name}`, [...notes, ...places]);
  if (!uses.length && !notes.length) toast(`No file uses ${member.name}.`);
}
