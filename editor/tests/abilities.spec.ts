import { expect } from '@playwright/test';
import { test } from './editor';

const RUNNER = `<prefab name="Runner" extends="Actor">
  <var name="speed" type="attribute" value="4"/>
  <component id="dash" class="GameplayAbility"><set name="cost" value="Tire"/></component>
  <graph>
    <node id="start" type="event" name="begin_play"/>
    <node id="hurry" type="call" name="apply_effect"><set name="effect" value="Haste"/></node>
    <wire from="start.then" to="hurry.exec"/>
  </graph>
</prefab>
`;

const HASTE = `<prefab name="Haste" extends="GameplayEffect">
  <set name="duration" value="-1"/>
  <set name="modifiers">
    <item><set name="attribute" value="speed"/><set name="amount" value="2"/></item>
  </set>
</prefab>
`;

const TIRE = HASTE.replace('Haste', 'Tire').replace('"-1"', '"0"').replace('"2"', '"-9"');

test('an attribute is edited as a number, and explained in play', async ({ editor }) => {
  await editor.start({
    'troupe.xml': '<project start="main.scene"><use name="abilities"/></project>',
    'main.scene': '<scene><actor id="ann" name="Ann" class="Runner"/></scene>',
    'Runner.prefab': RUNNER,
    'Haste.prefab': HASTE,
    'Tire.prefab': TIRE,
  });
  await editor.row('Ann').click();
  await editor.type('Speed › Base', '5');
  await editor.button('Play main.scene').click();
  await editor.row('Ann').click();
  await expect(editor.panel('Details')).toContainText('speed is 7: base 5, +2 from Haste');
  await editor.show('Systems');
  await expect(editor.panel('Console')).toContainText('Haste: lasts until removed');
  await expect(editor.panel('Console')).toContainText('costs 9 speed, and has 7');
});
