// The fields for maps, curves and tag queries, and lists that add to their base's.
import { expect } from '@playwright/test';
import { test } from './editor';

const FILES = {
  'game.tags': '<tags><tag name="Enemy"/><tag name="Stunned"/></tags>',
  'Ware.struct': '<struct name="Ware"><var name="cost" type="int" value="5"/></struct>',
  'Shop.prefab': `<prefab name="Shop">
  <var name="wares" type="map(string, Ware)"><item key="axe"/></var>
  <var name="rise" type="curve"/>
  <var name="when" type="query"/>
</prefab>`,
  'main.scene': '<scene><actor id="shop" class="Shop"/></scene>',
};

test('a map, a curve and a query are edited and saved', async ({ editor, page }) => {
  await editor.start(FILES);
  await editor.file('main.scene').dblclick();
  await editor.row('shop').click();

  await editor.button('Add to Wares').click();
  await editor.type('New key of Wares', 'axe');
  await expect(page.getByText('has that key already')).toBeVisible();
  await editor.button('Add to Wares').click();
  await editor.type('New key of Wares', 'bow');
  await expect(editor.field('Wares bow Cost')).toHaveValue('5');
  await editor.type('Wares bow Cost', '0');
  await editor.type('Key bow of Wares', 'cap');
  await expect(editor.field('Wares cap Cost')).toHaveValue('0');

  await editor.button('Require a tag in When').click();
  await editor.choose('Enemy');
  await expect(editor.field('When')).toHaveValue('Enemy');
  await editor.button('Forbid a tag in When').click();
  await editor.choose('Stunned');
  await expect(editor.field('When')).toHaveValue('all(Enemy, none(Stunned))');

  await editor.button('Edit Rise').click();
  await editor.button('Smooth').click();
  await editor.button('Add key').click();
  await expect(editor.field('Key time')).toHaveValue('0.5');
  await editor.drag(editor.button('Key 2'), [0, -40]);
  await expect(editor.field('Key value')).toHaveValue(/^0\.7/);
  await editor.type('Key value', '2');
  await page.keyboard.press('Escape');
  await expect(editor.field('Rise')).toHaveValue('0 0 smooth, 0.5 2 smooth, 1 1');

  await editor.save();
  const scene = editor.read('main.scene');
  expect(scene).toContain('<set name="wares" append="true">');
  expect(scene).toMatch(/<item key="cap">\s*<set name="cost" value="0"\/>/);
  expect(scene).not.toContain('axe');

  await editor.button('Remove Wares axe').click();
  await editor.save();
  expect(editor.read('main.scene')).not.toContain('append');
  expect(editor.tool('check').status).toBe(0);
});
