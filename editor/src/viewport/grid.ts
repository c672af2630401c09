// The ground's grid, in cells of one unit, fading into the background towards its edge.
import * as three from 'three';
import { ORDER } from './drawing/brushes';

export const BACKGROUND = new three.Color('#1a1d22');
export const MAJOR_CELLS = 10;
const REACH = 40;
const MINOR = new three.Color('#333841');
const MAJOR = new three.Color('#565e6b');

export function createGrid() {
  const points: three.Vector3[] = [];
  const colors: number[] = [];
  function add(x: number, z: number, color: three.Color) {
    points.push(new three.Vector3(x, 0, z));
    colors.push(...color.clone().lerp(BACKGROUND, Math.min(1, Math.hypot(x, z) / REACH)));
  }
  for (let line = -REACH; line <= REACH; line++) {
    const color = line % MAJOR_CELLS ? MINOR : MAJOR;
    for (let step = -REACH; step < REACH; step++) {
      for (const end of [step, step + 1]) add(line, end, color);
      for (const end of [step, step + 1]) add(end, line, color);
    }
  }
  const geometry = new three.BufferGeometry()
    .setFromPoints(points)
    .setAttribute('color', new three.Float32BufferAttribute(colors, 3));
  const material = new three.LineBasicMaterial({ vertexColors: true, depthWrite: false });
  return Object.assign(new three.LineSegments(geometry, material), { renderOrder: ORDER.grid });
}
