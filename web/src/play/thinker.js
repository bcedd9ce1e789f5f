// Gives the engine one task at a time, and reads its answers.

/** @import { Engine } from "../shishi.js" */

/**
 * @typedef {object} Info A line of a search.
 * @property {number} rank From 1.
 * @property {number} depth
 * @property {number} score For the side to move. A mate is so high that it counts as certain.
 * @property {number | null} mate In plies.
 * @property {string[]} line
 */

/**
 * @typedef {object} Task
 * @property {string[]} commands The last is a `go`.
 * @property {(info: Info) => void} [onInfo]
 * @property {(words: string[], notes: string[]) => void} onAnswer The words after `bestmove` or `checkmate`.
 */

const MATE_SCORE = 31_999;

export class Thinker {
  #engine;
  /**
   * The tasks that have yet to answer, oldest first. Only the last can still be wanted.
   * @type {(Task & {notes: string[], isWanted: boolean})[]}
   */
  #running = [];
  #current = "";

  /**
   * @param {Engine} engine
   * @param {(cause: string) => void} onError
   */
  constructor(engine, onError) {
    this.#engine = engine;
    engine.addMessageListener((line) => {
      const [, cause] = line.match(/^info string error: (.*)/) ?? [];
      if (cause) onError(cause);
      else this.#hear(line);
    });
    engine.postMessage("usi");
  }

  /**
   * Starts a task in place of the last, unless it is the same.
   * @param {Task | null} task
   */
  want(task) {
    const key = task?.commands.join("\n") ?? "";
    if (key === this.#current) return;
    this.#current = key;
    for (const running of this.#running) running.isWanted = false;
    if (this.#running.length > 0) this.#engine.postMessage("stop");
    if (!task) return;
    this.#running.push({ ...task, notes: [], isWanted: true });
    this.#engine.postMessage(key);
  }

  /** @param {string} text */
  #hear(text) {
    const [task] = this.#running;
    const [first, ...words] = text.split(" ");
    if (first === "bestmove" || first === "checkmate") {
      this.#running.shift();
      if (task.isWanted) task.onAnswer(words, task.notes);
    } else if (words[0] === "string") {
      task?.notes.push(words.slice(1).join(" "));
    } else if (task?.isWanted && words.includes("pv")) {
      /** @param {string} name */
      const number = (name) => (words.includes(name) ? Number(words[words.indexOf(name) + 1]) : null);
      const mate = number("mate");
      const score = number("cp") ?? Math.sign(mate ?? 0) * MATE_SCORE;
      const line = words.slice(words.indexOf("pv") + 1);
      task.onInfo?.({ rank: number("multipv") ?? 1, depth: number("depth") ?? 0, score, mate, line });
    }
  }
}
