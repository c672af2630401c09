// A smoke test in Firefox: the other tests all run in Chromium.
import { expect, test } from '@playwright/test';
import { Project } from './editor';
import { Firefox, FIREFOX, KEYS } from './marionette';

const BELL = `<prefab name="Bell" extends="Actor"><graph>
  <node id="start" type="event" name="begin_play"/>
  <node id="say" type="print"><set name="text" value="ding"/></node>
  <wire from="start.then" to="say.exec"/>
</graph></prefab>`;

test('Firefox opens a scene, edits a graph, saves and plays', async () => {
  test.skip(!FIREFOX, 'Install firefox-esr, or give its path in FIREFOX.');
  const [project, firefox] = [new Project(), new Firefox()];
  project.write('troupe.xml', '<project start="main.scene"/>');
  project.write('main.scene', '<scene><actor id="b" name="Big Ben" class="Bell"/></scene>');
  project.write('Bell.prefab', BELL);
  try {
    const [url] = await Promise.all([project.serve(), firefox.start(FIREFOX ?? '')]);
    await firefox.send('Navigate', { url });
    await firefox.click('//*[@role="treeitem"][@aria-label="Big Ben"]');
    await firefox.find('//*[@aria-label="Details"]//*[@aria-label="Position X"]');

    await firefox.click('//*[@role="option"][@aria-label="Bell.prefab"]', 2);
    await firefox.find('//*[@aria-label="Add function"]');
    await firefox.click('//*[@role="tab"][contains(., "Graph")]');
    await firefox.click('//*[@data-id="say"]//header');
    await firefox.press('a');
    await firefox.find('//*[@aria-label="Add node"]//*[@role="option"]');
    await firefox.press('i', 'f', KEYS.enter);
    await firefox.find('//*[@role="group"][@aria-label="Branch"]');
    await firefox.press(`${KEYS.control}s`);
    await expect.poll(() => project.read('Bell.prefab')).toContain('type="branch"');

    await firefox.click('//button[contains(., "Play main")]');
    await firefox.find('//*[@role="log"][contains(., "ding")]');
  } finally {
    await firefox.stop();
    await project.stop();
  }
});
