// Breakpoints, undo in play, warnings in play, and a prefab's list of graphs.
import { expect } from '@playwright/test';
import { test, type Editor } from './editor';

const FILES = {
  'Base.prefab': `<prefab name="Base">
  <function name="hurt"><parameter name="amount" type="int"/><parameter name="why" type="string[]"/></function>
</prefab>
`,
  'Hero.prefab': `<prefab name="Hero" extends="Base">
  <var name="health" type="int" value="10"/>
  <graph>
    <node id="go" type="event" name="begin_play"/>
    <node id="loop" type="for"><set name="first" value="1"/><set name="last" value="100"/></node>
    <node id="pick" type="switch"/>
    <node id="once" type="do_once"/>
    <node id="hit" type="call" name="hurt"><set name="why"><item value="fire"/><item value="ice"/></set></node>
    <node id="hurt" type="event" name="hurt"/>
    <node id="parent" type="call_parent" name="hurt"/>
    <wire from="go.then" to="loop.exec"/>
    <wire from="loop.body" to="pick.exec"/>
    <wire from="loop.index" to="pick.value"/>
    <wire from="pick.60" to="once.exec"/>
    <wire from="once.then" to="hit.exec"/>
    <wire from="loop.index" to="hit.amount"/>
    <wire from="hurt.then" to="parent.exec"/>
  </graph>
</prefab>
`,
  'main.scene': `<scene>
  <actor id="ann" name="Ann" class="Hero"><set name="health" value="77"/></actor>
</scene>
`,
};

async function openGraph(editor: Editor, file: string) {
  await editor.file(file).dblclick();
  await editor.show('Graph');
}

test('a breakpoint shows the values and the object that it stopped', async ({ editor, page }) => {
  await editor.start(FILES);
  await openGraph(editor, 'Hero.prefab');
  await expect(editor.field('Health')).toHaveValue('10');
  const [event, parent] = [editor.node('Event Hurt'), editor.node('Call Parent Hurt')];
  await event.locator('header').click();
  await page.keyboard.press('F9');
  await editor.button('Play main.scene').click();
  await expect(page.getByRole('timer')).toContainText('At a breakpoint');
  await expect(editor.node('For').locator('output')).toHaveText('60');
  await expect(event.locator('output')).toHaveText(['60', '["fire", "ice"]']);
  await expect(editor.field('Health')).toHaveValue('77');
  await expect(editor.panel('Details')).not.toContainText(/once/i);

  await editor.button('Step').click();
  await expect(parent).toContainText('Passed on');
  await expect(parent.locator('output')).toHaveText(['60', '["fire", "ice"]']);
  await editor.type('Health', '5');
  await expect(page.getByRole('alert')).toContainText('middle of a graph');

  await editor.button('Resume').click();
  await expect(page.getByRole('timer')).toContainText('Playing');
  await editor.type('Health', '6');
  await expect(editor.button('Undo Set health')).toBeEnabled();
  await expect(page.getByRole('banner').getByRole('status')).toHaveText('All saved');
  await editor.button('Stop').click();
  await expect(editor.field('Health')).toHaveValue('10');
});

test('Ctrl+Z in play undoes what was done in play, and no more', async ({ editor, page }) => {
  await editor.start(FILES);
  await editor.row('Ann').click();
  await editor.type('Health', '50');
  await editor.button('Play main.scene').click();
  await expect(editor.panel('Details')).toContainText('live');
  await editor.type('Health', '1');
  await expect(editor.field('Health')).toHaveAttribute('data-clean', 'true');
  await page.keyboard.press('Control+z');
  await expect(editor.field('Health')).toHaveValue('50');
  await page.keyboard.press('Control+z');
  await expect(page.getByRole('alert')).toContainText('before Play');
  await editor.button('Stop').click();
  await expect(editor.panel('Details')).not.toContainText('live');
  await expect(editor.field('Health')).toHaveValue('50');
  await page.keyboard.press('Control+z');
  await expect(editor.field('Health')).toHaveValue('77');
});

test('a warning in play stays listed, and leads to its node', async ({ editor, page }) => {
  await editor.start({
    'Hero.prefab': `<prefab name="Hero"><graph name="sums">
      <node id="tick" type="event" name="tick"/><node id="say" type="print"/><node id="split" type="divide"/>
      <wire from="tick.then" to="say.exec"/><wire from="split.result" to="say.text"/>
    </graph></prefab>`,
    'main.scene': FILES['main.scene'].replace(/<set.*?>/, ''),
  });
  await editor.button('Play main.scene').click();
  await expect(page.getByRole('log').locator('.code').nth(8)).toBeVisible();
  await editor.button('Stop').click();
  await editor.show('Problems');
  await editor.panel('Console').getByRole('button', { name: 'zero' }).click();
  const note = page.locator('.react-flow__node.selected').getByRole('note');
  await expect(note).toContainText(/In play.*zero/);
  await editor.button('Clear those from play').click();
  await expect(note).toBeHidden();
  await expect(editor.panel('Console')).toContainText('No problems');
});

test('a graph is added under a good name, and removed', async ({ editor, page }) => {
  await editor.start(FILES);
  await editor.file('Base.prefab').dblclick();
  await editor.button('Add graph').click();
  await page.getByRole('dialog').getByLabel('Name').fill('My Graph');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('letters');
  await editor.submitName('combat');
  await editor.button('Add node').click();
  await editor.choose('Event Tick');
  await expect(editor.node('Event Tick')).toBeVisible();
  await editor.button('combat').hover();
  await editor.button('Remove combat').click();
  await expect(editor.button('combat')).toBeHidden();
  await expect(editor.node('Event Tick')).toBeHidden();
  await page.keyboard.press('Control+z');
  await editor.button('combat').click();
  await expect(editor.node('Event Tick')).toBeVisible();
});

test('Stop at a breakpoint prints no more, and an edited graph shows no values', async ({
  editor,
  page,
}) => {
  await editor.start({
    'Hero.prefab': `<prefab name="Hero"><graph>
      <node id="go" type="event" name="begin_play"/>
      <node id="say" type="print"><set name="text" value="ouch"/></node>
      <wire from="go.then" to="say.exec"/>
    </graph></prefab>`,
    'main.scene': '<scene><actor id="ann" name="Ann" class="Hero"/></scene>',
  });
  await openGraph(editor, 'Hero.prefab');
  await editor.node('Print').locator('header').click();
  await page.keyboard.press('F9');
  await editor.button('Play main.scene').click();
  await expect(page.getByRole('timer')).toContainText('At a breakpoint');
  await editor.node('Print').getByRole('textbox').fill('OW');
  await page.keyboard.press('Enter');
  await expect(editor.panel('Graph').getByRole('note')).toContainText('as it was');
  await editor.show('main.scene');
  await editor.row('Ann').click();
  await page.keyboard.press('Delete');
  await expect(page.getByRole('alert')).toContainText('running game');
  await editor.button('Stop').click();
  await expect(page.getByRole('timer')).toBeHidden();
  await expect(page.locator('body')).not.toContainText('ouch');
});
