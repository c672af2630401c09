// Edits outlast the server, and files that vanish, move or come from an import.
import { expect } from '@playwright/test';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { test, type Editor } from './editor';

const SCENE = `<scene>
  <actor id="lamp" name="Lamp" class="Actor">
    <set name="position" value="1 2 3"/>
  </actor>
</scene>
`;

async function moveLamp(editor: Editor) {
  await editor.start({ 'main.scene': SCENE });
  await editor.row('Lamp').click();
  await editor.type('Position X', '7');
  await expect(editor.file('main.scene').getByLabel('Unsaved')).toBeVisible();
}

test('a page whose server is gone says so, and goes on with all that was typed', async ({
  editor,
  page,
}) => {
  await moveLamp(editor);
  await editor.field('Position Y').fill('8');
  await editor.kill('SIGHUP');
  await expect(editor.status()).toHaveText('Not connected');
  await page.keyboard.press('Enter');
  await editor.field('Name').fill('Lantern');
  await editor.button('Go on at its new address…').click();
  await expect(page.getByRole('alert')).toContainText('2 later edits');
  await expect(editor.field('Position Y')).toHaveValue('8');

  await editor.type('Address', 'http://127.0.0.1');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('token');
  await editor.type('Address', await editor.serve());
  await expect(page.getByRole('note')).toContainText('1 file');
  await expect(editor.row('Lantern')).toHaveAttribute('aria-selected', 'true');
  expect(editor.read('main.scene')).toBe(SCENE);
  await editor.save();
  expect(editor.read('main.scene')).toBe(SCENE.replace('1 2', '7 8').replace('Lamp', 'Lantern'));
  await expect(page.getByRole('note')).toHaveCount(0);
  expect(existsSync(editor.path('.troupe'))).toBe(false);
});

test('text that is typed but not entered is unsaved, and outlasts a reload', async ({
  editor,
  page,
}) => {
  await editor.start({ 'main.scene': SCENE });
  await editor.row('Lamp').click();
  await editor.field('Position Y').fill('8');
  await expect(editor.status()).toHaveText('1 unsaved');
  await page.keyboard.press('Escape');
  await expect(editor.status()).toHaveText('All saved');
  await editor.field('Position Y').fill('9');
  await page.reload();
  await expect(editor.field('Position Y')).toHaveValue('9');

  await editor.kill('SIGTERM');
  await page.goto(await editor.serve());
  await editor.save();
  expect(editor.read('main.scene')).toBe(SCENE.replace('1 2', '1 9'));
});

test('an open file follows its move, and is asked about when it is deleted', async ({
  editor,
  page,
}) => {
  await moveLamp(editor);
  renameSync(editor.path('main.scene'), editor.path('cave.scene'));
  await expect(page.getByRole('tab', { name: 'cave.scene' })).toBeVisible();
  await expect(editor.field('Position X')).toHaveValue('7');

  rmSync(editor.path('cave.scene'));
  await expect(page.getByText('This file was deleted or moved')).toBeVisible();
  await page.keyboard.press('Control+s');
  await editor.button('Save it again').click();
  await expect(editor.status()).toHaveText('All saved');
  expect(editor.read('cave.scene')).toBe(SCENE.replace('1 2', '7 2'));
});

test('undo outlasts a change on disk, and takes a saved prefab away again', async ({
  editor,
  page,
}) => {
  await moveLamp(editor);
  await editor.row('Lamp').click({ button: 'right' });
  await editor.menu('Make a prefab of this…');
  await editor.submitName('Light');
  await editor.save();
  const added = '  <actor id="new" name="Theirs" class="Actor"/>\n</scene>';
  editor.write('main.scene', editor.read('main.scene').replace('</scene>', added));
  await expect(editor.row('Theirs')).toBeVisible();
  await page.keyboard.press('Control+z');
  await page.keyboard.press('Control+z');
  await expect(editor.field('Position X')).toHaveValue('1');
  await expect(editor.status()).toHaveText('2 unsaved');
  await editor.save();
  expect(editor.read('main.scene')).toBe(SCENE.replace('</scene>', added));
  expect(existsSync(editor.path('Light.prefab'))).toBe(false);
});

test('an edit to an imported prefab leads to a variant', async ({ editor, page }) => {
  const nodes = [{ name: 'Door' }];
  editor.write(
    'hut.gltf',
    JSON.stringify({ asset: { version: '2.0' }, scenes: [{ nodes: [0] }], nodes }),
  );
  const importHut = () => editor.tool('import', 'hut.gltf', '-o', 'Hut.prefab');
  expect(importHut()).toMatchObject({ status: 0 });
  await editor.start({});
  await editor.file('Hut.prefab').dblclick();
  await expect(page.getByText('This file is imported')).toBeVisible();
  await editor.row('Door').click();
  await editor.type('Position X', '7');
  await page.getByRole('dialog').getByRole('button', { name: 'Create variant…' }).click();
  await editor.submitName('MyHut');
  await editor.row('Door').click();
  await editor.type('Position X', '7');
  await editor.save();
  expect(editor.read('MyHut.prefab')).toContain('7 0 0');
  expect(importHut()).toMatchObject({ status: 0 });
});
