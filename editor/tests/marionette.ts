// Drives the system's Firefox by Marionette, its own protocol: Playwright needs a patched build.
import { expect } from '@playwright/test';
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

export const FIREFOX =
  process.env.FIREFOX ??
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => [join(folder, 'firefox-esr'), join(folder, 'firefox')])
    .find(existsSync);

/** Any free port, and no way to look up another host. */
const PREFERENCES = {
  'marionette.port': 0,
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'dom.ipc.processPrelaunch.enabled': false,
};

/** WebDriver's codes for keys that have no letter. */
export const KEYS = { enter: '\uE007', control: '\uE009' };

type Answer = [type: 1, id: number, error: { message: string } | null, result: { value?: unknown }];

/** Each is its length in bytes, a colon, and JSON. */
async function* messagesOf(socket: Socket) {
  let bytes = Buffer.alloc(0);
  for await (const chunk of socket) {
    bytes = Buffer.concat([bytes, chunk as Buffer]);
    for (let start; (start = bytes.indexOf(':') + 1);) {
      const end = start + Number(bytes.subarray(0, start - 1).toString());
      if (bytes.length < end) break;
      yield JSON.parse(bytes.subarray(start, end).toString()) as Answer;
      bytes = bytes.subarray(end);
    }
  }
}

export class Firefox {
  private readonly profile = mkdtempSync(join(tmpdir(), 'troupe-firefox-'));
  private browser?: ChildProcess;
  private socket?: Socket;
  private messages?: AsyncGenerator<Answer, void>;
  private lastId = 0;

  async start(program: string) {
    const lines = Object.entries(PREFERENCES).map(
      ([name, value]) => `user_pref("${name}", ${value});\n`,
    );
    writeFileSync(join(this.profile, 'user.js'), lines.join(''));
    const options = ['--headless', '--marionette', '--no-remote', '--profile', this.profile];
    const env = { ...process.env, HOME: this.profile };
    this.browser = spawn(program, options, { stdio: 'ignore', env, detached: true });
    const file = join(this.profile, 'MarionetteActivePort');
    const port = () => (existsSync(file) ? Number(readFileSync(file, 'utf8')) : 0);
    await expect.poll(port, { timeout: 60_000, intervals: [100] }).toBeGreaterThan(0);
    this.socket = connect(port(), '127.0.0.1');
    this.messages = messagesOf(this.socket);
    await this.messages.next(); // its greeting
    await this.send('NewSession', { timeouts: { implicit: 30_000 } });
  }

  /** Its helper processes are in its group, and end with it. */
  async stop() {
    this.socket?.destroy();
    if (this.browser?.pid && this.browser.exitCode === null && !this.browser.signalCode) {
      process.kill(-this.browser.pid, 'SIGKILL');
      await once(this.browser, 'exit');
    }
    rmSync(this.profile, { recursive: true, maxRetries: 5 });
  }

  async send(command: string, parameters: object) {
    const text = JSON.stringify([0, ++this.lastId, `WebDriver:${command}`, parameters]);
    this.socket?.write(`${Buffer.byteLength(text)}:${text}`);
    const answer = (await this.messages?.next())?.value;
    if (!answer || answer[2]) throw new Error(`${command}: ${answer?.[2]?.message ?? 'no answer'}`);
    return answer[3].value;
  }

  /** Waits for the first element that the XPath finds. */
  find = (value: string) => this.send('FindElement', { using: 'xpath', value });

  async click(path: string, times = 1) {
    const click = ['pointerDown', 'pointerUp'].map((type) => ({ type, button: 0 }));
    const move = { type: 'pointerMove', origin: await this.find(path), x: 0, y: 0 };
    const actions = [move, ...Array.from({ length: times }, () => click).flat()];
    await this.send('PerformActions', { actions: [{ type: 'pointer', id: 'mouse', actions }] });
  }

  /** Each chord's keys go down together. */
  async press(...chords: string[]) {
    const actions = chords.flatMap((chord) =>
      ['keyDown', 'keyUp'].flatMap((type) => chord.split('').map((value) => ({ type, value }))),
    );
    await this.send('PerformActions', { actions: [{ type: 'key', id: 'keyboard', actions }] });
  }
}
