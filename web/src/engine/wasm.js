// An instance of the WebAssembly module. `src/base/host_browser.rs` has the other end.

/**
 * @typedef {object} Exports See `src/browser/mod.rs`.
 * @property {WebAssembly.Memory} memory
 * @property {(seed: number) => void} shishi_start
 * @property {() => void} shishi_hear
 * @property {() => void} shishi_work
 * @property {() => void} shishi_ask
 */

/**
 * @param {WebAssembly.Module} module
 * @param {(line: string) => void} onLine Hears each line that it prints.
 * @param {() => boolean} hasMessage Whether a search should pause for a message to be read.
 */
export async function instantiate(module, onLine, hasMessage = () => false) {
  /** @type {Uint8Array[]} */
  let waiting = [];
  /** @type {(address: number, length: number) => Uint8Array} */
  const bytesAt = (address, length) => new Uint8Array(exports.memory.buffer, address >>> 0, length);
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  const host = {
    milliseconds: () => performance.now(),
    has_message: hasMessage,
    argument_length: () => waiting[0].length,
    /** @param {number} address */
    take_argument: (address) => bytesAt(address, waiting[0].length).set(waiting.shift() ?? []),
    /** @type {(address: number, length: number) => void} */
    print: (address, length) => decoder.decode(bytesAt(address, length)).split("\n").forEach((line) => onLine(line)),
  };
  const exports = /** @type {Exports} */ ((await WebAssembly.instantiate(module, { host })).exports);
  exports.shishi_start(Math.random() * 2 ** 32);
  return {
    /** @param {string} line */
    hear(line) {
      waiting = [encoder.encode(line)];
      exports.shishi_hear();
    },
    work: () => exports.shishi_work(),
    /**
     * @param {object} request
     * @param {Uint8Array} file
     */
    ask(request, file = new Uint8Array()) {
      waiting = [encoder.encode(JSON.stringify(request)), file];
      exports.shishi_ask();
    },
  };
}
