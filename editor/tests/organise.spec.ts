// Renaming, moving, deleting and importing files, and declaring things without XML.
import { expect } from '@playwright/test';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { test, type Editor } from './editor';

const FILES = {
  'troupe.xml': '<project start="main.scene"/>\n',
  'Orc.prefab': `<prefab name="Orc">
  <var name="health" type="int" value="5"/>
  <function name="roar"/>
</prefab>
`,
  'Boss.prefab': '<prefab name="Boss" extends="Orc"/>\n',
  'main.scene': '<scene>\n  <actor id="grub" name="Grub" class="Orc"/>\n</scene>\n',
};

async function onFile(editor: Editor, file: string, command: string) {
  await editor.file(file).click({ button: 'right' });
  await editor.menu(command);
}

/** A row's buttons show only while it is pointed at or has the focus. */
async function choose(editor: Editor, field: string, option: string) {
  await editor.page.getByRole('dialog').getByRole('button', { name: field, exact: true }).click();
  await editor.choose(option);
}

async function submit(editor: Editor) {
  await editor.page.getByRole('dialog').locator('.primary').click();
  await expect(editor.page.getByRole('dialog')).toHaveCount(0);
}

async function create(editor: Editor, kind: string, name: string) {
  await editor.button('New file').click();
  await editor.menu(`New ${kind}…`);
  await editor.submitName(name);
}

test.use({ viewport: { width: 1280, height: 800 } });

test('files are renamed, moved and deleted, and their uses follow', async ({ editor, page }) => {
  await editor.start(FILES);
  await onFile(editor, 'Orc.prefab', 'Find uses');
  await expect(editor.panel('Notes')).toContainText('2 uses of Orc');
  await editor.button('Dismiss notes').click();

  await editor.file('Orc.prefab').dblclick();
  await editor.file('Orc.prefab').press('F2');
  await editor.submitName('Goblin');
  await expect(page.getByRole('tab', { name: 'Goblin.prefab' })).toBeVisible();
  await onFile(editor, 'main.scene', 'Move…');
  await editor.field('Folder').fill('levels');
  await submit(editor);
  await editor.file('Boss.prefab').dragTo(editor.button('levels'));
  await expect(editor.file('levels/Boss.prefab')).toBeVisible();
  await editor.save();
  expect(editor.read('troupe.xml')).toBe('<project start="levels/main.scene"/>\n');
  expect(editor.read('levels/main.scene')).toContain('class="Goblin"');
  expect(editor.tool('check').stderr).toBe('');

  await editor.file('Goblin.prefab').press('Delete');
  await expect(page.getByRole('dialog')).toContainText('levels/main.scene');
  await editor.button('Delete').click();
  await editor.save();
  expect(existsSync(editor.path('Goblin.prefab'))).toBe(false);
  await page.keyboard.press('Control+z');
  await editor.save();
  expect(editor.read('Goblin.prefab')).toContain('was="Orc"');
});

test('types, locals, features and settings are declared without XML', async ({ editor, page }) => {
  await editor.start(FILES);
  await create(editor, 'enum', 'Mood');
  for (const name of ['Calm', 'Angry']) {
    await editor.button('Add member').click();
    await editor.submitName(name);
  }
  await create(editor, 'struct', 'Line');
  await editor.button('Add member').click();
  await choose(editor, 'Type', 'Mood');
  await choose(editor, 'Default', 'Angry');
  await editor.submitName('mood');

  await create(editor, 'interface', 'Talks');

  await editor.file('Boss.prefab').dblclick();
  await expect(page.getByRole('group', { name: 'From Orc' })).toContainText('health');
  await editor.press('Override roar');
  await expect(editor.node(/Roar/)).toBeVisible();
  await editor.button('Add local variable').click();
  await editor.field('Default').fill('2.5');
  await editor.submitName('pause');
  await editor.button('Add event').click();
  await editor.button('Add parameter').click();
  await editor.field('Default 1').fill('3');
  await editor.submitName('power');
  await page.getByRole('checkbox', { name: 'Abstract' }).click();
  await editor.button('Add interface').click();
  await editor.choose('Talks');
  await editor.button('Add feature').click();
  await editor.submitName('Rage');
  await editor.press('Add gate to Rage');
  await choose(editor, 'State', 'InitState.DataAvailable');
  await choose(editor, 'Property', 'health');
  await submit(editor);

  await editor.file('troupe.xml').dblclick();
  await editor.button('Add collision channel').click();
  await editor.submitName('Walls');
  await create(editor, 'effect', 'Haste');
  await editor.type('Duration', '2');
  await create(editor, 'ability', 'Dash');
  await editor.type('Cooldown', '3');

  await editor.save();

  expect(editor.read('Line.struct')).toContain('<var name="mood" type="Mood" value="Angry"/>');
  const boss = editor.read('Boss.prefab');
  expect(boss).toContain('<var name="pause" type="float" value="2.5"/>');
  expect(boss).toContain('abstract="true"');
  expect(boss).toContain('<parameter name="value1" type="float" value="3"/>');
  expect(boss).toContain('<gate state="InitState.DataAvailable" property="health"/>');
  expect(editor.read('troupe.xml')).toMatch(/<use name="abilities"\/>\s*<channel name="Walls"\/>/);
  expect(editor.read('Haste.prefab')).toContain('<set name="duration" value="2"/>');
  expect(editor.read('Dash.prefab')).toContain('<set name="cooldown" value="3"/>');
  expect(boss).toContain('<implements name="Talks"/>');

  expect(editor.tool('check').stderr).toBe('');
});

