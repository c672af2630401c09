// Keeps a slow server from falling ever further behind a fast hand.

/** Runs one task at a time. Of those given meanwhile, only the last is run. */
export function latestOnly() {
  let next: (() => Promise<unknown>) | undefined;
  let upcoming: Promise<unknown> = Promise.resolve();
  function start() {
    const task = next;
    next = undefined;
    return task?.();
  }
  return (task: () => Promise<unknown>) => {
    if (!next) upcoming = upcoming.then(start, start);
    next = task;
    return upcoming;
  };
}
