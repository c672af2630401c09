// Names and texts over the canvas. Of those that would cover each other, only the first is shown.
import type { ActorsView } from './ActorsView';
import { SELECTED } from './drawing/brushes';
import type { Label } from './drawing/Sketch';
import type { Navigation } from './Navigation';

const MOST_LABELS = 120;
const LONGEST = 60;
const CHARACTER_PIXELS = 6.5;
/** The screen is shared out in cells of this many pixels. */
const CELL = 20;
const BELOW_PIXELS = 6;

export class Labels {
  private readonly holder = document.createElement('div');
  private shown = new Map<HTMLElement, Label>();

  constructor(parent: HTMLElement) {
    this.holder.className = 'labels';
    parent.append(this.holder);
  }

  dispose() {
    this.holder.remove();
  }

  /** It looks at every actor in sight, so it is not for each frame of a large scene. */
  choose(view: ActorsView, navigation: Navigation, showsNames: boolean) {
    const taken = new Set<number>();
    this.shown = new Map();
    const offer = (label: Label) => {
      const point = this.shown.size < MOST_LABELS ? navigation.onScreen(label.position) : undefined;
      if (!point) return;
      const reach = (Math.min(label.text.length, LONGEST) * CHARACTER_PIXELS) / 2;
      const row = Math.floor(point.y / CELL) * 1000;
      const [first, last] = [
        row + Math.floor((point.x - reach) / CELL),
        row + Math.floor((point.x + reach) / CELL),
      ];
      for (let cell = first; cell <= last; cell++) if (taken.has(cell)) return;
      for (let cell = first; cell <= last; cell++)
        taken
          .add(cell - 1000)
          .add(cell)
          .add(cell + 1000);
      const span = document.createElement('span');
      span.textContent =
        label.text.length > LONGEST ? `${label.text.slice(0, LONGEST)}…` : label.text;
      if (label.color) span.style.color = `color(srgb ${label.color.slice(0, 3).join(' ')})`;
      this.shown.set(span, label);
    };
    const actors = showsNames ? view.distinctActors : [];
    for (const { labels } of view.sketches) labels.forEach(offer);
    const byRank = Map.groupBy(actors, ({ isSelected, name }) => (isSelected ? 0 : name ? 1 : 2));
    for (const actor of ([0, 1, 2] as const).flatMap((rank) => byRank.get(rank) ?? [])) {
      const { label: text, middle: position, isSelected } = actor;
      if (text && position)
        offer({ actor, position, text, color: isSelected ? SELECTED : undefined });
    }
    this.holder.replaceChildren(...this.shown.keys());
    this.place(navigation);
  }

  place(navigation: Navigation) {
    for (const [span, { position }] of this.shown) {
      const point = navigation.onScreen(position);
      span.hidden = !point;
      if (point)
        span.style.translate = `calc(${Math.round(point.x)}px - 50%) ${Math.round(point.y) + BELOW_PIXELS}px`;
    }
  }
}
