import { defineConfig } from '@playwright/test';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

// The whole browser builds a window and its toolbar for each test, which takes over a second.
const folders = (process.env.PATH ?? '').split(delimiter);
const chromium =
  process.env.CHROMIUM ??
  ['chromium-headless-shell', 'chromium']
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
if (!chromium) throw new Error('Install chromium-headless-shell, or name a Chromium in CHROMIUM.');

export default defineConfig({
  testDir: 'tests',
  reporter: 'list',
  workers: 2,
  // Or the last file, which is the longest, would leave one worker idle.
  fullyParallel: true,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: {
    viewport: { width: 1440, height: 860 },
    actionTimeout: 15_000,
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: chromium,
      args: [
        '--disable-gpu',
        '--disable-quic',
        '--no-first-run',
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-sync',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
        // WebGL for the viewport, without a graphics card.
        '--enable-unsafe-swiftshader',
        '--webgl-antialiasing-mode=none',
      ],
    },
  },
});
