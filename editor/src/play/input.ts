// Turns keys and the mouse into the input actions that troupe.xml lists for them.
import { useEffect } from 'react';
import { call } from '../server/connection';
import { useQuery } from '../server/queries';
import type { InputKey } from '../server/types';
import { useSession } from '../state/session';
import { hasOverlay } from '../ui/overlays';
import { isTyping } from '../ui/shortcuts';

const POINTER = 'Pointer';
const BUTTONS = new Map([
  ['MouseLeft', 1],
  ['MouseRight', 2],
  ['MouseMiddle', 4],
]);

/** Keys go by their place on the keyboard, so that W, A, S and D lie together in any layout. */
const nameOf = ({ code }: KeyboardEvent) =>
  code.replace(/^(Key|Digit|Arrow)/, '').replace(/^(Shift|Control|Alt)(Left|Right)$/, '$1');

/** What is held, and what the game has been told of it. */
class Keyboard {
  private readonly held = new Map<string, number[] | undefined>();
  private readonly told = new Map<string, string>();
  private readonly outbox: { action: string; value: number[]; merges: boolean }[] = [];

  constructor(private readonly keys: InputKey[]) {}

  has = (key: string) => this.keys.some((row) => row.key === key);
  isHeld = (key: string) => this.held.has(key);

  /** Only the pointer has a value of its own. */
  set(key: string, isDown: boolean, value?: number[]) {
    if (isDown) this.held.set(key, value);
    else this.held.delete(key);
    for (const row of this.keys) if (row.key === key) this.tell(row.action, key === POINTER);
  }

  releaseAll = () => {
    for (const key of [...this.held.keys()]) this.set(key, false);
  };

  /** Two keys with one value count once, so W and Up together are no faster. */
  private valueOf(action: string) {
    const rows = this.keys.filter((row) => row.action === action && this.held.has(row.key));
    const values = rows.map((row) => this.held.get(row.key) ?? row.value);
    const distinct = [...new Map(values.map((value) => [value.join(), value])).values()];
    return [0, 1, 2].map((axis) => distinct.reduce((sum, value) => sum + (value[axis] ?? 0), 0));
  }

  /** One request is under way at a time, and a moving pointer replaces its own that waits. */
  private tell(action: string, merges: boolean) {
    const value = this.valueOf(action);
    if ((this.told.get(action) ?? '0,0,0') === value.join()) return;
    this.told.set(action, value.join());
    const last = this.outbox.length > 1 ? this.outbox.at(-1) : undefined;
    if (merges && last?.merges && last.action === action) last.value = value;
    else if (this.outbox.push({ action, value, merges }) === 1) void this.send();
  }

  private async send() {
    for (let next; (next = this.outbox[0]); this.outbox.shift()) {
      // The game may have stopped meanwhile.
      await call('play.input', { action: next.action, value: next.value }).catch(() => undefined);
    }
  }
}

type GroundAt = (event: MouseEvent) => number[];

/** Listens before the viewport's own tools do, and keeps from them what the game takes. */
function listen(keyboard: Keyboard, groundAt: GroundAt, signal: AbortSignal) {
  const take = (event: Event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  const isOnStage = ({ target }: Event) =>
    target instanceof Element ? target.closest('.stage') : null;

  function onKey(event: KeyboardEvent) {
    const key = nameOf(event);
    const isCommand = event.metaKey || (event.ctrlKey && !keyboard.has('Control'));
    const isForPage = isCommand || isTyping(event.target) || hasOverlay();
    const isDown = event.type === 'keydown';
    if (isDown ? !keyboard.has(key) || isForPage : !keyboard.isHeld(key)) return;
    take(event);
    keyboard.set(key, isDown);
  }

  // A second button that goes down or up is reported as a move.
  function onPointer(event: PointerEvent) {
    const stage = isOnStage(event);
    if (stage && keyboard.has(POINTER)) keyboard.set(POINTER, true, groundAt(event));
    for (const [key, bit] of BUTTONS) {
      const isDown = (event.buttons & bit) !== 0;
      const changes = event.button >= 0 && isDown !== keyboard.isHeld(key);
      if (!keyboard.has(key) || (isDown ? !stage || !changes : !keyboard.isHeld(key))) continue;
      take(event);
      stage?.closest<HTMLElement>('[tabindex]')?.focus();
      keyboard.set(key, isDown);
    }
  }

  const options = { capture: true, signal };
  for (const type of ['keydown', 'keyup'] as const) addEventListener(type, onKey, options);
  for (const type of ['pointerdown', 'pointerup', 'pointermove'] as const) {
    addEventListener(type, onPointer, options);
  }
  addEventListener('blur', keyboard.releaseAll, { signal });
}

/** For a viewport that shows the running world. Gives words for its footnote while the game has the keys. */
export function usePlayInput(stage: { groundAt: GroundAt } | undefined, isLive: boolean) {
  const isPlaying = useSession(({ play }) => play.state === 'playing') && isLive;
  const keys = useQuery('play.keys', isPlaying ? {} : null).data?.keys;
  useEffect(() => {
    if (!stage || !keys?.length) return;
    const keyboard = new Keyboard(keys);
    const listening = new AbortController();
    listen(keyboard, (event) => stage.groundAt(event), listening.signal);
    return () => {
      listening.abort();
      keyboard.releaseAll();
    };
  }, [stage, keys]);
  const names = [...new Set(keys?.map(({ key }) => key))].join(', ');
  return names && `The game has ${names} · pause it to select`;
}
