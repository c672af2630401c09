// Context menus and drop-down menus.
import type { LucideIcon } from 'lucide-react';
import type { KeyboardEvent } from 'react';
import { Modal, type Point } from './Modal';
import { showOverlay } from './overlays';

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  keys?: string;
  disabled?: boolean;
  /** What its keys say while it is disabled. */
  whyDisabled?: string;
  run: () => unknown;
}

function moveFocus(event: KeyboardEvent) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>('button:enabled')];
  const index = items.findIndex((item) => item === document.activeElement);
  items.at((index + step) % items.length)?.focus();
}

/** A line separates the groups. */
export async function showMenu(at: Point, ...groups: MenuItem[][]) {
  const chosen = await showOverlay<MenuItem>((close) => (
    <Modal label="Menu" at={at} onClose={() => close()}>
      <div role="menu" className="menu" onKeyDown={moveFocus}>
        {groups.map((items, group) => (
          <div role="group" key={group}>
            {items.map((item, index) => (
              <button
                role="menuitem"
                key={index}
                disabled={item.disabled}
                onClick={() => close(item)}
              >
                <item.icon />
                <span className="grow">{item.label}</span>
                <kbd aria-hidden>{item.keys}</kbd>
              </button>
            ))}
          </div>
        ))}
      </div>
    </Modal>
  ));
  await chosen?.run();
}
