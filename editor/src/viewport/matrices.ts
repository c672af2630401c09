// The protocol's vectors and matrices, which are texts, as those of three.js.
import { Matrix4, Vector3, type Box3 } from 'three';
import type { Matrix } from '../server/types';

export const numbersOf = (text = '') => (text ? text.split(' ').map(Number) : []);

/** The items in runs of that length. */
export const inRuns = <T>(items: T[], length: number) =>
  Array.from({ length: Math.floor(items.length / length) }, (_, index) =>
    items.slice(index * length, (index + 1) * length),
  );

export const toVector = (text: string) => new Vector3().fromArray(numbersOf(text));

/** Each column lacks its fourth number. */
export function toMatrix(text: Matrix) {
  const matrix = new Matrix4();
  numbersOf(text).forEach((number, index) => {
    matrix.elements[index + Math.floor(index / 3)] = number;
  });
  return matrix;
}

export const fromMatrix = ({ elements }: Matrix4): Matrix =>
  elements.filter((_, index) => index % 4 < 3).join(' ');

/** Puts the cube from -1 to 1 where the box is. */
export const matrixOfBox = ({ min, max }: Box3) =>
  new Matrix4()
    .makeScale((max.x - min.x) / 2, (max.y - min.y) / 2, (max.z - min.z) / 2)
    .setPosition(min.clone().lerp(max, 0.5));

/** The same for a rectangle on the ground, given by its middle and its size. */
export const matrixOfRectangle = (x: number, z: number, width: number, depth: number) =>
  new Matrix4().makeScale(width / 2, 1, depth / 2).setPosition(x, 0, z);
