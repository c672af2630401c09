// What the viewport draws, and getting around in it.
import { expect } from '@playwright/test';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { middleOf, test, type Editor } from './editor';
import { hues, loaded, look, model, quarters } from './pictures';

const GAME = resolve(process.env.TROUPE_GAME ?? '../build/tests/editor/editor_game');
const UPRIGHT = 'red green blue yellow';

/** Writes the files into the folder art, and makes a prefab of each model and map. */
function importAll(editor: Editor, files: Record<string, string | Buffer>) {
  editor.write('troupe.xml', '<project/>');
  for (const folder of ['art', 'made']) mkdirSync(editor.path(folder), { recursive: true });
  for (const [name, bytes] of Object.entries(files))
    writeFileSync(editor.path(`art/${name}`), bytes);
  for (const name of Object.keys(files).filter((it) => /\.(gltf|tmx)$/.test(it))) {
    const made = editor.tool(
      'import',
      `art/${name}`,
      '-o',
      `made/${name.replace(/\..*/, '')}.prefab`,
    );
    expect(made.status, made.stderr).toBe(0);
  }
}

async function open(editor: Editor, name: string) {
  await editor.panel('Project').getByRole('searchbox').fill(name);
  await editor
    .panel('Project')
    .getByRole('option', { name: `${name}.prefab` })
    .dblclick();
  await expect(editor.row(name)).toBeVisible();
  await loaded(editor);
}

const map = (attributes: string, inside: string, side = 1, image = 'tiles.bmp') =>
  `<map ${attributes} width="${side}" height="${side}" tilewidth="16" tileheight="16">
    <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="1" columns="1">
      <image source="${image}" width="16" height="16"/></tileset>${inside}</map>`;
const layer = (cells: number | string, side = 1) =>
  `<layer id="1" width="${side}" height="${side}"><data encoding="csv">${cells}</data></layer>`;
const flagged = (flags: number) => flags * 2 ** 28 + 1;
const ORTHOGONAL = 'orientation="orthogonal"';

test('a model has its texture, its instances and its bones', async ({ editor, page }) => {
  const plain = model([{ name: 'Sign', mesh: 0 }], { buffer: 'a%20b.bin', image: 'tiles.bmp' });
  const instancing = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 3 } } };
  importAll(editor, {
    'Plain.gltf': plain.text,
    'a b.bin': plain.bytes,
    'tiles.bmp': quarters(),
    'Twice.gltf': model([{ mesh: 0, scale: [-1, 1, 1], extensions: instancing }]).text,
    'Tall.gltf': model([
      { mesh: 0, skin: 0 },
      { name: 'Hip', children: [2] },
      { name: 'Neck', translation: [0, 2, 0] },
    ]).text,
  });
  await editor.start({ 'main.scene': '<scene><actor id="post" class="Plain"/></scene>' });
  await editor.button('Front').click();
  expect(await hues(editor)).toBe(UPRIGHT);
  await expect(editor.panel('Viewport').getByText('Sign')).toBeVisible();
  await editor.button('Names').click();
  await expect(editor.panel('Viewport').getByText('Sign')).toBeHidden();
  writeFileSync(editor.path('art/tiles.bmp'), quarters(['yellow', 'blue', 'green', 'red']));
  await expect.poll(() => hues(editor)).toBe('yellow blue green red');
  const { red } = await look(editor);
  await page.mouse.click(red.x, red.y);
  await expect(editor.row('post')).toHaveAttribute('aria-selected', 'true');

  await open(editor, 'Twice');
  await editor.button('Front').click();
  const twice = await look(editor);
  expect(twice.red.width / twice.red.height).toBeGreaterThan(6);
  expect(twice.red.x).toBeGreaterThan(twice.green.x);

  await open(editor, 'Tall');
  await editor.button('Front').click();
  const tall = await look(editor);
  expect(tall.red.height / tall.red.width).toBeCloseTo(2, 0);
  // The bone's wires cross the mesh.
  expect(tall.blue.count).toBeLessThan(0.995 * tall.blue.width * tall.blue.height);
});

