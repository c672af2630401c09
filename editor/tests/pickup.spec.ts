// A designer's first hour, from an empty project to a pickup that works.
import { expect, type Locator } from '@playwright/test';
import { test, type Editor } from './editor';

async function create(editor: Editor, kind: string, name: string, parent?: string) {
  await editor.button('New file').click();
  await editor.menu(`New ${kind}`);
  if (parent) {
    await editor.button('Parent class').click();
    await editor.choose(parent);
  }
  await editor.submitName(name);
}

async function addSphere(editor: Editor) {
  await editor.button('Add component').click();
  await editor.choose('SphereShape');
  await expect(editor.property('Radius')).toBeVisible();
}

async function wireTo(editor: Editor, pin: Locator, by: [number, number], entry: string) {
  const wires = await editor.wires().count();
  await editor.drag(pin, by);
  await editor.choose(entry);
  await expect.poll(() => editor.wires().count()).toBeGreaterThan(wires);
}

test('a pickup is built from nothing, placed, played and saved', async ({ editor, page }) => {
  await editor.start({});
  await create(editor, 'prefab', 'Reward', 'Component');
  await create(editor, 'prefab', 'Gold', 'Reward');
  await create(editor, 'prefab', 'Hero');
  await addSphere(editor);
  await create(editor, 'prefab', 'Pickup');
  await addSphere(editor);
  await editor.type('Radius', '0.75');

  await test.step('a class is picked from its family alone', async () => {
    await editor.button('Add variable').click();
    await editor.button('Type').click();
    await editor.choose('class:Reward');
    await editor.submitName('reward');
    await editor.button('Reward').click();
    await expect(editor.choices()).toHaveText([/^None/, /^Reward/, /^Gold/]);
    await editor.choose('Gold');
  });

  await test.step('the graph', async () => {
    await editor.show('Graph');
    await editor.panel('Graph').click({ button: 'right', position: { x: 20, y: 80 } });
    await editor.choose('Begin Overlap');
    const overlap = editor.node(/Begin Overlap/);
    await wireTo(editor, overlap.getByLabel('other output'), [60, -30], 'Cast To Hero');
    const cast = editor.node('Cast To Hero');
    await editor.drag(overlap.getByLabel('then output'), cast.getByLabel('exec input'));
    await wireTo(editor, cast.getByLabel('result output'), [60, -50], 'Promote to Variable');
    await expect(editor.panel('Class').getByRole('listitem').last()).toContainText('ref:Hero');
    const set = editor.node(/^Set /);
    await editor.drag(cast.getByLabel('success output'), set.getByLabel('exec input'));
    await wireTo(editor, set.getByLabel('then output'), [-350, 140], 'Print');
    await editor.type('Text', 'picked up');
    await wireTo(editor, editor.node('Print').getByLabel('then output'), [60, 0], 'Destroy');
    await expect(editor.wires()).toHaveCount(6);
  });

  await test.step('both are placed, apart', async () => {
    await create(editor, 'scene', 'main');
    await editor.file('Pickup.prefab').dragTo(editor.row('main'));
    await expect(editor.row('Pickup')).toHaveAttribute('aria-selected', 'true');
    await editor.file('Hero.prefab').dragTo(editor.panel('Viewport'));
    await expect(editor.property('Reward')).toBeHidden();
    await editor.type('Position X', '4');
    await expect(editor.row('Hero')).toHaveAttribute('aria-selected', 'true');
  });

  await test.step('the hero walks into it', async () => {
    await editor.button('Play main.scene').click();
    await expect(page.getByRole('timer')).toContainText(/frame [1-9]/);
    await expect(editor.row('Pickup')).toBeVisible();
    await editor.type('Position X', '1');
    await expect(page.getByRole('log')).toContainText('picked up');
    await expect(editor.row('Pickup')).toBeHidden();
    await editor.show('Pickup.prefab');
    await expect(editor.node('Print').getByLabel('Has run')).toBeVisible();
    await editor.button('Stop').click();
    await editor.show('main.scene');
    await expect(editor.row('Pickup')).toBeVisible();
    await expect(editor.field('Position X')).toHaveValue('4');
  });

  await editor.type('Position X', '1');
  await editor.save();
  expect(editor.tool('check')).toMatchObject({ status: 0, stderr: '' });
  expect(editor.tool('run', 'main.scene', '--frames', '2').stdout).toBe('picked up\n');
  expect(editor.read('Pickup.prefab')).toMatch(/name="reward".*value="Gold"/);
});
