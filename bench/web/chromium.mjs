#!/usr/bin/env node
// Runs the wasm build of the benchmark program in a Chromium of its own, with this process's
// arguments, input, output and exit status. So it can stand in for a native build.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';

const PAGE = '<!doctype html><script type="module" src="page.mjs"></script>';
const PROGRAM = new URL('../target/wasm32-wasip1/release/quadrille-bench.wasm', import.meta.url);

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
let status = 1;

/** @type {Record<string, (body: Buffer) => Promise<[type: string, content: string | Buffer] | void>>} */
const routes = {
  '/': async () => ['text/html', PAGE],
  '/page.mjs': async () => ['text/javascript', await readFile(new URL('page.mjs', import.meta.url))],
  '/program': async () => ['application/wasm', await readFile(PROGRAM)],
  '/arguments': async () => ['text/plain', JSON.stringify(process.argv.slice(1))],
  '/input': async () => {
    const line = await lines.next();
    return ['text/plain', line.done ? '' : `${line.value}\n`];
  },
  '/output/1': async (body) => void process.stdout.write(body),
  '/output/2': async (body) => void process.stderr.write(body),
  '/exit': async (body) => {
    status = Number(body.toString());
    browser.kill();
  },
};

const server = createServer(async (request, response) => {
  const [type, content] = (await routes[request.url ?? '']?.(await buffer(request))) ?? ['text/plain', ''];
  // An isolated page has a clock that counts in steps of 5 µs, and not 100.
  response.writeHead(200, {
    'content-type': type,
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-embedder-policy': 'require-corp',
  });
  response.end(content);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());

const profile = await mkdtemp(join(tmpdir(), 'bench-chromium-'));
const flags = [
  '--headless',
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  // The pipe keeps the browser open, and closes it if this process is killed.
  '--remote-debugging-pipe',
  `--user-data-dir=${profile}`,
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];
const browser = spawn(process.env.CHROMIUM ?? 'chromium', [...flags, `http://127.0.0.1:${port}/`], {
  stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
});
await once(browser, 'exit');
await rm(profile, { recursive: true, force: true, maxRetries: 10 });
process.exit(status);
