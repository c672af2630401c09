// Editing several objects at once, and what the details refuse or can only remove.
import { expect } from '@playwright/test';
import { test, type Editor } from './editor';

const FILES = {
  'game.tags': '<tags><tag name="Red"/><tag name="Big"/><tag name="Old"/></tags>',
  'Box.prefab': `<prefab name="Box" extends="Actor">
    <var name="gold" type="float"/><var name="words" type="string[]"/><var name="open" type="bool"/>
  </prefab>`,
  'main.scene': `<scene>
  <actor id="a" name="A" class="Box">
    <set name="rotation" value="0.25881904 0 0 0.9659258"/>
    <set name="tags"><item value="Red"/></set>
    <set name="words"><item value="one"/></set>
    <set name="open" value="true"/>
    <set name="silver" value="3"/>
  </actor>
  <actor id="b" name="B" class="Box">
    <set name="rotation" value="0 0 -0.5 0.8660254"/>
    <set name="tags"><item value="Big"/></set>
  </actor>
</scene>
`,
};

async function selectBoth(editor: Editor) {
  await editor.row('B').click();
  await editor.row('A').click({ modifiers: ['Control'] });
  await expect(editor.panel('Details')).toContainText('all 2 selected');
}

test('an edit to a selection changes only the part that was typed', async ({ editor }) => {
  await editor.start(FILES);
  await selectBoth(editor);
  await expect(editor.field('Rotation X')).toHaveAttribute('placeholder', 'Mixed');
  await expect(editor.field('Rotation X')).toHaveValue('');
  await expect(editor.field('Rotation Y')).toHaveValue('0');
  await expect(editor.property('Open').getByRole('checkbox')).toBeChecked({ indeterminate: true });
  await expect(editor.property('Tags').getByTitle('Only some')).toHaveCount(2);

  await editor.type('Rotation Y', '45');
  await editor.button('Add to Tags').click();
  await editor.choose('Old');
  await editor.button('Add to Words').click();
  await expect(editor.field('Words 1')).toBeVisible();
  await editor.row('B').click();
  await expect(editor.field('Rotation Z')).toHaveValue('-60');
  await expect(editor.field('Rotation Y')).toHaveValue('45');
  await expect(editor.field('Rotation X')).toHaveValue('0');
  await expect(editor.property('Tags').locator('.chip')).toHaveText([/Big|Old/, /Big|Old/]);
  await expect(editor.property('Words')).toContainText('1 item');

  await selectBoth(editor);
  await editor.type('Gold', '7');
  await editor.property('Gold').getByLabel('Apply to a base').click();
  await editor.menu('Apply to Box');
  await editor.save();
  expect(editor.read('main.scene')).not.toContain('gold');
  expect(editor.read('Box.prefab')).toContain('value="7"');
});

test('an undone duplicate leaves the selection, and a leftover can go', async ({
  editor,
  page,
}) => {
  await editor.start(FILES);
  await editor.row('B').click();
  await page.keyboard.press('Control+d');
  await expect(page.getByRole('treeitem')).toHaveCount(4);
  await page.keyboard.press('Control+z');
  await expect(page.getByRole('treeitem')).toHaveCount(3);
  await editor.row('A').click({ modifiers: ['Control'] });
  await editor.type('Gold', 'nan');
  await expect(page.getByRole('alert')).toContainText('not finite');
  await editor.type('Gold', '2');
  await expect(editor.button('Undo Set gold')).toBeEnabled();

  await editor.button('Remove the override of silver').click();
  await expect(editor.property('silver')).toHaveCount(0);
  await editor.save();
  expect(editor.tool('check')).toMatchObject({ status: 0 });
  expect(editor.read('main.scene')).not.toContain('silver');
});

test('dragging a mixed number moves each value', async ({ editor }) => {
  await editor.start(FILES);
  await editor.row('A').click();
  await editor.type('Position X', '3');
  await selectBoth(editor);
  await editor.drag(editor.property('Position').locator('.grip.X'), [30, 0]);
  await editor.save();
  expect(editor.read('main.scene')).toMatch(/"3.6 0 0".*"0.6 0 0"/s);
});
