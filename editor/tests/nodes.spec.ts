// Every kind of node is added, finished and run from the page alone. The recipes are those of
// tests/remote/nodes_test.c, which explains them, and fails if a kind has none.
import { expect, type Locator } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { titleCase } from '../src/common/looks';
import { middleOf, test, type Editor } from './editor';

interface Recipe {
  title: string;
  inputs?: string[];
  entrance?: string;
  exit?: string;
  shown?: string;
  text?: string;
}

const RECIPES = JSON.parse(
  readFileSync(new URL('../../tests/remote/node_recipes.json', import.meta.url), 'utf8'),
) as Record<string, Recipe>;

// Above the room for the node under test: its start, its end, and a user for a pure node's value.
const FILES = {
  'Base.prefab': '<prefab name="Base"><function name="greet"/></prefab>',
  'Hero.prefab': `<prefab name="Hero" extends="Base">
  <var name="count" type="int" value="3"/>
  <var name="list" type="int[]"><item value="4"/><item value="5"/></var>
  <var name="stock" type="map(int, int)"><item key="1" value="7"/></var>
  <var name="friend" type="ref:Actor" ref="."/>
  <var name="sort" type="class:Actor" value="Hero"/>
  <graph>
    <node id="start" type="event" name="begin_play" x="0" y="0"/>
    <node id="early" type="event" name="on_register" x="200" y="0"/>
    <node id="user" type="equal" x="400" y="0"><set name="a" value="0"/></node>
    <node id="if" type="branch" x="640" y="0"/>
    <node id="end" type="print" x="880" y="0"/>
    <note id="floor" text="" x="1000" y="600" width="40" height="40"/>
    <wire from="early.then" to="if.exec"/>
    <wire from="user.result" to="if.condition"/>
  </graph>
</prefab>
`,
  'main.scene': '<scene><actor id="h" class="Hero"/></scene>',
};

const FIXED_NODES = 5;

const labelled = (node: Locator, name: string) => node.getByLabel(name, { exact: true });

async function openGraph(editor: Editor) {
  await editor.start(FILES);
  await editor.file('Hero.prefab').dblclick();
  await editor.button('Add dispatcher').click();
  await editor.submitName('rang');
  await editor.page.keyboard.press('Shift+Space');
  await editor.show('Graph');
  await expect(editor.node('Print')).toBeVisible();
}

/** Quicker than the fixture's own, which first waits for the page to stand still. */
async function drag({ page }: Editor, from: Point, to: Point) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 2 });
  await page.mouse.up();
}

type Point = Awaited<ReturnType<typeof middleOf>>;

async function wire(editor: Editor, from: Locator, to: Locator) {
  await drag(editor, await middleOf(from), await middleOf(to));
  await expect(to).toHaveClass(/wired/);
}

/** From the palette that is open. */
async function choose({ page }: Editor, title: string) {
  await page.getByRole('dialog').getByRole('searchbox').fill(title);
  await page.keyboard.press('Enter');
  const node = page.getByRole('group', { name: title, exact: true });
  const id = await node.and(page.locator('.selected')).getAttribute('data-id');
  return page.locator(`.react-flow__node[data-id="${id ?? ''}"]`);
}

async function add(editor: Editor, title: string) {
  await editor.page.mouse.move(500, 300);
  await editor.page.keyboard.press('a');
  return choose(editor, title);
}

async function type({ page }: Editor, field: Locator, text: string) {
  await field.fill(text);
  await page.keyboard.press('Enter');
  await expect(field.and(page.locator('[data-clean=false]'))).toHaveCount(0);
}

