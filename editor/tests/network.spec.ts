// Play with clients over the simulated link, and the marks that a network goes by.
import { expect } from '@playwright/test';
import { test } from './editor';

const FILES = {
  'troupe.xml': '<project start="main.scene"/>',
  'Knight.prefab': `<prefab name="Knight" extends="Pawn" replicated="true">
  <var name="squire" type="ref:Actor" replicated="true"/>
  <feature name="Armour">
    <gate state="InitState.DataAvailable" property="squire"/>
  </feature>
</prefab>
`,
  'Chest.prefab': `<prefab name="Chest" extends="Actor" replicated="true">
  <var name="gold" type="int" replicated="true"/>
  <var name="side" type="string"/>
  <graph>
    <node id="begin" type="event" name="begin_play"/>
    <node id="decides" type="call" name="has_authority"/>
    <node id="say" type="print"/>
    <wire from="begin.then" to="say.exec"/>
    <wire from="decides.result" to="say.text"/>
  </graph>
</prefab>
`,
  'main.scene': `<scene>
  <actor id="chest" name="Hoard" class="Chest"/>
  <actor id="knight" name="Host" class="Knight"/>
  <actor id="player" class="PlayerController">
    <set name="pawn" ref="knight"/>
  </actor>
</scene>
`,
};

test('clients join Play, and each world can be seen', async ({ editor, page }) => {
  await editor.start(FILES);
  const world = (name: string) =>
    editor.panel('Console').getByRole('button', { name: new RegExp(`^${name}`) });
  await editor.show('Network');
  await editor.type('Clients', '2');
  await editor.type('Loss %', '100');
  await editor.button('Play main.scene with 2 clients').click();
  await expect(world('Client 2')).toContainText('Waits for the server to let it in');
  await editor.type('Loss %', '10');
  await editor.type('Delay ms', '50');
  await expect(world('Client 2')).toContainText('squire');

  await editor.row('Hoard').click();
  await editor.type('Gold', '7');
  await editor.type('Side', 'server');
  await world('Client 1').click();
  await expect(editor.button('Shown world')).toHaveText('Client 1');
  await expect(editor.field('Side')).toHaveValue('');
  await expect(editor.field('Gold')).toHaveValue('7');
  await editor.button('Shown world').click();
  await editor.choose('Server');
  await expect(editor.field('Side')).toHaveValue('server');

  await editor.show('Output');
  await expect(page.getByRole('log')).toContainText('Server: true');
  await expect(page.getByRole('log')).toContainText('Client 2: false');
  await editor.button('Stop').click();
  await expect(editor.button('Shown world')).toHaveCount(0);
});

test('a breakpoint shows the world that reached it', async ({ editor, page }) => {
  await editor.start(FILES);
  await editor.show('Network');
  await editor.type('Clients', '1');
  await editor.file('Chest.prefab').dblclick();
  await editor.show('Graph');
  await editor.node('Print').locator('header').click();
  await page.keyboard.press('F9');
  await editor.button('Play main.scene with 1 client').click();
  for (const name of ['Server', 'Client 1']) {
    await expect(editor.button('Shown world')).toHaveText(name);
    await expect(page.getByRole('timer')).toContainText('At a breakpoint');
    await editor.button(name === 'Server' ? 'Resume' : 'Stop').click();
  }
  await expect(page.getByRole('timer')).toBeHidden();
});

test('the marks are set in forms', async ({ editor }) => {
  await editor.start({ 'Door.prefab': '<prefab name="Door"/>\n' });
  await editor.file('Door.prefab').dblclick();
  await editor.show('Graph');
  const mark = async (field: string, choice: string) => {
    await editor.button(field).click();
    await editor.choose(choice);
  };
  await editor.button('Add variable').click();
  await mark('Replicated', 'owner');
  await editor.field('Precision').fill('0.5');
  await editor.button('Array').click();
  await editor.field('Maximum').fill('90');
  await editor.submitName('angle');
  const warning = editor.page.getByText("'angle' is replicated, but Door is not");
  await editor.show('Problems');
  await expect(warning).toBeVisible();
  await editor.page.getByRole('checkbox', { name: 'Replicated' }).click();
  await expect(warning).toHaveCount(0);
  await editor.button('Add event').click();
  await mark('Runs On', 'server');
  await mark('Reliable', 'false');
  await editor.button('Add parameter').click();
  await editor.field('Minimum 1').fill('1');
  await editor.field('Maximum 1').fill('3');
  await editor.submitName('knock');
  await editor.save();
  expect(editor.read('Door.prefab')).toContain('name="value1" type="float" min="1" max="3"');
  expect(editor.read('Door.prefab')).toContain('replicated="owner" precision="0.5" max="90"');
  expect(editor.read('Door.prefab')).toContain('runs_on="server" reliable="false"');

  await editor.press('Edit knock');
  await expect(editor.field('Maximum 1')).toHaveValue('3');
  await editor.field('Minimum 1').fill('');
  await editor.submitName('knock');
  await editor.save();
  expect(editor.read('Door.prefab')).toContain('type="float" max="3"');

  await editor.press('Edit knock');
  await mark('Type of Parameter 1', 'string');
  await editor.submitName('knock');
  await editor.save();
  expect(editor.read('Door.prefab')).toContain('<parameter name="value1" type="string"/>');
});
