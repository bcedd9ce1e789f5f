// Shishi as a module: a USI engine in a worker.

import { compile } from "./engine/download.js";
import { startWorker } from "./engine/start-worker.js";

/**
 * @typedef {object} Engine
 * @property {(line: string) => void} postMessage Sends a line of USI.
 * @property {(listener: (line: string) => void) => void} addMessageListener
 * @property {(listener: (line: string) => void) => void} removeMessageListener
 * @property {() => void} terminate
 */

/**
 * Downloads the engine, unless that has been done, and starts one.
 * @param {{onProgress?: (share: number) => void}} [options] Hears what share of the download is in, from 0 to 1.
 * @returns {Promise<Engine>}
 */
export default async function shishi({ onProgress } = {}) {
  /** @type {Set<(line: string) => void>} */
  const listeners = new Set();
  const worker = await startWorker(await compile(onProgress), (line) => listeners.forEach((listener) => listener(line)));
  /** The worker watches the bell that came with the last line. See `engine/worker.js`. */
  let bell = "";
  return {
    postMessage(line) {
      URL.revokeObjectURL(bell);
      bell = URL.createObjectURL(new Blob());
      worker.postMessage({ line: String(line), bell });
    },
    addMessageListener: (listener) => void listeners.add(listener),
    removeMessageListener: (listener) => void listeners.delete(listener),
    terminate() {
      listeners.clear();
      worker.terminate();
      URL.revokeObjectURL(bell);
    },
  };
}