test('a map is copied in with its tileset, and tags are imported in place', async ({
  editor,
  page,
}) => {
  await editor.start({ ...FILES, 'unreal.csv': 'Name,Tag,DevComment\n0,Status.Wet,Drips\n' });
  const file = (name: string, text: string) => ({
    name,
    mimeType: 'text/xml',
    buffer: Buffer.from(text),
  });
  const map = file(
    'old town.tmx',
    `<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
      <tileset firstgid="1" source="ground.tsx"/>
      <objectgroup id="1"><object id="1" name="Guard" type="Orc"/></objectgroup>
    </map><!--${'long enough for two pieces '.repeat(70_000)}-->`,
  );
  const tileset = file('ground.tsx', '<tileset name="ground" tilewidth="8" tileheight="8"/>');
  await editor.button('New file').click();
  await editor.menu('Import…');
  await editor.field('Folder').fill('maps');
  await page.getByLabel('Or copy in').setInputFiles([map]);
  await page.getByRole('dialog').locator('.primary').click();
  await expect(page.getByRole('alert')).toContainText('ground.tsx');
  expect(existsSync(editor.path('maps'))).toBe(false);
  await page.getByLabel('Or copy in').setInputFiles([tileset, map]);
  await submit(editor);
  await expect(editor.button('Import again')).toBeVisible();

  await editor.button('New file').click();
  await editor.menu('Import…');
  await choose(editor, 'Source', 'unreal.csv');
  await submit(editor);
  await expect(editor.panel('Declarations')).toContainText('Status.Wet');
  await editor.save();
  expect(editor.read('maps/old_town.prefab')).toContain('name="Guard" class="Orc"');
  expect(editor.tool('check').stderr).toBe('');
});

test('a directory is copied in with its subfolders', async ({ editor, page }, { outputDir }) => {
  const files = {
    'town.tmx': `<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
      <tileset firstgid="1" source="sets/ground.tsx"/></map>`,
    'sets/ground.tsx': '<tileset name="ground" tilewidth="8" tileheight="8"/>',
    'notes.txt': 'No import needs this.',
  };
  mkdirSync(`${outputDir}/art/sets`, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(`${outputDir}/art/${name}`, text);
  await editor.start({});
  await editor.button('New file').click();
  await editor.menu('Import…');
  await page.getByLabel('Or a directory').setInputFiles(`${outputDir}/art`);
  await expect(editor.field('Name')).toHaveValue('town');
  await submit(editor);
  await expect(editor.button('Import again')).toBeVisible();
  expect(editor.read('art/sets/ground.tsx')).toBe(files['sets/ground.tsx']);
  expect(existsSync(editor.path('art/notes.txt'))).toBe(false);

  await onFile(editor, 'town.prefab', 'Move…');
  await editor.field('Folder').fill('art');
  await submit(editor);
  await editor.button('art').click({ button: 'right' });
  await editor.menu('Rename or move folder…');
  await editor.field('Folder').fill('world');
  await submit(editor);
  await editor.save();
  expect(editor.read('world/sets/ground.tsx')).toBe(files['sets/ground.tsx']);
  expect(existsSync(editor.path('art'))).toBe(false);
  expect(editor.tool('check').stderr).toBe('');
});
