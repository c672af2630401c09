// Values that differ among the selected objects.
import type { Mixed } from '../server/types';

export const MIXED = 'Mixed';

export const mixedPart = (mixed: Mixed | undefined, part: number | string) =>
  mixed === true ? mixed : mixed && Object.hasOwn(mixed, part) ? mixed[part] : undefined;

/** What a field that opens a picker shows. */
export const choiceText = (mixed: Mixed | undefined, text: string, empty?: string) =>
  mixed ? { text: '', empty: MIXED } : { text, empty };