test('a file that is missing or outside the project is named, and not read', async ({ editor }) => {
  symlinkSync(resolve('package.json'), editor.path('link.bmp'));
  importAll(editor, {
    'Far.gltf': model([{ mesh: 0 }], { buffer: 'http://example.invalid/far.bin' }).text,
    'Above.gltf': model([{ mesh: 0 }], { image: '../../above.png' }).text,
    'Bare.tmx': map(ORTHOGONAL, layer(1), 1, 'gone.png'),
    'Linked.tmx': map(ORTHOGONAL, layer(1), 1, '../link.bmp'),
  });
  const actors = ['Far', 'Above', 'Bare', 'Linked'].map(
    (it) => `<actor id="${it}" class="${it}"/>`,
  );
  await editor.start({ 'main.scene': `<scene>${actors.join('')}</scene>` });
  await editor.panel('Viewport').getByText('4 reasons').click();
  await expect(editor.panel('Viewport').getByRole('group').getByRole('paragraph')).toHaveText([
    /Far.gltf are drawn as boxes: http:\S+ is outside the project/,
    /above.png is outside the project, so art\/Above.gltf is drawn without that texture/,
    /art\/gone.png is missing/,
    /link.bmp is outside the project/,
  ]);
  await open(editor, 'Bare');
  const { x, y } = await middleOf(editor.page.locator('canvas'));
  await editor.page.mouse.click(x + 40, y + 40);
  await expect(editor.row('l1')).toHaveAttribute('aria-selected', 'true');
  writeFileSync(editor.path('art/gone.png'), quarters());
  await expect.poll(() => hues(editor)).toBe(UPRIGHT);
  await expect(editor.panel('Viewport').getByRole('group')).toBeHidden();
});

test('tiles, tile objects and image layers are drawn as Tiled turns them', async ({ editor }) => {
  const stagger = 'staggeraxis="y" staggerindex="odd"';
  const object = `<objectgroup id="1"><object id="1" gid="${flagged(8)}" y="16" rotation="90"/></objectgroup>`;
  const maps = {
    Across: [map(ORTHOGONAL, layer(flagged(8))), 'green red yellow blue'],
    Down: [map('orientation="isometric"', layer(flagged(4))), 'blue yellow red green'],
    Diagonal: [
      map(`orientation="staggered" ${stagger}`, layer(flagged(2 + 8))),
      'blue red yellow green',
    ],
    Hexagons: [
      map(`orientation="hexagonal" hexsidelength="8" ${stagger}`, layer(flagged(2))),
      'red blue green yellow',
    ],
    Thing: [map(ORTHOGONAL, object), 'yellow green blue red'],
    Backdrop: [
      map(ORTHOGONAL, '<imagelayer id="1"><image source="tiles.bmp"/></imagelayer>'),
      UPRIGHT,
    ],
  } as const;
  const files = Object.entries(maps).map(([name, [text]]) => [`${name}.tmx`, text] as const);
  importAll(editor, { 'tiles.bmp': quarters(), ...Object.fromEntries(files) });
  await editor.start({ 'main.scene': '<scene/>' });
  for (const [name, [, expected]] of Object.entries(maps)) {
    await open(editor, name);
    await expect(editor.button('Top')).toHaveAttribute('aria-pressed', 'true');
    await expect.poll(() => hues(editor), name).toBe(expected);
  }
});

test('a map that is dropped into an empty scene is framed', async ({ editor, page }) => {
  importAll(editor, { 'tiles.bmp': quarters(), 'Land.tmx': map(ORTHOGONAL, layer(1)) });
  await editor.start({ 'main.scene': '<scene/>' });
  await loaded(editor);
  await editor.file('made/Land.prefab').dragTo(page.locator('canvas'));
  await expect.poll(() => hues(editor)).toBe(UPRIGHT);
});

