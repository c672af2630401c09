// Scenes as values, and Play across levels.
import { expect } from '@playwright/test';
import { test } from './editor';

const FILES = {
  'Exit.prefab': `<prefab name="Exit" extends="Actor">
  <var name="next" type="scene"/>
  <graph>
    <node id="begin" type="event" name="begin_play"/>
    <node id="next" type="get" name="next"/>
    <node id="go" type="call" name="travel"/>
    <wire from="begin.then" to="go.exec"/>
    <wire from="next.value" to="go.scene"/>
  </graph>
</prefab>
`,
  'troupe.xml': '<project start="main.scene"/>',
  'main.scene': '<scene>\n  <actor id="exit" name="Stairs" class="Exit"/>\n</scene>\n',
  'cave.scene': '<scene>\n  <actor id="bat" name="Bat" class="Actor"/>\n</scene>\n',
};

test('a scene is chosen from the project, and Play follows travel', async ({ editor }) => {
  await editor.start(FILES);
  await editor.row('Stairs').click();
  await editor.property('Next').getByRole('button', { name: 'Next', exact: true }).click();
  await expect(editor.choices()).toHaveText(['None', 'cave.scene', 'main.scene']);
  await editor.choose('cave.scene');
  await editor.save();
  expect(editor.read('main.scene')).toContain('<set name="next" value="cave.scene"/>');

  await editor.button('Play main.scene').click();
  await expect(editor.row('Bat')).toBeVisible();
  await expect(editor.row('Stairs')).toHaveCount(0);
});
