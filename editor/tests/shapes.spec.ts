// Outlines in the viewport, and their points and channels in the details.
import { expect } from '@playwright/test';
import { middleOf, test } from './editor';

test('a polygon is drawn and edited, with its channels by name', async ({ editor, page }) => {
  await editor.start({
    'troupe.xml': `<project start="main.scene">
      <channel name="Walls"/><channel name="Heroes"/><channel name="Ghosts" bit="31"/>
    </project>`,
    'main.scene': `<scene><actor id="rock" name="Rock" class="Actor">
      <component id="outline" name="Outline" class="PolygonShape">
        <set name="half_height" value="2"/>
        <set name="ignores" value="Heroes"/>
        <set name="points"><item value="-2 -2"/><item value="2 -2"/><item value="0 2"/></set>
      </component>
    </actor></scene>`,
  });
  const { x, y } = await middleOf(page.locator('canvas'));
  await expect(async () => {
    await page.mouse.click(x + 30, y + 20);
    await expect(editor.row('Rock')).toHaveAttribute('aria-selected', 'true', { timeout: 1000 });
  }).toPass();
  await expect(editor.button('Channels')).toHaveText('Walls');
  await editor.button('Ignores').click();
  await editor.choose('Ghosts');
  await expect(editor.button('Ignores')).toHaveText('Heroes, Ghosts');
  await editor.button('Overlaps').click();
  await editor.choose('Everything');
  await expect(editor.button('Overlaps')).toHaveText('Everything');
  await editor.type('Points 2 Y', '7');
  await editor.save();
  expect(editor.read('main.scene')).toContain('<item value="0 7"/>');
  expect(editor.read('main.scene')).toContain('name="ignores" value="Heroes, Ghosts"');
});