test('a map of a million cells shows its tiles from close by', async ({ editor, page }) => {
  const cells = layer(Array(1e6).fill(1).join(), 1000);
  importAll(editor, {
    'tiles.bmp': quarters(['red', 'red', 'red', 'blue']),
    'Land.tmx': map(ORTHOGONAL, cells, 1000),
  });
  await editor.start({
    'main.scene': `<scene><actor id="land" class="Land"/><actor id="well" class="Actor">
      <set name="position" value="9000 0 7000"/></actor></scene>`,
  });
  expect(await hues(editor)).toBe('');
  await editor.row('well').click();
  await editor.button('Frame').click();
  const { x, y } = await middleOf(page.locator('canvas'));
  await page.mouse.move(x, y);
  await page.mouse.wheel(0, -3000);
  await expect.poll(async () => (await look(editor)).blue.count).toBeGreaterThan(50_000);
  // A position moves in steps that suit a map of this size.
  await editor.drag(editor.property('Position').getByTitle('Drag to change').first(), [10, 0]);
  await expect(editor.field('Position X')).toHaveValue('9200');
});

test("a game's class draws itself, and follows its values", async ({ editor }) => {
  const mill =
    '<actor id="mill" name="sheet.bmp" class="Mill"><set name="speed" value="2"/></actor>';
  writeFileSync(editor.path('sheet.bmp'), quarters());
  await editor.start({ 'main.scene': `<scene>${mill}</scene>` }, GAME);
  for (const place of ['the game', 'the file']) {
    if (place === 'the file') await editor.file('main.scene').dblclick();
    await expect(editor.panel('Viewport').getByText('<b>Flour</b>')).toBeVisible();
    const shape = async () => {
      const { red, blue } = await look(editor);
      return Math.round(red.width / blue.width);
    };
    await expect.poll(shape, place).toBe(2);
    await expect
      .poll(async () => {
        const { green, blue } = await look(editor);
        return Math.round((2 * green.width) / blue.width);
      })
      .toBe(2);
    await editor.row('sheet.bmp').click();
    await editor.type('Speed', '4');
    await editor.row('main').click();
    await expect.poll(shape, place).toBe(4);
  }
});

const ROW = ['a', 'b', 'c'].map(
  (id, index) =>
    `<actor id="${id}" class="Actor"><set name="position" value="${index} ${index} 0"/></actor>`,
);

test('a box and Ctrl+A select, and Escape cancels a drag', async ({ editor, page }) => {
  await editor.start({ 'main.scene': `<scene>${ROW.join('')}</scene>` });
  const selected = page.getByRole('treeitem', { selected: true });
  await loaded(editor);
  await editor.button('Front').click();
  const { x, y } = await middleOf(page.locator('canvas'));
  await page.mouse.move(x + 300, y - 230);
  await page.mouse.down();
  await page.mouse.move(x - 30, y + 30, { steps: 2 });
  await page.mouse.up();
  await expect(selected).toHaveText([/^b/, /^c/]);
  await page.keyboard.press('Control+a');
  await expect(selected).toHaveCount(3);

  await editor.row('b').click();
  await page.keyboard.press('e');
  await expect(editor.button('Rotate')).toHaveAttribute('aria-pressed', 'true');
  await page.keyboard.press('w');
  await page.getByLabel('Search objects').press('r');
  await page.getByLabel('Search objects').clear();
  await expect(editor.button('Move')).toHaveAttribute('aria-pressed', 'true');

  await page.mouse.move(x, y - 45);
  await page.mouse.down();
  await page.mouse.move(x, y - 120, { steps: 2 });
  await expect(editor.field('Position Y')).toHaveValue(/^1\.\d{1,3}$/);
  await page.keyboard.press('Escape');
  await page.mouse.move(x, y - 150);
  await page.mouse.up();
  await expect(editor.field('Position Y')).toHaveValue('1');
  await expect(editor.status()).toHaveText('All saved');
  await expect(editor.button('Redo')).toBeDisabled();
  await expect(selected).toHaveText([/^b/]);
});

