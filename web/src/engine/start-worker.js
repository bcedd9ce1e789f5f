// Starts a worker that runs the module.

/**
 * @param {WebAssembly.Module} module
 * @param {(line: string) => void} onLine Hears each line that it prints, and of a crash as a USI error.
 * @returns {Promise<Worker>} Once it is ready for messages.
 */
export function startWorker(module, onLine) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.postMessage({ module });
  return new Promise((resolve, reject) => {
    worker.onerror = (event) => reject(new Error(`cannot start the engine: ${event.message ?? "its worker did not load"}`));
    worker.onmessage = () => {
      worker.onmessage = ({ data }) => onLine(data);
      worker.onerror = ({ message }) => onLine(`info string error: the engine has crashed: ${message}`);
      resolve(worker);
    };
  });
}
