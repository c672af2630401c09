// The graph editor, and watching a graph run.
import { expect } from '@playwright/test';
import { middleOf, test, type Editor } from './editor';

const CLOCK = `<prefab name="Clock" extends="Actor">
  <var name="key" type="ref:Actor"/>
  <feature name="Winding"><gate state="InitState.DataAvailable" property="key"/></feature>
  <graph>
    <node id="start" type="event" name="begin_play"/>
    <node id="wait" type="delay"><set name="seconds" value="0.05"/></node>
    <node id="me" type="self"/>
    <node id="say" type="print"><set name="text" value="ding"/></node>
    <wire from="start.then" to="wait.exec"/>
    <wire from="wait.then" to="say.exec"/>
  </graph>
</prefab>
`;

async function openGraph(editor: Editor, prefab: string) {
  await editor.start({ 'Clock.prefab': prefab });
  await editor.file('Clock.prefab').dblclick();
  await editor.show('Graph');
}

test('a graph is laid out, refuses a wrong wire, and is copied', async ({ editor, page }) => {
  await openGraph(editor, CLOCK);
  const [delay, print] = [editor.node('Delay'), editor.node('Print')];
  const distance = async () => (await middleOf(print)).x - (await middleOf(delay)).x;
  await expect.poll(distance).toBeGreaterThan(100);
  await expect(page.getByRole('banner').getByRole('status')).toHaveText('All saved');

  await editor.drag(editor.node(/^Self/).getByLabel(/output/), delay.getByLabel('seconds input'));
  await expect(page.getByRole('alert')).toContainText('double');
  await expect(editor.wires()).toHaveCount(2);

  await delay.locator('header').click();
  await print.locator('header').click({ modifiers: ['Shift'] });
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.keyboard.press('Control+c');
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain('ding');
  await editor.panel('Graph').click({ position: { x: 60, y: 420 } });
  await page.keyboard.press('Control+v');
  await expect(editor.wires()).toHaveCount(3);
  const pasted = page.locator('.react-flow__node.selected');
  await expect(pasted).toHaveCount(2);
  const corner = await editor.panel('Graph').boundingBox();
  await expect
    .poll(async () => ((await pasted.first().boundingBox())?.y ?? 0) - (corner?.y ?? 0))
    .toBeCloseTo(420, -1.3);

  // A comment carries the nodes that it was drawn around.
  await page.keyboard.press('c');
  const before = await middleOf(print.last());
  await editor.drag(page.getByTitle('Double-click to write'), [160, 0]);
  await expect.poll(async () => (await middleOf(print.last())).x).toBeGreaterThan(before.x + 80);
  await editor.save();
  expect(editor.read('Clock.prefab').match(/"ding"/g)).toHaveLength(2);
});

test('a large graph opens on its start, stops glowing and keeps its shortcuts', async ({
  editor,
  page,
}) => {
  // Each branch lies lower than the next, so the top left corner is empty.
  const steps = Array.from(
    { length: 60 },
    (_, n) => `
    <node id="b${n}" type="branch"/><node id="p${n}" type="print"/>
    <wire from="${n ? `b${n - 1}.false` : 'start.then'}" to="b${n}.exec"/>
    <wire from="b${n}.true" to="p${n}.exec"/>`,
  );
  await openGraph(
    editor,
    `<prefab name="Clock" extends="Actor"><graph>
    <node id="start" type="event" name="tick"/>${steps.join('')}</graph></prefab>`,
  );
  const start = editor.node('Event Tick');
  await expect(page.locator('[data-id=b59]')).toBeHidden();
  await expect(start).toBeInViewport();

  await editor.button('Play Clock.prefab').click();
  await expect(start.getByLabel('Has run')).toBeVisible();
  await editor.button('Stop').click();
  await expect(start.getByLabel('Has run')).toBeHidden();

  await start.locator('header').click();
  await page.keyboard.press('Delete');
  await expect(start).toBeHidden();
  await page.keyboard.press('a');
  await editor.choose('Delay');
  await expect(page.locator('.react-flow__node.selected')).toContainText('Delay');
});