async function giveInput(editor: Editor, node: Locator, step: string) {
  const [, pin = '', sign, value = ''] = /(\w+)(.)(.*)/.exec(step) ?? [];
  const input = await middleOf(labelled(node, `${pin} input`));
  if (sign === '<') {
    await drag(editor, input, { x: input.x - 150, y: input.y + 40 });
    await choose(editor, value);
    return;
  }
  const label = titleCase(pin);
  const pencil = labelled(node, `Give ${label} a value`);
  if (await pencil.count()) await pencil.click();
  const field = labelled(node, label);
  const kind = await field.evaluate((control: HTMLInputElement) => control.type);
  if (kind === 'checkbox') {
    await field.setChecked(value === 'true');
  } else if (kind === 'button') {
    await field.click();
    await editor.choose('Hero');
    await expect(field).toHaveText('Hero');
  } else {
    await type(editor, field, value);
  }
}

async function finish(editor: Editor, node: Locator, recipe: Recipe) {
  const { inputs = [], entrance = 'exec', exit, shown } = recipe;
  const fixed = (id: string) => editor.page.locator(`[data-id=${id}]`);
  for (const step of inputs) await giveInput(editor, node, step);
  if (await labelled(node, `${entrance} input`).count()) {
    await wire(
      editor,
      labelled(fixed('start'), 'then output'),
      labelled(node, `${entrance} input`),
    );
  } else if (shown) {
    await wire(editor, labelled(node, `${shown} output`), labelled(fixed('user'), 'a input'));
  }
  if (exit && !(await labelled(node, `${exit} output`).count())) {
    await labelled(node, 'Add case').click();
    await type(editor, labelled(node, 'Case 1'), exit);
  }
  if (exit)
    await wire(editor, labelled(node, `${exit} output`), labelled(fixed('end'), 'exec input'));
}

async function run({ page }: Editor, node: Locator, { exit, shown, text = '' }: Recipe) {
  await page.keyboard.press('Control+p');
  await (exit ? page.locator('[data-id=end]') : node).getByLabel('Has run').waitFor();
  if (shown && !shown.startsWith('.')) {
    const pin = node.locator('.pin', { has: page.getByLabel(`${shown} output`, { exact: true }) });
    await expect(pin.locator('output')).toHaveText(text);
  }
  await expect(page.getByRole('note')).toHaveCount(0);
  await page.keyboard.press('Escape');
}

async function clear({ page }: Editor) {
  const nodes = page.locator('.react-flow__node-logic');
  for (let count = await nodes.count(); count > FIXED_NODES; count--) {
    await nodes.last().locator('header, .reroute').click({ force: true });
    await page.keyboard.press('Delete');
    await nodes.nth(count - 1).waitFor({ state: 'detached' });
  }
}

test('every kind of node is added, finished and run', async ({ editor }) => {
  test.slow();
  await openGraph(editor);
  for (const [kind, recipe] of Object.entries(RECIPES)) {
    await test.step(kind, async () => {
      const node = await add(editor, recipe.title);
      await finish(editor, node, recipe);
      await run(editor, node, recipe);
      await clear(editor);
    });
  }
});

test('a type is chosen, a wired case is changed, and a value that is left over is removed', async ({
  editor,
  page,
}) => {
  await openGraph(editor);
  const make = await add(editor, 'Make');
  await giveInput(editor, make, 'z=3');
  await labelled(make, 'Choose type').click();
  await expect(editor.choices().nth(1)).toHaveText('vec3');
  await editor.choose('vec2');
  await expect(make.getByRole('note')).toBeVisible();
  await labelled(make, 'Remove Z').click();
  await expect(make.getByRole('note')).toBeHidden();
  await page.keyboard.press('Delete');
  await expect(make).toBeHidden();

  const pick = await add(editor, 'Switch');
  await finish(editor, pick, { title: 'Switch', inputs: ['value<Get Count'], exit: '7' });
  await type(editor, labelled(pick, 'Case 1'), '3');
  await labelled(pick, 'Add case').click();
  await expect(labelled(pick, 'Case 2')).toHaveValue('0');
  await run(editor, pick, { title: 'Switch', exit: '3' });
  await editor.save();
  expect(editor.read('Hero.prefab')).toMatch(/from="switch-\w+\.3" to="end.exec"/);
});
