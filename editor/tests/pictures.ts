// Images and models for the viewport's tests, and a way to see what it has drawn.
import { expect } from '@playwright/test';
import type { Editor } from './editor';

export const COLORS = { red: [1, 0, 0], green: [0, 1, 0], blue: [0, 0, 1], yellow: [1, 1, 0] };
export type Hue = keyof typeof COLORS;

/** A BMP file of 16 by 16 pixels, whose quarters are red, green, blue and yellow in reading order. */
export function quarters(hues: Hue[] = ['red', 'green', 'blue', 'yellow']) {
  const [side, start] = [16, 54];
  const file = Buffer.alloc(start + 3 * side * side);
  file.write('BM');
  [file.length, 0, start, 40, side, -side, 1 + (24 << 16)].forEach((number, index) =>
    file.writeInt32LE(number, 2 + 4 * index),
  );
  for (let at = 0; at < side * side; at++) {
    const hue = hues[(at % side >= side / 2 ? 1 : 0) + (at >= (side * side) / 2 ? 2 : 0)] ?? 'red';
    file.set(COLORS[hue].map((part) => 255 * part).reverse(), start + 3 * at);
  }
  return file;
}

/** An upright square from -1 to 1 with those quarters, a skin of two joints, and two instances. */
export function model(nodes: object[], uris: { buffer?: string; image?: string } = {}) {
  const data = [
    ['VEC3', [-1, 1, 0, -1, -1, 0, 1, 1, 0, 1, -1, 0]],
    ['VEC2', [0, 0, 0, 1, 1, 0, 1, 1]],
    ['VEC4', [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]],
    ['VEC3', [-3, 0, 0, 3, 0, 0]],
  ] as const;
  const parts = data.map(([, floats]) => Buffer.from(new Float32Array(floats).buffer));
  // The upper corners follow the second joint.
  parts.push(Buffer.from([1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0]));
  const bytes = Buffer.concat(parts);
  const isSkinned = nodes.some((node) => 'skin' in node);
  const skin = isSkinned && { WEIGHTS_0: 2, JOINTS_0: 4 };
  const json = {
    asset: { version: '2.0' },
    extensionsUsed: ['EXT_mesh_gpu_instancing', 'KHR_materials_unlit'],
    nodes,
    ...(isSkinned && { skins: [{ joints: [1, 2] }] }),
    meshes: [
      {
        primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1, ...skin }, mode: 5, material: 0 }],
      },
    ],
    materials: [
      {
        pbrMetallicRoughness: { baseColorTexture: { index: 0 } },
        extensions: { KHR_materials_unlit: {} },
      },
    ],
    textures: [{ source: 0 }],
    images: [{ uri: uris.image ?? `data:image/bmp;base64,${quarters().toString('base64')}` }],
    accessors: [
      ...data.map(([type, floats], bufferView) => ({
        type,
        bufferView,
        componentType: 5126,
        count: floats.length / Number(type.at(-1)),
        ...(!bufferView && { min: [-1, -1, 0], max: [1, 1, 0] }),
      })),
      { type: 'VEC4', bufferView: 4, componentType: 5121, count: 4 },
    ],
    bufferViews: parts.map(({ length }, index) => ({
      buffer: 0,
      byteLength: length,
      byteOffset: Buffer.concat(parts.slice(0, index)).length,
    })),
    buffers: [
      { byteLength: bytes.length, uri: uris.buffer ?? `data:;base64,${bytes.toString('base64')}` },
    ],
  };
  return { text: JSON.stringify(json), bytes };
}

export async function loaded(editor: Editor) {
  await expect(editor.panel('Viewport')).toHaveAttribute('aria-busy', 'false', { timeout: 60_000 });
  await editor.drawn();
}

/** For each hue, how many of the canvas's pixels have it, and the page's box around them. */
export async function look(editor: Editor) {
  await loaded(editor);
  const clip = await editor.page.locator('canvas').boundingBox();
  if (!clip) throw new Error('There is no canvas.');
  const png = (await editor.page.screenshot({ clip })).toString('base64');
  return editor.page.evaluate(
    async ({ png, clip, colors }) => {
      const image = await createImageBitmap(
        new Blob([Uint8Array.from(atob(png), (it) => it.charCodeAt(0))]),
      );
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
      context?.drawImage(image, 0, 0);
      const bytes = context?.getImageData(0, 0, image.width, image.height).data ?? [];
      function find(color: number[]) {
        let [count, left, top, right, bottom] = [0, Infinity, Infinity, 0, 0];
        const sum = { x: 0, y: 0 };
        for (let at = 0; at < bytes.length / 4; at++) {
          if (color.some((part, index) => Math.abs(255 * part - (bytes[4 * at + index] ?? 0)) > 12))
            continue;
          const [x, y] = [clip.x + (at % image.width), clip.y + Math.floor(at / image.width)];
          [left, top, right, bottom] = [
            Math.min(left, x),
            Math.min(top, y),
            Math.max(right, x),
            Math.max(bottom, y),
          ];
          count++;
          sum.x += x;
          sum.y += y;
        }
        return {
          count,
          mean: { x: sum.x / count, y: sum.y / count },
          x: (left + right) / 2,
          y: (top + bottom) / 2,
          width: right - left + 1,
          height: bottom - top + 1,
        };
      }
      return {
        red: find(colors.red),
        green: find(colors.green),
        blue: find(colors.blue),
        yellow: find(colors.yellow),
      };
    },
    { png, clip, colors: COLORS },
  );
}

/** The hues that are seen, in reading order of their means, since a gizmo has these hues too. */
export async function hues(editor: Editor) {
  return Object.entries(await look(editor))
    .filter(([, { count }]) => count > 200)
    .sort(([, { mean: a, count }], [, { mean: b }]) =>
      Math.abs(a.y - b.y) > Math.sqrt(count) / 4 ? a.y - b.y : a.x - b.x,
    )
    .map(([hue]) => hue)
    .join(' ');
}
