// Fetches and compiles the WebAssembly module, once for a page.

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** @param {(share: number) => void} [onProgress] */
export function compile(onProgress = () => {}) {
  compiled ??= download(onProgress).catch((error) => {
    compiled = undefined;
    throw error;
  });
  return compiled;
}

/** @param {string} name */
async function fetchBeside(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`cannot download ${name}: the server answered ${response.status}`);
  return response;
}

/** @param {(share: number) => void} onProgress */
async function download(onProgress) {
  const [{ body }, size] = await Promise.all([fetchBeside("shishi.wasm"), fetchBeside("size.json").then((it) => it.json())]);
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, controller) {
      onProgress((received += chunk.length) / size);
      controller.enqueue(chunk);
    },
  });
  // Naming the type here means that the server need not know it.
  const headers = { "content-type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(body?.pipeThrough(counter), { headers }));
}
