// The grid of prefabs, and the clipboard as spreadsheets write it.
import { expect } from '@playwright/test';
import { commonMark, readNumber, writeNumber } from '../src/grid/numbers';
import { markText, readTable, unmarkText, writeTable } from '../src/grid/table';
import { test } from './editor';

const FILES = {
  'Item.prefab': `<prefab name="Item" extends="Object" abstract="true">
  <var name="label" type="string"/>
  <var name="price" type="float" value="1" min="0"/>
  <var name="rare" type="bool"/>
</prefab>`,
  'Axe.prefab': `<prefab name="Axe" extends="Item">
  <set name="label" value="=1+1"/><set name="price" value="10.5"/>
</prefab>`,
  'Bow.prefab': `<prefab name="Bow" extends="Item">
  <set name="label" value="&quot;Long&quot;&#10;bow"/><set name="price" value="9"/>
</prefab>`,
  'Cap.prefab': '<prefab name="Cap" extends="Item"/>',
};

test.use({
  viewport: { width: 1280, height: 800 },
  locale: 'de-DE',
  permissions: ['clipboard-read', 'clipboard-write'],
});

test('a grid is sorted, edited, copied and pasted', async ({ editor, page }) => {
  await editor.start(FILES);
  await editor.button('Grid').click();
  await editor.choose('Item');
  const cells = page.getByRole('gridcell');
  async function paste(text: string) {
    await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await page.keyboard.press('Control+v');
  }

  await page.getByRole('columnheader', { name: 'Price' }).click();
  await expect(page.getByRole('rowheader')).toHaveText(['Cap', 'Bow', 'Axe']);
  await cells.first().click();
  await page.keyboard.press('Control+a');
  await page.keyboard.press('Control+c');
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toBe(
    'Prefab\tlabel\tprice\trare\r\nCap\t\t1\tFALSE\r\nBow\t"""Long""\nbow"\t9\tFALSE\r\n' +
      "Axe\t'=1+1\t10,5\tFALSE\r\n",
  );
  await paste(copied);

  await cells.first().click();
  await paste('Hat\t2\tWAHR\nStick\t-3\tFALSCH\n');
  await expect(page.getByRole('alert')).toContainText('Bow, Price: it is outside the range');
  await paste('Hat\t2\tperhaps\n');
  await expect(page.getByRole('alert')).toContainText('Cap, Rare: “perhaps” is neither');
  await expect(editor.status()).toHaveText('All saved');

  await paste('Prefab\tRare\tPrice\r\nAxe\tTRUE\t1.234,50\r\nCap\tFALSE\t1.000\r\n\t\t\r\n');
  await expect(cells).toHaveText([
    '',
    '1000',
    'false',
    '"Long"\nbow',
    '9',
    'false',
    '=1+1',
    '1234.5',
    'true',
  ]);
  await expect(editor.status()).toHaveText('2 unsaved');
  await page.keyboard.press('Control+z');
  await expect(editor.status()).toHaveText('All saved');

  await page.keyboard.type('Felt');
  await page.keyboard.press('Tab');
  await page.keyboard.type('2.25');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Delete');
  await expect(cells.nth(4)).toHaveText('1');
  await editor.save();
  expect(editor.read('Cap.prefab')).toMatch(/"label" value="Felt".*"price" value="2.25"/s);
  expect(editor.read('Bow.prefab')).not.toContain('price');
});

test('a grid takes a map, and follows its class when that is renamed', async ({ editor, page }) => {
  const item = `<prefab name="Item" extends="Object">
    <var name="cost" type="map(string,int)"/></prefab>`;
  await editor.start({ 'Item.prefab': item, 'Cap.prefab': FILES['Cap.prefab'] });
  await editor.button('Grid').click();
  await editor.choose('Item');
  await page.getByRole('gridcell').click();
  await page.evaluate(() => navigator.clipboard.writeText('{"wood": 3}'));
  await page.keyboard.press('Control+v');
  await expect(page.getByRole('gridcell')).toHaveText(/wood/);

  await editor.file('Item.prefab').press('F2');
  await editor.submitName('Loot');
  await expect(page.getByRole('tab', { name: 'Loot', exact: true })).toBeVisible();

  await editor.file('Cap.prefab').dblclick();
  await expect(editor.field('Cost wood')).toHaveValue('3');
  expect((await editor.field('Cost wood').boundingBox())?.width).toBeGreaterThan(40);
});

test('tables are read as each spreadsheet writes them', () => {
  const wanted = [
    ['a', 'two\nlines'],
    ['5" nail', ''],
  ];
  expect(readTable('a\t"two\nlines"\r\n5" nail\t\r\n')).toEqual(wanted);
  expect(readTable('\uFEFFa\t"two\r\nlines"\n"5"" nail"\t')).toEqual(wanted);
  expect(readTable('a\t"two\rlines"\r5" nail\t\r')).toEqual(wanted);
  expect(readTable('"Hi"\t"Hi" she said\t"open\n')).toEqual([['"Hi"', '"Hi" she said', '"open']]);
  expect(readTable('\r\n')).toEqual([['']]);
  expect(readTable('')).toEqual([]);
});

test('any text comes back as it was, and never starts a formula', () => {
  const pieces = ['=', '+', '-', '@', "'", '"', '\t', '\n', ' ', ',', '0', '1/2', 'TRUE', 'a', 'é'];
  let seed = 1;
  const random = (below: number) => (seed = (seed * 48271) % 2147483647) % below;
  const text = () =>
    Array.from({ length: random(5) }, () => pieces[random(pieces.length)]).join('');
  const rows = Array.from({ length: 2000 }, () => [text(), text()]);
  const copied = readTable(writeTable(rows.map((row) => row.map(markText))));
  expect(copied.flat().filter((cell) => /^\s*[=+@-]|^\d+$|^TRUE$/.test(cell))).toEqual([]);
  expect(copied.map((row) => row.map(unmarkText))).toEqual(rows);
});

test('numbers are read in any language, and a doubtful one is refused', () => {
  const read = (cell: string, ...others: string[]) =>
    readNumber(cell, commonMark([cell, ...others]), '.');
  const cells = [
    '1,5',
    '1,234.50',
    '1.234,5',
    '1\u202f234,5',
    "1'234.5",
    '1,234,567',
    '−2,00',
    '1,5E+03',
    '25%',
    '0,125',
  ];
  expect(cells.map((cell) => Number(read(cell)))).toEqual([
    1.5, 1234.5, 1234.5, 1234.5, 1234.5, 1234567, -2, 1500, 0.25, 0.125,
  ]);
  expect([read('1,234', '0,5'), read('1,234', '0.5'), read('1.234')]).toEqual([
    '1.234',
    '1234',
    '1.234',
  ]);
  for (const cell of ['1,234', '', '1.2.3', '1 2', '#####', '01.05.2024'])
    expect(() => read(cell), cell).toThrow();
  expect(read(writeNumber('9007199254740993', ','))).toBe('9007199254740993');
});
