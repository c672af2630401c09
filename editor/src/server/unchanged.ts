// Each edit brings every answer anew, though little in them differs.

const isCompound = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** Puts into `fresh` the equal parts of `before`, so that what shows them is not drawn again. */
export function keepUnchanged<T>(before: unknown, fresh: T): T {
  if (!isCompound(before) || !isCompound(fresh)) return fresh;
  const parts: Record<string, unknown> = fresh;
  const keys = Object.keys(parts);
  let isSame =
    Array.isArray(before) === Array.isArray(fresh) && Object.keys(before).length === keys.length;
  for (const key of keys) {
    parts[key] = keepUnchanged(before[key], parts[key]);
    isSame &&= parts[key] === before[key];
  }
  return isSame ? (before as T) : fresh;
}
