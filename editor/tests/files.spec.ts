// No work is lost, and no text turns into markup.
import { expect } from '@playwright/test';
import { middleOf, test } from './editor';

const SCENE = `<scene>
  <!-- Written by hand -->
    <actor   id="crate" name="Crate" class="Actor"/>
  <actor id="lamp" name="Lamp" class="Actor">
    <set name="position" value="1 2 3"/>
  </actor>
</scene>
`;

test('edits and their history outlast a reload, and a save touches one line', async ({
  editor,
  page,
}) => {
  await editor.start({ 'main.scene': SCENE });
  await editor.row('Lamp').click();
  await editor.type('Position Y', '7');
  await expect(editor.file('main.scene').getByLabel('Unsaved')).toBeVisible();
  await page.reload();
  await expect(editor.field('Position Y')).toHaveValue('7');
  expect(editor.read('main.scene')).toBe(SCENE);

  await page.keyboard.press('Control+z');
  await expect(editor.field('Position Y')).toHaveValue('2');
  await page.keyboard.press('Control+Shift+z');
  await expect(editor.field('Position Y')).toHaveValue('7');

  // Saving takes along what is still being typed.
  await editor.field('Position Z').fill('9');
  await editor.save();
  expect(editor.read('main.scene')).toBe(SCENE.replace('1 2 3', '1 7 9'));
});

test('a file that changed on disk is followed, or asked about', async ({ editor, page }) => {
  await editor.start({ 'main.scene': SCENE });
  await editor.row('Lamp').click();
  editor.write('main.scene', SCENE.replace('Crate', 'Barrel'));
  await expect(editor.row('Barrel')).toBeVisible();

  await editor.type('Position Y', '7');
  await expect(editor.file('main.scene').getByLabel('Unsaved')).toBeVisible();
  const theirs = SCENE.replace('Crate', 'Chest');
  editor.write('main.scene', theirs);
  await page.keyboard.press('Control+s');
  await editor.button('Cancel').click();
  expect(editor.read('main.scene')).toBe(theirs);

  await editor.button('Resolve…').click();
  await editor.button('Take the version on disk').click();
  await expect(editor.row('Chest')).toBeVisible();
  await expect(editor.field('Position Y')).toHaveValue('2');

  await editor.type('Position Y', '8');
  await expect(editor.file('main.scene').getByLabel('Unsaved')).toBeVisible();
  editor.write('main.scene', SCENE);
  await page.keyboard.press('Control+s');
  await editor.button('Overwrite').click();
  await expect.poll(() => editor.read('main.scene')).toBe(theirs.replace('1 2 3', '1 8 3'));
});

test('problems lead to any file, and a broken one leaves the next framed', async ({
  editor,
  page,
}) => {
  await editor.start({
    'troupe.xml': `${'\n'.repeat(80)}<project start="broken.scene" bogus="1"/>`,
    'broken.scene': '<scene',
    'main.scene':
      '<scene><actor id="far" class="Actor"><set name="position" value="90 0 0"/></actor></scene>',
  });
  await expect(editor.panel('Viewport')).toContainText('broken.scene');
  await editor.file('main.scene').dblclick();
  const { x, y } = await middleOf(page.locator('canvas'));
  await expect(async () => {
    await page.mouse.click(x, y);
    await expect(editor.row('far')).toHaveAttribute('aria-selected', 'true', { timeout: 1000 });
  }).toPass({ timeout: 15_000 });

  const problem = editor.panel('Console').getByRole('button', { name: 'bogus' });
  const text = page.getByRole('document', { name: 'Text' });
  await problem.click();
  await expect(text.getByText('bogus')).toBeInViewport();
  await text.evaluate((list) => list.scrollTo(0, 0));
  await expect(text.getByText('bogus')).toBeHidden();
  await problem.click();
  await expect(text.getByText('bogus')).toBeInViewport();
  await expect(page.getByRole('tab', { name: 'troupe.xml' })).toBeVisible();
  await expect(editor.button('Close')).toHaveCount(3);
});

test("users' text stays text", async ({ editor, page }) => {
  const text = `<b class="made">bold</b> & "é" '`;
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
  await editor.start({
    'Sign.prefab': `<prefab name="Sign" extends="Actor">
      <var name="words" type="string" value="${escaped}"/>
      <graph>
        <node id="start" type="event" name="begin_play"/>
        <node id="say" type="print"><set name="text" value="${escaped}"/></node>
        <wire from="start.then" to="say.exec"/>
      </graph>
    </prefab>`,
    'main.scene': '<scene><actor id="sign" name="Sign" class="Sign"/></scene>',
    '<b class="made">.scene': '<scene/>',
  });
  const made = page.locator('.made');
  await editor.file('main.scene').dblclick();
  await expect(editor.file('<b class="made">.scene')).toBeVisible();
  await editor.row('Sign').click();
  await editor.type('Name', text);
  await expect(editor.row(text)).toContainText(text);
  await expect(editor.field('Words')).toHaveValue(text);
  await editor.button('Play main.scene').click();
  await expect(page.getByRole('log')).toContainText(text);
  await expect(made).toHaveCount(0);

  await editor.file('Sign.prefab').dblclick();
  await editor.show('Graph');
  await editor.button('Comment').click();
  await page.getByTitle('Double-click to write').dblclick();
  await editor.type('Comment', text);
  await expect(page.getByTitle('Double-click to write')).toHaveText(text);
  await expect(made).toHaveCount(0);

  await editor.save();
  const dump = editor.tool('dump', 'main.scene', '--json').stdout;
  expect(JSON.parse(dump)).toMatchObject({ objects: [{ name: text }] });
});
