// Asks the Rust code about rules and records. `src/browser/requests.rs` answers.

/** @import { Game, PieceId, Side, Square, Step } from "../types.js" */
import { compile } from "../engine/download.js";
import { startWorker } from "../engine/start-worker.js";
import { instantiate } from "../engine/wasm.js";

/** @typedef {[right: number, down: number]} Offset From a piece that plays upward. */

/**
 * @typedef {object} GuideEntry
 * @property {PieceId} id Sente's.
 * @property {string} kanji Its full name.
 * @property {Offset[]} steps
 * @property {Offset[]} slides The first square of each.
 * @property {Offset[]} jumps
 * @property {boolean} movesTwice
 * @property {PieceId | null} promoted
 */

/** @typedef {{key: string, name: string, handicaps: [english: string, japanese: string][], guide: GuideEntry[]}} Variant */
/** @typedef {{kif: string, game: Game, variant: string, result: string | null, isSetUp: boolean}} Loaded */

/**
 * @typedef {object} Option A legal move.
 * @property {string} usi
 * @property {(Square | PieceId)[]} route Its square or its piece in hand, and each square that it lands on.
 * @property {boolean} promotes
 */

/**
 * @typedef {object} Situation
 * @property {Side} side To move.
 * @property {Option[]} options
 * @property {string | null} pass
 * @property {boolean} isInCheck
 * @property {boolean} mayDeclare
 * @property {string | null} outcome
 * @property {string[]} commands The lines of USI that set it up.
 */

/**
 * @typedef {object} Answers By the name of the request.
 * @property {{variants: Variant[], maxLevel: number}} catalogue
 * @property {Loaded} begin
 * @property {{loaded: Loaded, games: number, warning: string | null}} open
 * @property {Loaded} rewrite
 * @property {Loaded} setUp
 * @property {Situation} position
 * @property {{steps: Step[], win: number}} line
 * @property {Loaded} review
 * @property {{nodes: number, seconds: number}} bench
 */

/** @type {Awaited<ReturnType<typeof instantiate>>} */
let instance;
let lastLine = "";

/** @param {(share: number) => void} onProgress Hears of the download. */
export async function prepare(onProgress) {
  instance = await instantiate(await compile(onProgress), (line) => (lastLine = line));
}

/** @param {string} line JSON, or the word of a crash. */
function read(line) {
  const reply = line.startsWith("{") ? JSON.parse(line) : { error: line };
  if (reply.error) throw new Error(reply.error);
  return reply;
}

/**
 * For the requests that take no time.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} fields
 * @returns {Answers[Name]}
 */
export function ask(name, fields = {}) {
  instance.ask({ ask: name, ...fields });
  return read(lastLine).answer;
}

/**
 * For the others, in a worker of their own.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} fields
 * @param {{file?: Uint8Array, signal?: AbortSignal, onProgress?: (share: number) => void}} [options]
 * @returns {Promise<Answers[Name]>} Rejected if the signal aborts it.
 */
export async function askWorker(name, fields, { file, signal, onProgress } = {}) {
  /** @type {(line: string) => void} */
  let hear;
  const worker = await startWorker(await compile(), (line) => hear(line));
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", () => reject(signal.reason));
    hear = (line) => {
      try {
        const { progress, answer } = read(line);
        if (answer) resolve(answer);
        else onProgress?.(progress);
      } catch (error) {
        reject(error);
      }
    };
    worker.postMessage({ request: { ask: name, ...fields }, file });
  }).finally(() => worker.terminate());
}
