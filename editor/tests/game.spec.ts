// The Game tab: the editor inside a running game, which is tests/editor/game.c.
import { expect } from '@playwright/test';
import { resolve } from 'node:path';
import type { Details } from '../src/server/types';
import { test } from './editor';

const GAME = resolve(process.env.TROUPE_GAME ?? '../build/tests/editor/editor_game');

const FILES = {
  'Windmill.prefab': `<prefab name="Windmill" extends="Mill">
  <var name="sacks" type="int" value="1"/>
  <graph>
    <node id="tick" type="event" name="tick"/>
    <node id="sacks" type="get" name="sacks"/>
    <node id="share" type="divide"><set name="a" value="12"/></node>
    <node id="keep" type="set" name="speed"/>
    <wire from="tick.then" to="keep.exec"/>
    <wire from="sacks.value" to="share.b"/>
    <wire from="share.result" to="keep.value"/>
  </graph>
</prefab>
`,
  'main.scene': `<scene>
  <actor id="north" name="North" class="Windmill"><set name="sacks" value="4"/></actor>
</scene>
`,
};

test('the page shows, edits, pauses and debugs the world of a game', async ({ editor, page }) => {
  await editor.start(FILES, GAME);
  await expect(page.getByRole('tab', { name: 'Game' })).toHaveAttribute('aria-selected', 'true');
  await editor.row('North').click();
  await expect(editor.field('Speed')).toHaveValue('3');
  await expect(editor.button('Stop')).toBeDisabled();

  const status = page.getByRole('timer');
  await editor.button('Pause').click();
  await expect(status).toContainText('Paused');
  await editor.type('Turns', '100');
  await editor.button('Step').click();
  await expect(editor.field('Turns')).toHaveValue('103');

  await editor.type('Sacks', '0');
  await editor.button('Step').click();
  await expect(editor.field('Speed')).toHaveValue('0');
  await page.keyboard.press('Control+z');
  await expect(editor.field('Sacks')).toHaveValue('4');
  await expect(page.getByRole('banner').getByRole('status')).toHaveText('All saved');

  // The division by zero was heard by the game's own log too.
  await editor
    .panel('Console')
    .getByRole('button', { name: /^In play/ })
    .click();
  await expect(editor.node('Divide').getByRole('note')).toContainText('zero');
  expect(editor.errorOutput()).toContain("node 'share'");

  await editor.node('Set Speed').locator('header').click();
  await page.keyboard.press('F9');
  await editor.button('Resume').click();
  await expect(status).toContainText('At a breakpoint');
  await expect(editor.node('Divide').locator('output')).toHaveText('3');
  await expect(editor.field('Sacks')).toHaveValue('4');
  await page.keyboard.press('F9');
  await editor.button('Resume').click();
  await expect(status).toContainText('Playing');
  expect(editor.read('main.scene')).toBe(FILES['main.scene']);
});

test('a script drives a game through the protocol, and the game ends cleanly', async ({
  editor,
  page,
}) => {
  await editor.start(FILES, GAME);
  const address = page.url().replace('/?', '/rpc?');
  await page.goto('about:blank');
  async function ask<T>(method: string, params: object = {}) {
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
    const reply = await fetch(address, { method: 'POST', body });
    const { result, error } = (await reply.json()) as { result: T; error?: unknown };
    expect(error).toBeUndefined();
    return result;
  }
  const north = { live: true, address: 'north' };
  async function valueOf(property: string) {
    const { properties } = await ask<Details>('object.details', north);
    return properties.find(({ name }) => name === property)?.value;
  }

  expect(await ask('project.get')).toMatchObject({ in_game: true });
  await expect.poll(() => valueOf('speed')).toBe('3');
  await ask('play.pause');
  await ask('object.set', { ...north, property: 'turns', value: '0' });
  await ask('play.step', { frames: 5 });
  await expect.poll(() => valueOf('turns')).toBe('15');

  // An edit to a file reaches the running world at once, and the disk at a save.
  await ask('object.set', { file: 'main.scene', address: 'north', property: 'sacks', value: '6' });
  await expect.poll(() => valueOf('sacks')).toBe('6');
  expect(editor.read('main.scene')).toBe(FILES['main.scene']);
  await ask('project.save');
  expect(editor.read('main.scene')).toContain('value="6"');

  const place = { file: 'Windmill.prefab', graph: '', node: 'keep' };
  await ask('play.breakpoint', { ...place, enabled: true });
  await ask('play.resume');
  await expect
    .poll(() => ask('play.get'))
    .toMatchObject({ breakpoint: { ...place, address: 'north' } });
  expect(await ask('play.pins', place)).toMatchObject({ values: { 'share.result': '2' } });
  await ask('play.breakpoint', { ...place, enabled: false });
  await ask('play.resume');

  await ask('object.set', { ...north, property: 'quits', value: 'true' });
  await expect.poll(editor.exitCode).toBe(0);
  expect(editor.errorOutput()).toBe('');
});
