// Playing in the editor: keys and the mouse, edits that apply meanwhile, and breakpoints that choose.
import { expect } from '@playwright/test';
import { cpSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { middleOf, test } from './editor';

const BUILD = dirname(resolve(process.env.TROUPE_TOOL ?? '../build/troupe'));
const GAME = resolve(process.env.TROUPE_GAME ?? '../build/tests/editor/editor_game');

const FILES = {
  'Bell.prefab': `<prefab name="Bell">
  <var name="rung" type="int"/>
  <event name="ring"/>
  <graph>
    <node id="tick" type="event" name="tick"/>
    <node id="pull" type="call" name="ring"/>
    <node id="ring" type="event" name="ring"/>
    <node id="rung" type="get" name="rung"/>
    <node id="more" type="add"><set name="b" value="1"/></node>
    <node id="count" type="set" name="rung"/>
    <node id="say" type="print"><set name="text" value="ding"/></node>
    <wire from="tick.then" to="pull.exec"/>
    <wire from="ring.then" to="count.exec"/>
    <wire from="rung.value" to="more.a"/>
    <wire from="more.result" to="count.value"/>
    <wire from="count.then" to="say.exec"/>
  </graph>
</prefab>
`,
  'main.scene': `<scene>
  <actor id="low" name="Low" class="Bell"/>
  <actor id="high" name="High" class="Bell"/>
</scene>
`,
};

test('the arena is played with keys and the mouse', async ({ editor, page }) => {
  cpSync('../examples/arena', editor.path('.'), { recursive: true });
  const module = `module="${BUILD}/examples/arena/arena_module"`;
  editor.write('troupe.xml', editor.read('troupe.xml').replace(/module=".*?"/, module));
  // With no waves, the hero stands still and lives for as long as the test takes.
  const waves = 'prefabs/enemies/WaveSpawner.prefab';
  editor.write(waves, editor.read(waves).replace('value="1.5"', 'value="9999"'));
  await page.goto(await editor.serve());
  await editor.button('Play main.scene').click();
  const viewport = editor.panel('Viewport');
  await expect(viewport).toContainText('The game has W');

  async function live(address: string, property: string) {
    const params = { live: true, address };
    const data = { jsonrpc: '2.0', id: 1, method: 'object.details', params };
    const reply = await page.evaluate(
      async (body) => (await fetch(`rpc${location.search}`, { method: 'POST', body })).text(),
      JSON.stringify(data),
    );
    return new RegExp(`"name":"${property}".*?"value":"(.*?)"`).exec(reply)?.[1] ?? reply;
  }
  await page.keyboard.down('w');
  await expect.poll(() => live('level/o1/hero', 'way')).toBe('0 0 -1');
  await page.keyboard.up('w');
  await expect.poll(() => live('level/o1/hero', 'way')).toBe('0 0 0');
  // The second spell is the one that shoots icicles.
  await page.keyboard.press('2');

  const turned = await live('level/o1', 'rotation');
  const { x, y } = await middleOf(viewport);
  await page.mouse.move(x - 150, y + 100);
  await expect.poll(() => live('level/o1', 'rotation')).not.toBe(turned);
  await page.mouse.down();
  await expect(editor.panel('Outliner')).toContainText('Icicle');
  await page.mouse.up();
  await editor.button('Pause').click();
  await expect(viewport).not.toContainText('The game has');
});

test('an edit applies while the game plays, and a broken one waits', async ({ editor, page }) => {
  await editor.start(FILES);
  await editor.file('Bell.prefab').dblclick();
  await editor.show('Graph');
  await editor.button('Play main.scene').click();
  const last = page.getByRole('log').locator('.code').last();
  await expect(last).toContainText('ding');
  await editor.node('Print').getByRole('textbox').fill('dong');
  await page.keyboard.press('Enter');
  await expect(last).toContainText('dong');

  await editor.save();
  editor.write('Bell.prefab', FILES['Bell.prefab'].replace('"add"', '"odd"'));
  await expect(editor.panel('Console')).toContainText(/without the last edits.*odd/);
  editor.write('Bell.prefab', FILES['Bell.prefab']);
  await expect(last).toContainText('ding');
  await expect(editor.panel('Console')).not.toContainText('without the last edits');
});

test('a breakpoint has a condition, and shows the call stack', async ({ editor, page }) => {
  await editor.start(FILES);
  await editor.file('Bell.prefab').dblclick();
  await editor.show('Graph');
  await editor.node('Print').locator('header').click();
  await page.keyboard.press('Shift+F9');
  await editor.type('Condition', 'rung >');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('compares');
  await editor.type('Condition', 'rung == 5 and self == High');
  await expect(page.getByRole('img', { name: /Breakpoint if rung == 5/ })).toBeVisible();

  await editor.button('Play main.scene').click();
  const calls = editor.panel('Call stack').getByRole('button');
  await expect(calls).toHaveText([/Ring at say.*High Bell/, /Tick at pull.*High Bell/]);
  await expect(editor.field('Rung')).toHaveValue('5');
  await calls.last().click();
  await expect(page.locator('.react-flow__node.selected header')).toHaveAttribute('title', 'pull');
  await editor.button('Resume').click();
  await expect(calls).toHaveCount(0);
});

test('a game’s prints reach the page, and edits reach the game', async ({ editor, page }) => {
  await editor.start(FILES, GAME);
  await editor.show('Output');
  const last = page.getByRole('log').locator('.code').last();
  await expect(last).toContainText('ding');
  await editor.file('Bell.prefab').dblclick();
  await editor.show('Graph');
  await editor.node('Print').getByRole('textbox').fill('dong');
  await page.keyboard.press('Enter');
  await expect(last).toContainText('dong');
});
