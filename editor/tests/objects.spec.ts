// The outliner, the details and the viewport.
import { expect } from '@playwright/test';
import { middleOf, test } from './editor';

const FILES = {
  'game.tags': '<tags><tag name="Team.Red"/></tags>',
  'Door.prefab': `<prefab name="Door" extends="Actor">
    <var name="speed" type="float" value="1"/>
    <var name="twin" type="ref:Door"/>
    <var name="codes" type="int[]"/>
    <component id="body" class="BoxShape"/>
  </prefab>`,
  'main.scene': `<scene>
    <actor id="gate" name="Gate" class="Door"/>
    <actor id="hatch" name="Hatch" class="Door"><set name="position" value="0 0 0"/></actor>
    <actor id="wall" name="Wall" class="Actor"/>
  </scene>`,
};

test('values are picked, refused, reverted and applied', async ({ editor, page }) => {
  await editor.start(FILES);
  await editor.row('Gate').click();
  await editor.button('Twin').click();
  await expect(editor.choices()).toHaveText([/^None/, /^Gate/, /^Hatch/]);
  await editor.choose('Hatch');
  await editor.button('Add to Tags').click();
  await editor.choose('Team.Blue');
  await expect(editor.property('Tags')).toContainText('Team.Blue');
  await editor.button('Add to Codes').click();
  await editor.type('Codes 0', '42');
  await editor.type('Rotation Y', '90');

  await editor.type('Speed', 'fast');
  await expect(page.getByRole('alert')).toContainText('fast');
  await expect(editor.field('Speed')).toHaveValue('1');
  await editor.type('Speed', '5');
  await editor.property('Speed').getByLabel('Revert').click();
  await expect(editor.field('Speed')).toHaveValue('1');
  await editor.type('Speed', '3');
  await editor.property('Speed').getByLabel('Apply to a base').click();
  await editor.menu('Apply to Door');
  await expect(editor.property('Speed').getByLabel('Revert')).toBeHidden();

  await editor.save();
  const { objects } = JSON.parse(editor.tool('dump', 'main.scene', '--json').stdout) as {
    objects: { id: string; properties: object }[];
  };
  const propertiesOf = (wanted: string) => objects.find(({ id }) => id === wanted)?.properties;
  const half = expect.closeTo(Math.SQRT1_2);
  expect(propertiesOf('gate')).toMatchObject({
    twin: 'hatch',
    tags: ['Team.Blue'],
    codes: [42],
    rotation: [0, half, 0, half],
  });
  expect(propertiesOf('hatch')).toMatchObject({ speed: 3 });
});

test('objects are moved, renamed, copied, deleted and made a prefab', async ({ editor, page }) => {
  await editor.start(FILES);
  await editor.row('Gate').dragTo(editor.row('Wall'));
  await expect(editor.row('Gate')).toHaveAttribute('aria-level', '3');
  await editor.row('Hatch').click();
  await page.keyboard.press('Delete');
  await expect(editor.row('Hatch')).toBeHidden();

  await editor.row('Wall').click();
  await page.keyboard.press('F2');
  await page.keyboard.type('Keep\n');
  await editor.row('Keep').click({ button: 'right' });
  await editor.menu('Make a prefab');
  await editor.submitName('Fort');
  await page.keyboard.press('Control+d');
  await expect(page.getByRole('treeitem').filter({ hasText: 'Fort' })).toHaveCount(2);
  await editor.save();
  expect(editor.read('Fort.prefab')).toContain('class="Door"');
  expect(editor.tool('check').status).toBe(0);
});

test('a click picks an actor, and a drag of its gizmo is one step', async ({ editor, page }) => {
  await editor.start({
    ...FILES,
    'main.scene': '<scene><actor id="gate" name="Gate" class="Door"/></scene>',
  });
  const canvas = page.locator('canvas');
  const { x, y } = await middleOf(canvas);
  await expect(async () => {
    await page.mouse.click(x + 20, y + 10);
    await expect(editor.row('Gate')).toHaveAttribute('aria-selected', 'true', { timeout: 1000 });
  }).toPass();
  // The handle of the Y axis stands straight above the middle.
  await page.mouse.move(x, y - 45);
  await page.mouse.down();
  await page.mouse.move(x, y - 120, { steps: 4 });
  await page.mouse.up();
  await expect
    .poll(async () => Number(await editor.field('Position Y').inputValue()))
    .toBeCloseTo(0.28, 1);
  await expect(editor.field('Position X')).toHaveValue('0');
  await expect(editor.property('Rotation').getByLabel('Revert')).toBeHidden();
  await page.keyboard.press('Control+z');
  await expect(editor.field('Position Y')).toHaveValue('0');
});

