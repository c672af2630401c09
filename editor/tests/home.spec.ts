// What someone who comes from another editor expects to work.
import { expect, type Locator, type Page } from '@playwright/test';
import { middleOf, test, type Editor } from './editor';

const BANK = `<prefab name="Bank" extends="Actor">
  <var name="gold" type="int" value="4"/>
  <component id="zone" class="SphereShape"/>
  <graph>
    <node id="start" type="event" name="begin_play" x="0" y="0"/>
    <node id="gold" type="get" name="gold" x="0" y="152"/>
    <node id="twice" type="multiply" x="248" y="200"><set name="b" value="2"/></node>
    <node id="say" type="print" x="480" y="200"/>
    <node id="bye" type="print" x="720" y="0"><set name="text" value="bye"/></node>
    <wire from="start.then" to="say.exec"/>
    <wire from="say.then" to="bye.exec"/>
    <wire from="gold.value" to="twice.a"/>
    <wire from="twice.result" to="say.text"/>
    <note id="sums" text="Sums" x="224" y="136" width="432" height="200"/>
  </graph>
</prefab>
`;

async function openBank(editor: Editor) {
  await editor.start({ 'Bank.prefab': BANK });
  await editor.file('Bank.prefab').dblclick();
  await editor.show('Graph');
  await expect(editor.wires()).toHaveCount(4);
  await editor.page.keyboard.press('f');
  return (id: string) => editor.page.locator(`[data-id="${id}"]`);
}

async function boxOf(locator: Locator) {
  const { x = NaN, y = NaN, width = NaN, height = NaN } = (await locator.boundingBox()) ?? {};
  return { left: x, top: y, right: x + width, bottom: y + height };
}

const printed = (editor: Editor) => editor.tool('run', 'Bank.prefab', '--frames', '1').stdout;

test('the palette knows other words, and a function starts with its Return', async ({
  editor,
  page,
}) => {
  await openBank(editor);
  await page.keyboard.press('a');
  for (const [typed, title] of [
    ['print string', 'Print'],
    ['destroy actor', 'Destroy'],
    ['for each loop', 'For Each'],
    ['if', 'Branch'],
    ['+', 'Add'],
    ['get actor location', 'Get World Position'],
    ['>', 'Greater'],
  ] as const) {
    await page.getByRole('dialog').getByRole('searchbox').fill(typed);
    await expect(editor.choices().first()).toHaveAccessibleName(title);
  }
  await page.keyboard.press('Enter');
  await expect(editor.node('Greater')).toBeAttached();

  await editor.button('Add function').click();
  await page.getByRole('dialog').getByLabel('Result', { exact: true }).click();
  await editor.choose('int');
  await editor.submitName('price');
  await expect(editor.node('Return').getByLabel('result input')).toBeAttached();
  await expect(editor.wires()).toHaveCount(5);
});

test('Arrange carries a comment, and keeps values off the exec wire', async ({ editor, page }) => {
  const node = await openBank(editor);
  await page.keyboard.press('l');
  await expect(editor.button('Undo Move nodes')).toBeEnabled();
  await expect(async () => {
    const note = await boxOf(node('sums'));
    for (const held of [await boxOf(node('twice')), await boxOf(node('say'))]) {
      expect(held.left > note.left && held.right < note.right).toBe(true);
      expect(held.top > note.top && held.bottom < note.bottom).toBe(true);
    }
    expect((await boxOf(node('start'))).right).toBeLessThan(note.left);
    const wire = await boxOf(node('start.then say.exec').locator('path').first());
    for (const pure of [await boxOf(node('twice')), await boxOf(node('gold'))]) {
      expect(pure.top > wire.bottom || pure.bottom < wire.top).toBe(true);
    }
  }).toPass({ timeout: 15_000 });
});

