// The tests' fixture: a project in a temporary folder, served by the real `troupe edit`.
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';

const TOOL = resolve(process.env.TROUPE_TOOL ?? '../build/troupe');

export class Project {
  private readonly folder = mkdtempSync(join(tmpdir(), 'troupe-editor-'));
  private server?: ChildProcess;
  private log = '';

  /** Starts a run, and gives its address. */
  async serve(game?: string) {
    const server = game
      ? spawn(game, [this.folder], { cwd: this.folder })
      : spawn(TOOL, ['edit', this.folder, '--port', '0'], {});
    this.server = server;
    server.stderr.on('data', (text: Buffer) => (this.log += text.toString()));
    for await (const line of createInterface(server.stdout)) {
      const address = /http:\/\/127\.0\.0\.1\S+/.exec(line)?.[0];
      if (address) return address;
    }
    throw new Error(`troupe edit printed no address.\n${this.log}`);
  }

  /** A gentle stop can take two seconds. */
  async kill(signal: NodeJS.Signals = 'SIGKILL') {
    if (this.server?.kill(signal)) await once(this.server, 'exit');
  }

  async stop() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }

  exitCode = () => this.server?.exitCode;
  errorOutput = () => this.log;
  path = (name: string) => join(this.folder, name);
  read = (name: string) => readFileSync(join(this.folder, name), 'utf8');
  write = (name: string, text: string) => writeFileSync(join(this.folder, name), text);

  tool(command: string, path = '.', ...options: string[]) {
    return spawnSync(TOOL, [command, path, ...options], { cwd: this.folder, encoding: 'utf8' });
  }
}

export class Editor extends Project {
  constructor(readonly page: Page) {
    super();
  }

  /** Serves a project of these files, from the tool or from a game, and opens it. */
  async start(files: Record<string, string>, game?: string) {
    for (const [name, text] of Object.entries({ 'troupe.xml': '<project/>', ...files })) {
      this.write(name, text);
    }
    await this.page.goto(await this.serve(game));
  }

  panel = (name: string) => this.page.getByRole('region', { name, exact: true });
  button = (name: string) => this.page.getByRole('button', { name, exact: true });
  field = (name: string) => this.page.getByRole('textbox', { name, exact: true });
  file = (name: string) => this.panel('Project').getByRole('option', { name, exact: true });
  row = (name: string) => this.page.getByRole('treeitem', { name, exact: true });
  property = (name: string) => this.panel('Details').getByRole('group', { name, exact: true });
  node = (title: string | RegExp) => this.panel('Graph').getByRole('group', { name: title });
  status = () => this.page.getByRole('banner').getByRole('status');
  choices = () => this.page.getByRole('dialog').getByRole('option');
  wires = () => this.page.locator('.react-flow__edge');
  show = (name: string) => this.page.getByRole('tab', { name }).click();
  menu = (name: string) => this.page.getByRole('menuitem', { name }).click();

  /** In the picker that is open. */
  async choose(name: string) {
    const picker = this.page.getByRole('dialog').filter({ has: this.page.getByRole('listbox') });
    await picker.getByRole('searchbox').fill(name);
    await picker.getByRole('option', { name }).first().click();
  }

  /** In the dialog that is open. */
  /** For a button that shows only on a row that has the pointer or the focus. */
  async press(label: string) {
    await this.button(label).focus();
    await this.button(label).click();
  }

  async submitName(name: string) {
    await this.page.getByRole('dialog').getByLabel('Name').fill(name);
    await this.page.getByRole('dialog').locator('.primary').click();
    await expect(this.page.getByRole('dialog')).toHaveCount(0);
  }

  async type(field: string, text: string) {
    await this.field(field).fill(text);
    await this.page.keyboard.press('Enter');
  }

  /** To another element, or by so many pixels. */
  async drag(from: Locator, to: Locator | [number, number]) {
    await from.hover();
    const start = await middleOf(from);
    const end = Array.isArray(to) ? { x: start.x + to[0], y: start.y + to[1] } : await middleOf(to);
    await this.page.mouse.down();
    await this.page.mouse.move(end.x, end.y, { steps: 4 });
    await this.page.mouse.up();
  }

  /** No request reaches the server until `act` is done. */
  async whileStalled(act: () => Promise<void>) {
    const stall = new EventEmitter();
    const ended = once(stall, 'end');
    await this.page.route('**/rpc?*', (route) => ended.then(() => route.continue()));
    await act();
    stall.emit('end');
  }

  drawn = () =>
    this.page.evaluate(
      () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
    );

  async save() {
    await expect(this.status()).toHaveText(/unsaved/);
    await this.page.keyboard.press('Control+s');
    await expect(this.status()).toHaveText('All saved');
  }
}

export async function middleOf(locator: Locator) {
  const box = await locator.boundingBox();
  if (!box) throw new Error('It is not on the page.');
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** Every test also fails on an exception, a breach of the page's policy or an outside request. */
export const test = base.extend<{ editor: Editor }>({
  editor: async ({ page }, use) => {
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => {
      // The browser itself logs each request to a server that a test has ended.
      const isOfLostServer = message.text().includes('net::ERR_');
      if (message.type() === 'error' && !isOfLostServer) faults.push(message.text());
    });
    page.on('request', (request) => {
      if (new URL(request.url()).hostname !== '127.0.0.1') faults.push(request.url());
    });
    const editor = new Editor(page);
    await use(editor);
    await page.close();
    await editor.stop();
    expect(faults).toEqual([]);
  },
});