test('the gizmo turns and scales, and each drag goes on from the last', async ({
  editor,
  page,
}) => {
  await editor.start({
    ...FILES,
    'main.scene': `<scene><actor id="gate" name="Gate" class="Door">
      <set name="scale" value="1 -1 1"/></actor></scene>`,
  });
  await editor.row('Gate').click();
  const { x, y } = await middleOf(page.locator('canvas'));
  const valueOf = async (field: string) => Number(await editor.field(field).inputValue());
  /** It lets go only once the page has the outcome, as a hand does. */
  async function drag([right, down]: [number, number], by: number, field: string, to: number) {
    await editor.drawn();
    await page.mouse.move(x + right, y + down);
    await page.mouse.down();
    await page.mouse.move(x + right + by, y + down);
    await expect.poll(() => valueOf(field)).toBeCloseTo(to, 1);
    await page.mouse.up();
  }

  await editor.button('Scale').click();
  await drag([1, 0], 100, 'Scale X', 2);
  await drag([1, 0], 100, 'Scale X', 4);
  await expect(editor.field('Scale Y')).toHaveValue('-4');
  await expect(editor.property('Rotation').getByLabel('Revert')).toBeHidden();

  // The ring of the Y axis passes below the middle.
  await editor.button('Rotate').click();
  await editor.button('Snap').click();
  await drag([0, 33], 40, 'Rotation Y', 75);
  await expect(editor.field('Rotation X')).toHaveValue('0');
  await expect(editor.field('Scale Y')).toHaveValue('-4');
  await expect(editor.property('Position').getByLabel('Revert')).toBeHidden();
});

test('structs in an array are added, edited and removed', async ({ editor }) => {
  await editor.start({
    'main.scene': `<scene><actor id="gate" name="Gate" class="Actor">
      <component id="extra" class="Properties"><set name="entries">
        <item><set name="name" value="old"/></item>
      </set></component></actor></scene>`,
  });
  await editor.row('Gate').click();
  await editor.button('Add to Entries').click();
  await editor.type('Entries 1 Name', 'new');
  await editor.type('Entries 1 Number', '2.5');
  await editor.button('Entries 1 Object').click();
  await editor.choose('Gate');
  await editor.button('Remove Entries 0').click();
  await expect(editor.button('Entries 0 Object')).toHaveText('Gate');
  await editor.save();
  expect(editor.read('main.scene')).not.toContain('old');
  expect(editor.tool('dump', 'main.scene', '--json').stdout).toMatch(
    /"name": ?"new"[^}]*"number": ?2.5[^}]*"object": ?"gate"/,
  );
});

test('long lists are drawn in part, and a name outlasts scrolling away', async ({
  editor,
  page,
}) => {
  const many = (line: (n: number) => string) =>
    Array.from({ length: 80 }, (_, n) => line(n)).join('');
  await editor.start({
    'game.tags': `<tags>${many((n) => `<tag name="T${n}"/>`)}</tags>`,
    'main.scene': `<scene><actor id="gate" class="Actor">
      <set name="tags">${many((n) => `<item value="T${n}"/>`)}</set></actor>
      ${many((n) => `<actor id="a${n}" class="Actor"/>`)}</scene>`,
  });
  await editor.row('gate').click();
  await expect(page.locator('.chip')).toHaveCount(50);
  await editor.button('Show more').click();
  await expect(page.locator('.chip')).toHaveCount(80);

  await editor.row('gate').click();
  await page.keyboard.press('F2');
  await page.keyboard.type('Keep');
  await page.mouse.wheel(0, 2000);
  await expect(editor.panel('Details').getByLabel('Name')).toHaveValue('Keep');
});

test('the last of a long chain of variants can be read in a picker', async ({ editor }) => {
  const chain = Array.from(
    { length: 40 },
    (_, n) =>
      [`V${n}.prefab`, `<prefab name="V${n}" extends="${n ? `V${n - 1}` : 'Actor'}"/>`] as const,
  );
  await editor.start({ ...Object.fromEntries(chain), 'main.scene': '<scene/>' });
  await editor.button('Add actor').click();
  await editor.choices().first().hover();
  await editor.page.mouse.wheel(0, 2000);
  await expect(editor.choices().last().getByText('V39', { exact: true })).toBeInViewport({
    ratio: 1,
  });
});

test('a large class is shown in parts, and its references are named together', async ({
  editor,
  page,
}) => {
  const each = (count: number, text: (n: number) => string) =>
    Array.from({ length: count }, (_, n) => text(n)).join('');
  await editor.start({
    'Big.prefab': `<prefab name="Big"><var name="friends" type="ref:Actor[]"/>
      ${each(300, (n) => `<var name="v${n}" type="int"/>`)}</prefab>`,
    'main.scene': `<scene><actor id="boss" class="Big">
      <set name="friends">${each(20, (n) => `<item ref="a${n}"/>`)}</set></actor>
      ${each(20, (n) => `<actor id="a${n}" name="Friend ${n}" class="Actor"/>`)}</scene>`,
  });
  await expect(editor.row('boss')).toBeVisible();
  const asked: string[] = [];
  page.on('request', (request) => asked.push(request.postData() ?? ''));
  await editor.row('boss').click();
  await expect(editor.property('Friends')).toContainText(/Friend 0.*Friend 19/);
  expect(asked.filter((body) => /"a\d+"/.test(body))).toHaveLength(1);

  await expect(editor.field('V299')).toBeHidden();
  await editor.button('Show more').click();
  await editor.type('V299', '4');
  await editor.save();
  expect(editor.read('main.scene')).toContain('<set name="v299" value="4"/>');

  editor.write('main.scene', editor.read('main.scene').replace('Friend 7', 'Stranger'));
  await expect(editor.property('Friends')).toContainText(/Friend 6.*Stranger.*Friend 8/);
});