test('a large graph draws only what is in sight, and Frame shows some of it', async ({
  editor,
  page,
}) => {
  // Two rows, too far apart to be seen together, and with nothing between them.
  const row = (name: string, y: number) =>
    Array.from(
      { length: 150 },
      (_, n) => `<node id="${name}${n}" type="print" x="${n * 240}" y="${y}"/>
      ${n ? `<wire from="${name}${n - 1}.then" to="${name}${n}.exec"/>` : ''}`,
    ).join('');
  await page.addInitScript(() =>
    new MutationObserver(() => {
      if (document.querySelector('[data-id=low75]')) console.error('A far node was drawn.');
    }).observe(document, { childList: true, subtree: true }),
  );
  await openGraph(
    editor,
    `<prefab name="Clock"><graph>${row('top', 0)}${row('low', 40000)}</graph></prefab>`,
  );
  const node = (id: string) => page.locator(`[data-id=${id}]`);
  await expect(node('top0')).toBeInViewport();
  await page.keyboard.press('f');
  await expect(node('top20')).toBeInViewport();

  // Once a node is drawn, its wires end at its sockets, and go on doing so when it is selected.
  await node('top20').locator('header').click();
  await page.keyboard.press('f');
  await expect(node('top0')).toBeHidden();
  const wire = await page.locator('[data-id="top20.then top21.exec"] path').first().boundingBox();
  const socket = await node('top20').getByLabel('then output').boundingBox();
  expect(Math.abs((wire?.x ?? 0) - (socket?.x ?? NaN) - (socket?.width ?? 0))).toBeLessThan(8);
});

test('an error shows on its node, and the list leads there', async ({ editor, page }) => {
  await editor.start({
    'Clock.prefab': CLOCK.replace('type="self"', 'type="get" name="kye"'),
  });
  await editor.panel('Console').getByRole('button', { name: 'kye' }).click();
  await expect(page.locator('.react-flow__node.selected').getByRole('note')).toContainText('kye');
  await page.keyboard.press('Delete');
  await expect(editor.panel('Console')).toContainText('No problems');
});

test('play stops at a breakpoint, steps, and explains a stall', async ({ editor, page }) => {
  await openGraph(editor, CLOCK);
  await editor.node('Print').locator('header').click();
  await page.keyboard.press('F9');
  await expect(editor.node('Print').getByLabel('Breakpoint')).toBeVisible();
  await editor.button('Play Clock.prefab').click();
  const status = page.getByRole('timer');
  await expect(status).toContainText('At a breakpoint');
  await expect(editor.node('Delay').getByLabel('Has run')).toBeVisible();
  await expect(page.getByRole('log')).toBeHidden();

  await editor.button('Resume').click();
  await expect(page.getByRole('log')).toContainText('ding');
  await editor.button('Pause').click();
  await expect(status).toContainText('Paused');
  const frame = Number(/frame (\d+)/.exec(await status.innerText())?.[1]);
  await editor.button('Step').click();
  await expect(status).toContainText(`Paused · frame ${frame + 1} `);

  await editor.show('Init states');
  await expect(editor.panel('Console')).toContainText(/Winding.*Spawned.*key/);
  await page.keyboard.press('Escape');
  await expect(status).toBeHidden();
  expect(editor.read('Clock.prefab')).toBe(CLOCK);
});

test('a new function cannot take the name of another', async ({ editor, page }) => {
  await openGraph(editor, CLOCK);
  await editor.button('Add function').click();
  await editor.button('Add parameter').click();
  await editor.submitName('wind');
  await expect(page.getByText('(value1)')).toBeVisible();
  await editor.button('Add function').click();
  await page.getByRole('dialog').getByLabel('Name').fill('wind');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('already');
  await expect(page.getByText('(value1)')).toBeVisible();
});
