// Renaming and retyping members, and what the page says of an edit's further effects.
import { expect } from '@playwright/test';
import { test, type Editor } from './editor';

const FILES = {
  'Hero.prefab': `<prefab name="Hero">
  <var name="score" type="float" value="5"/>
  <var name="rival" type="ref:Actor"/>
  <function name="heal"><parameter name="amount" type="int"/><parameter name="loud" type="bool"/></function>
  <event name="wake"/>
  <graph name="life">
    <var name="spare" type="int"/>
    <node id="start" type="event" name="begin_play" x="0" y="0"/>
    <node id="call" type="call" name="heal" x="250" y="0"><set name="amount" value="3"/><set name="loud" value="true"/></node>
    <node id="read" type="get" name="spare" x="0" y="200"/>
    <node id="words" type="format" x="250" y="200"><set name="text" value="{a}!"/></node>
    <wire from="start.then" to="call.exec"/>
    <wire from="read.value" to="words.a"/>
  </graph>
</prefab>
`,
  'main.scene': `<scene>
  <actor id="ann" name="Ann" class="Hero"><set name="score" value="2.5"/><set name="rival" ref="bob"/></actor>
  <actor id="bob" name="Bob" class="Hero"><set name="score" value="7"/></actor>
</scene>
`,
};

async function press(editor: Editor, label: string) {
  const button = editor.panel('Class').getByRole('button', { name: label, exact: true });
  await button.focus();
  await button.click();
}

test.beforeEach(async ({ editor }) => {
  await editor.start(FILES);
});

test('a renamed variable keeps its values, and its name until that is forgotten', async ({
  editor,
  page,
}) => {
  await editor.file('Hero.prefab').dblclick();
  await press(editor, 'Edit score');
  await editor.submitName('points');
  await editor.button('Add variable').click();
  await page.getByRole('dialog').getByLabel('Name').fill('score');
  await editor.button('Add').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('was once called');
  await editor.button('Cancel').click();
  await press(editor, 'Forget score');
  await editor.button('Forget').click();
  await editor.button('Add variable').click();
  await editor.submitName('score');
  await editor.save();
  expect(editor.read('main.scene')).toContain('<set name="points" value="2.5"/>');
  expect(editor.tool('check').stderr).toBe('');
});

test('functions, parameters, events, locals, graphs and placeholders are renamed', async ({
  editor,
  page,
}) => {
  await editor.file('Hero.prefab').dblclick();
  await press(editor, 'life');
  await press(editor, 'Edit heal');
  await editor.field('Parameter 2').fill('noisy');
  await editor.button('Remove Parameter 1').click();
  await editor.submitName('mend');
  await expect(editor.panel('Notes')).toContainText("the value '3' went with the input 'amount'");
  await press(editor, 'Edit wake');
  await editor.submitName('rise');
  await press(editor, 'Edit spare');
  await editor.submitName('extra');
  await press(editor, 'Rename life');
  await editor.submitName('health');
  await expect(editor.node('Mend')).toBeVisible();
  await editor.node('Format').getByRole('textbox').fill('{count}!');
  await page.keyboard.press('Enter');
  await expect(editor.node('Format')).toContainText(/count/i);
  await editor.save();
  const text = editor.read('Hero.prefab');
  for (const part of [
    '<set name="noisy" value="true"/>',
    'type="get" name="extra"',
    'to="words.count"',
    'was="wake"',
    'was="life"',
  ]) {
    expect(text).toContain(part);
  }
  expect(editor.tool('check').stderr).toBe('');
});

test('a value that does not convert is named, and a click leads to it', async ({
  editor,
  page,
}) => {
  await editor.file('Hero.prefab').dblclick();
  await press(editor, 'Edit score');
  await page.getByRole('dialog').getByRole('button', { name: 'Type' }).click();
  await editor.choose('int');
  await editor.button('Apply').click();
  await editor
    .panel('Notes')
    .getByRole('button', { name: /'2.5' of 'score'/ })
    .click();
  await expect(editor.panel('Details')).toContainText('score (was float)');
  await editor.row('Bob').click();
  await expect(editor.property('Score').getByRole('textbox')).toHaveValue('7');
});

test('deleting an object says which references it clears', async ({ editor, page }) => {
  await editor.file('main.scene').dblclick();
  await editor.row('Bob').click();
  await page.keyboard.press('Delete');
  await expect(editor.panel('Notes')).toContainText(
    "on Ann 'ann', 'rival' no longer refers to Bob",
  );
  await page.keyboard.press('Control+z');
  await expect(editor.panel('Notes')).toHaveCount(0);
  await expect(editor.row('Bob')).toBeVisible();
});

test('a discard names the files that share its edits, and a save follows a dialog', async ({
  editor,
  page,
}) => {
  await editor.file('Hero.prefab').dblclick();
  await press(editor, 'Edit score');
  await editor.submitName('points');
  await editor.file('Hero.prefab').click({ button: 'right' });
  await editor.menu('Discard unsaved edits');
  await expect(page.getByRole('dialog')).toContainText('shares with main.scene');
  await editor.button('Discard').click();
  await expect(editor.status()).toHaveText('All saved');
  await expect(editor.button('Undo Discard unsaved edits')).toBeEnabled();

  await press(editor, 'Edit score');
  await page.getByRole('dialog').getByLabel('Name').fill('gold');
  await editor.whileStalled(async () => {
    await editor.button('Apply').click();
    await page.keyboard.press('Control+s');
  });
  await expect.poll(() => editor.read('main.scene')).toContain('gold');
});
