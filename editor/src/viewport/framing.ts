// What other panels need of the viewport, without loading three.js.
import { Focus } from 'lucide-react';
import { create } from 'zustand';

export const framing = new EventTarget();

export const frameSelection = {
  label: 'Frame',
  icon: Focus,
  keys: 'F',
  run: () => void framing.dispatchEvent(new Event('frame')),
};

export const USUAL_STEP = 0.02;

/** What a pixel of a drag adds to a length. A unit may be a metre or a pixel. */
export const useLengthStep = create(() => USUAL_STEP);

export function followContentSize(radius: number) {
  const power = radius >= 20 ? Math.floor(Math.log10(radius / 2)) : radius && radius < 0.2 ? -1 : 0;
  useLengthStep.setState(USUAL_STEP * 10 ** power, true);
}
