// Lets other panels turn the camera to the selection, without loading three.js.
import { Focus } from 'lucide-react';

export const framing = new EventTarget();

export const frameSelection = {
  label: 'Frame',
  icon: Focus,
  keys: 'F',
  run: () => void framing.dispatchEvent(new Event('frame')),
};