test('nodes collapse to a function in one step', async ({ editor, page }) => {
  const node = await openBank(editor);
  await page.keyboard.press('Control+a');
  await expect(page.locator('.react-flow__node.selected')).toHaveCount(6);
  await page.keyboard.press('Control+g');
  await page.getByRole('dialog').getByLabel('Name').fill('report');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('is an event');
  await page.keyboard.press('Escape');

  await editor.panel('Graph').click({ position: { x: 20, y: 70 } });
  await node('twice')
    .locator('header')
    .click({ position: { x: 8, y: 8 } });
  await node('say')
    .locator('header')
    .click({ modifiers: ['Shift'] });
  await page.keyboard.press('Control+g');
  await editor.submitName('report');
  await expect(editor.node(/^Report/).getByLabel('gold input')).toBeAttached();
  await editor.save();
  expect(editor.read('Bank.prefab')).toContain('<parameter name="gold" type="int"/>');
  expect(printed(editor)).toContain('8\nbye\n');
  await page.keyboard.press('Control+z');
  await editor.save();
  expect(editor.read('Bank.prefab')).toBe(BANK);
});

test('Escape cancels a drag, a wire bends, and a component drops in', async ({ editor, page }) => {
  const node = await openBank(editor);
  const before = await middleOf(node('bye'));
  for (const grip of [node('bye').locator('header'), node('bye').getByLabel('then output')]) {
    await grip.hover();
    await page.mouse.down();
    await page.mouse.move(before.x - 60, before.y + 240, { steps: 4 });
    await page.keyboard.press('Escape');
    await page.mouse.move(before.x - 80, before.y + 260);
    await page.mouse.up();
    await expect.poll(() => middleOf(node('bye'))).toEqual(before);
    await expect(page.locator('.react-flow__connection')).toHaveCount(0);
  }
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect(editor.status()).toHaveText('All saved');

  const middle = await middleOf(node('say.then bye.exec').locator('path').first());
  await page.mouse.dblclick(middle.x, middle.y);
  await expect(editor.wires()).toHaveCount(5);
  const dot = await boxOf(editor.node('Reroute'));
  expect(dot.right - dot.left).toBeLessThan(40);
  expect(Math.abs(dot.left - middle.x) + Math.abs(dot.top - middle.y)).toBeLessThan(40);

  await editor.row('zone').dragTo(editor.panel('Graph'), { targetPosition: { x: 60, y: 420 } });
  await expect(editor.node(/SphereShape/)).toContainText('zone');
  await editor.save();
  expect(editor.read('Bank.prefab')).toContain('<set name="value" ref="zone"/>');
  expect(printed(editor)).toContain('8\nbye\n');
});

test('the outliner names copies, selects all, and takes a drop below its rows', async ({
  editor,
  page,
}) => {
  await editor.start({
    'main.scene': `<scene><actor id="a" name="Gate" class="Actor">
      <actor id="b" name="Lock" class="Actor"/></actor></scene>`,
  });
  await editor.row('Gate').click();
  await page.keyboard.press('ArrowRight');
  await editor.row('Lock').dragTo(page.getByRole('tree'), { targetPosition: { x: 90, y: 300 } });
  await expect(editor.row('Lock')).toHaveAttribute('aria-level', '2');
  await editor.row('Gate').click();
  await page.keyboard.press('Control+d');
  await expect(editor.row('Gate 2')).toBeVisible();
  await page.keyboard.press('Control+a');
  await expect(page.getByRole('treeitem', { selected: true })).toHaveCount(3);
  await page.keyboard.press('Control+d');
  const names = ['main', 'Gate', 'Lock', 'Gate 2', 'Gate 3', 'Lock 2', 'Gate 4'];
  await expect(page.getByRole('treeitem').locator('.grow')).toContainText(names);
});

test('an empty folder opens, and becomes a project', async ({ editor, page }) => {
  await page.goto(await editor.serve());
  await expect(page.getByRole('note')).toContainText('no troupe.xml');
  await editor.button('Make it a project').click();
  await expect(editor.file('troupe.xml')).toBeVisible();
  await expect(page.getByRole('note')).toHaveCount(0);
  expect(editor.tool('check').status).toBe(0);
});

