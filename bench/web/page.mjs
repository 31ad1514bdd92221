// Runs the benchmark program in the page. It is built for WASI, so that it needs no change to run
// here: this gives it the page's clock, and passes its input and output to `chromium.mjs`.

const NOT_SUPPORTED = 52;
const utf8 = new TextEncoder();

/**
 * Blocks until the server answers, as a program that reads its input does.
 * @param {string} path
 * @param {string | Uint8Array<ArrayBuffer>} [body]
 */
function ask(path, body) {
  const request = new XMLHttpRequest();
  request.open('POST', path, false);
  request.send(body);
  return request.responseText;
}

/** @type {string[]} */
const words = JSON.parse(ask('/arguments'));
const args = words.map((word) => utf8.encode(`${word}\0`));
/** @type {WebAssembly.Memory} */
let memory;

/** @type {(address: number) => number} */
const load = (address) => new DataView(memory.buffer).getUint32(address, true);
/** @type {(address: number, value: number) => void} */
const store = (address, value) => new DataView(memory.buffer).setUint32(address, value, true);
/** @type {(address: number, length: number) => Uint8Array<ArrayBuffer>} */
const bytes = (address, length) => new Uint8Array(memory.buffer, address, length);

// Each takes addresses in the program's memory. To return nothing is to succeed. A read or a write
// may be short, so each uses only the first of its buffers.
/** @type {Record<string, (...numbers: number[]) => void>} */
const calls = {
  args_sizes_get(count, size) {
    store(count, args.length);
    store(size, args.reduce((sum, arg) => sum + arg.length, 0));
  },
  args_get(pointers, text) {
    args.forEach((arg, index) => {
      store(pointers + 4 * index, text);
      bytes(text, arg.length).set(arg);
      text += arg.length;
    });
  },
  environ_sizes_get(count, size) {
    store(count, 0);
    store(size, 0);
  },
  clock_time_get(...[, , time]) {
    new DataView(memory.buffer).setBigUint64(time, BigInt(Math.round(performance.now() * 1e6)), true);
  },
  random_get(address, length) {
    crypto.getRandomValues(bytes(address, length));
  },
  fd_read(...[, buffers, , read]) {
    store(read, utf8.encodeInto(ask('/input'), bytes(load(buffers), load(buffers + 4))).written);
  },
  fd_write(...[file, buffers, , written]) {
    // An empty buffer may come first.
    if (load(buffers + 4) === 0) buffers += 8;
    ask(`/output/${file}`, bytes(load(buffers), load(buffers + 4)).slice());
    store(written, load(buffers + 4));
  },
  proc_exit(status) {
    ask('/exit', String(status));
  },
};

try {
  const wasi = new Proxy(calls, { get: (known, name) => known[String(name)] ?? (() => NOT_SUPPORTED) });
  const { instance } = await WebAssembly.instantiateStreaming(fetch('/program'), { wasi_snapshot_preview1: wasi });
  memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
  /** @type {() => void} */ (instance.exports._start)();
  ask('/exit', '0');
} catch (error) {
  ask('/output/2', `${error}\n`);
  ask('/exit', '1');
}