test('each kind of shape has its own outline, which Shapes hides', async ({ editor, page }) => {
  const kinds = ['Sphere', 'Box', 'Capsule'];
  const prefab = (kind: string) =>
    `<prefab name="${kind}Body"><component id="shape" class="${kind}Shape"/></prefab>`;
  await editor.start({
    'main.scene': '<scene/>',
    ...Object.fromEntries(kinds.map((kind) => [`${kind}Body.prefab`, prefab(kind)])),
  });
  async function middle() {
    await loaded(editor);
    const { x, y } = await middleOf(page.locator('canvas'));
    const clip = { x: x - 150, y: y - 150, width: 300, height: 300 };
    return (await page.screenshot({ clip })).toString('base64');
  }
  const pictures = new Set<string>();
  for (const kind of kinds) {
    await editor.file(`${kind}Body.prefab`).dblclick();
    await expect(page.getByRole('treeitem').first()).toContainText(`${kind}Body`);
    const shown = await middle();
    await editor.button('Shapes').click();
    await expect.poll(middle, kind).not.toBe(shown);
    await editor.button('Shapes').click();
    await expect.poll(middle, kind).toBe(shown);
    pictures.add(shown);
  }
  expect(pictures.size).toBe(kinds.length);
});

test('the side view looks along X', async ({ editor, page }) => {
  const inDepth = ROW.join('').replace(/"(\d) (\d) 0"/g, '"0 $2 $1"');
  await editor.start({ 'main.scene': `<scene>${inDepth}</scene>` });
  await loaded(editor);
  await editor.button('Side').click();
  const { x, y } = await middleOf(page.locator('canvas'));
  await page.mouse.move(x - 300, y - 230);
  await page.mouse.down();
  await page.mouse.move(x - 30, y + 230, { steps: 2 });
  await page.mouse.up();
  await expect(page.getByRole('treeitem', { selected: true })).toHaveText([/^c/]);
});

test('all of 100,000 actors are drawn, and an edit fetches only itself', async ({
  editor,
  page,
}) => {
  const place = (n: number) => (n < 99_999 ? `${n % 300} 0 ${Math.floor(n / 300)}` : '-100 0 166');
  const actors = Array.from(
    { length: 100_000 },
    (_, n) => `<actor id="a${n}" class="Actor"><set name="position" value="${place(n)}"/></actor>`,
  );
  await editor.start({ 'main.scene': `<scene>\n${actors.join('\n')}\n</scene>` });
  await loaded(editor);
  await expect(editor.button('Top')).toHaveAttribute('aria-pressed', 'true');
  const sizes: number[] = [];
  page.on('response', (response) => sizes.push(Number(response.headers()['content-length'])));
  const { x, y } = await middleOf(page.locator('canvas'));
  await page.mouse.move(x - 350, y - 50);
  await page.mouse.down();
  await page.mouse.move(x - 200, y + 50);
  await page.mouse.up();
  await expect(editor.row('a99999')).toHaveAttribute('aria-selected', 'true');
  await page.keyboard.press('Delete');
  await expect(editor.row('a99999')).toBeHidden();
  await page.keyboard.press('Control+z');
  await expect(editor.status()).toHaveText('All saved');
  expect(Math.max(...sizes)).toBeLessThan(100_000);
  await editor.row('a99998').click();
  await page.keyboard.press('End');
  await expect(editor.row('a99999')).toBeInViewport();
  expect(await page.getByRole('treeitem').count()).toBeLessThan(60);
  await page.getByLabel('Search objects').fill('a54321');
  await expect(page.getByRole('treeitem')).toHaveText([/main/, /a54321/]);
});