test('a starter opens before its module is built', async ({ editor, page }) => {
  expect(editor.tool('new').status).toBe(0);
  await page.goto(await editor.serve());
  await expect(page.getByRole('note').first()).toContainText('module is not built');
  await expect(editor.file('Runner.prefab')).toBeVisible();
  await expect(page.getByRole('treeitem').first()).toBeVisible();
  expect(editor.errorOutput()).toContain('build/classes');
});

/** The texts that are wider than a box which hides its overflow. Scrolling areas are no fault. */
const cutLabels = (page: Page) =>
  page.evaluate(() => {
    const cut: string[] = [];
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode());) {
      const range = document.createRange();
      range.selectNodeContents(text);
      const { left, right, width } = range.getBoundingClientRect();
      for (let box = text.parentElement; box && width; box = box.parentElement) {
        const { overflowX } = getComputedStyle(box);
        const scrolls = overflowX === 'auto' && !box.matches('.virtual-list');
        if (scrolls || box.matches('.react-flow__viewport, .labels')) break;
        const edges = box.getBoundingClientRect();
        const clips = overflowX !== 'visible' || box === document.body;
        if (clips && (left < edges.left - 0.5 || right > edges.right + 0.5)) {
          cut.push(text.textContent ?? '');
          break;
        }
      }
    }
    return cut;
  });

test('no label is cut off at 1,280 pixels', async ({ editor, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await editor.start({
    'Bank.prefab': BANK.replace(
      '<component',
      `<var name="seconds_between_payments" type="float"/>
      <var name="favourite_customer" type="ref:PlayerController"/>
      <function name="exchange_rate" result="float"><parameter name="currency" type="string"/></function>
      <component id="counter" class="BoxShape"/><component`,
    ),
    'Mood.enum': '<enum name="Mood"><member name="Calm"/></enum>',
    'Loan.prefab': `<prefab name="Loan" extends="Object"><var name="mood" type="Mood"/>
      <var name="seconds_between_the_payments" type="float"/></prefab>`,
    'Long.prefab': `<prefab name="LoanForTheCastleOnTheHill" extends="Loan">
      <set name="mood" value="Angry"/></prefab>`,
    'main.scene': `<scene><actor id="a" name="Savings bank" class="Bank"/>
      <actor id="b" name="First player's controller" class="PlayerController"/></scene>`,
  });
  async function check(name: string) {
    await editor.drawn();
    expect.soft(await cutLabels(page), name).toEqual([]);
  }
  await editor.row('Savings bank').click();
  await expect(editor.property('Seconds Between Payments')).toBeVisible();
  await expect(page.locator('canvas')).toBeVisible();
  await check('scene');
  await editor.button('Play main.scene').click();
  await expect(page.getByRole('timer')).toBeVisible();
  await check('play');
  await editor.button('Stop').click();
  await editor.file('Bank.prefab').dblclick();
  await editor.show('Graph');
  await expect(editor.wires()).toHaveCount(4);
  await check('graph');
  await editor.button('Add node').click();
  await expect(editor.choices().first()).toBeVisible();
  await check('palette');
  await page.keyboard.press('Escape');
  await editor.file('troupe.xml').dblclick();
  await expect(page.getByRole('main').getByRole('button', { name: /Add/ }).first()).toBeVisible();
  await check('settings');
  async function checkDialog(name: string) {
    await expect(page.getByRole('dialog')).toBeVisible();
    await check(name);
    await page.keyboard.press('Escape');
  }
  await editor.button('Add input key').click();
  await editor.button('Key').click();
  await editor.choose('Space');
  await expect(editor.button('Key')).toHaveText('Space');
  await checkDialog('input');

  await editor.file('Long.prefab').dblclick();
  await expect(editor.property('Mood').getByRole('note')).toContainText('Angry is no Mood');
  await check('data');
  for (const name of ['Add variable', 'Add function']) {
    await editor.button(name).click();
    await checkDialog(name);
  }
  await editor.button('Grid of every Loan').click();
  await expect(page.getByRole('gridcell', { name: 'Angry' })).toHaveClass(/warning/);
  await check('grid');
  for (const name of ['New prefab…', 'Import…']) {
    await editor.button('New file').click();
    await editor.menu(name);
    await checkDialog(name);
  }
});
