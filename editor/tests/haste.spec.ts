// A hand that is quicker than the server loses nothing, and acts on what it meant.
import { expect } from '@playwright/test';
import { middleOf, test } from './editor';

const SCENE = `<scene>
  <actor id="a" class="Actor"><set name="position" value="1 2 3"/></actor>
  <actor id="b" class="Actor"><set name="position" value="4 5 6"/></actor>
  <actor id="c" class="Actor"><actor id="d" class="Actor"/><actor id="e" class="Actor"/></actor>
  <actor id="f" class="Actor"/>
  <actor id="g" class="Actor"/>
</scene>`;

test('keys act on the row that they reached', async ({ editor, page }) => {
  await editor.start({ 'main.scene': SCENE });
  const selected = page.getByRole('treeitem', { selected: true });
  await editor.row('g').click();
  await editor.whileStalled(async () => {
    for (const key of ['ArrowUp', 'ArrowUp', 'ArrowUp', 'Delete']) await page.keyboard.press(key);
    await editor.row('c').click();
  });
  await expect(page.getByRole('treeitem')).toHaveText([/^main/, /^a/, /^c/, /^f/, /^g/]);
  await expect(selected).toHaveText(/^c/);

  // From a row that was folded away, they go on from its parent.
  await page.keyboard.press('ArrowRight');
  await editor.row('e').click();
  await editor.row('c').locator('.twisty').click();
  await expect(editor.row('e')).toBeHidden();
  await page.keyboard.press('ArrowDown');
  await expect(selected).toHaveText(/^f/);

  // From one that is gone, they start at the top.
  await page.keyboard.press('Control+d');
  await expect(page.getByRole('treeitem')).toHaveCount(6);
  await page.keyboard.press('Control+z');
  await expect(page.getByRole('treeitem')).toHaveCount(5);
  await page.keyboard.press('ArrowDown');
  await expect(selected).toHaveText(/^main/);
});

test('typed coordinates line objects up, and leave the others alone', async ({ editor }) => {
  await editor.start({ 'main.scene': SCENE });
  await editor.row('a').click();
  await editor.row('b').click({ modifiers: ['Control'] });
  await expect(editor.field('Position X')).toHaveAttribute('placeholder', 'Mixed');
  await editor.whileStalled(async () => {
    await editor.type('Position X', '7');
    await editor.type('Position Y', '8');
  });
  await editor.save();
  expect(editor.read('main.scene')).toBe(SCENE.replace('1 2', '7 8').replace('4 5', '7 8'));

  // The last object has this value already, and the other takes it.
  await editor.type('Position Z', '6');
  await editor.save();
  expect(editor.read('main.scene').match(/"7 8 6"/g)).toHaveLength(2);
});

test("a save comes after the end of a gizmo's drag", async ({ editor, page }) => {
  await editor.start({ 'main.scene': '<scene><actor id="a" class="Actor"/></scene>' });
  await editor.row('a').click();
  const { x, y } = await middleOf(page.locator('canvas'));
  await editor.drawn();
  await editor.whileStalled(async () => {
    await page.mouse.move(x, y - 45);
    await page.mouse.down();
    await page.mouse.move(x, y - 120, { steps: 3 });
    await page.mouse.up();
    await page.keyboard.press('Control+s');
  });
  await expect.poll(() => editor.read('main.scene')).toContain('position');
  expect(Number(/"0 (\S+) 0"/.exec(editor.read('main.scene'))?.[1])).toBeCloseTo(1.1, 1);
});
