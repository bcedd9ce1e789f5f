// What the engine is asked about the table: its own move, a hint, lines of analysis, or a mate.

/** @import { Step } from "../types.js" */
/** @import { Table } from "./table.js" */
/** @import { Info, Task, Thinker } from "./thinker.js" */

/** @typedef {"hint" | "analysis" | "solve"} Question */
/** @typedef {Info & {steps: Step[], win: number}} Line */

const LINES = 3;
/** The end of a line is little better than a guess. */
const LINE_PLIES = 8;
/** Analysis ends by itself, to spare the battery. */
const GO = { hint: "go movetime 1000", analysis: "go movetime 60000", solve: "go mate 30000" };

export class Advisor {
  /** @type {Question | null} */
  question = null;
  /**
   * For the position shown, best first.
   * @type {Line[]}
   */
  lines = [];
  /** What came of a hint or of solving. */
  message = "";
  #thinker;
  #onChange;
  #position = "";

  /**
   * @param {Thinker} thinker
   * @param {(table?: Table) => void} onChange It is given the new table when Shishi has moved.
   */
  constructor(thinker, onChange) {
    this.#thinker = thinker;
    this.#onChange = onChange;
  }

  /** @param {Question} question */
  toggle(question) {
    [this.question, this.lines, this.message] = [this.question === question ? null : question, [], ""];
  }

  /**
   * Keeps the engine on what the table now calls for. Only analysis goes on to another position.
   * @param {Table | null} table
   */
  follow(table) {
    const position = table?.situation.commands.join() ?? "";
    if (position !== this.#position) {
      [this.#position, this.lines] = [position, []];
      if (this.question !== "analysis") this.question = null;
      if (table?.cursor.line?.name !== "tried") this.message = "";
    }
    if (table?.isShishisTurn) this.#thinker.want(this.#move(table));
    else this.#thinker.want(table && this.question && !table.situation.outcome ? this.#ask(table, this.question) : null);
  }

  /**
   * @param {Table} table
   * @returns {Task | null}
   */
  #move(table) {
    const { opponent } = table.seating;
    if (!opponent) return null;
    const settings = { USI_AnalyseMode: false, MultiPV: 1, Level: opponent.level };
    return {
      commands: [...options(settings), ...table.latest.commands, `go movetime ${1000 * opponent.seconds}`],
      onAnswer: ([move]) => {
        const ending = move === "resign" ? { resignation: opponent.side } : move === "win" ? "declaration" : undefined;
        this.#onChange(table.rewritten(ending ? table.played : [...table.played, move], ending));
      },
    };
  }

  /**
   * @param {Table} table
   * @param {Question} question
   * @returns {Task}
   */
  #ask(table, question) {
    const settings = { USI_AnalyseMode: true, MultiPV: question === "analysis" ? LINES : 1 };
    const commands = [...options(settings), ...table.situation.commands, GO[question]];
    /** @type {Info[]} */
    const infos = [];
    /** @param {Info} info */
    const describe = (info) => ({ ...info, ...table.describe(info.line.slice(0, LINE_PLIES), info.score) });
    let isDue = false;
    return {
      commands,
      onInfo: (info) => {
        infos[info.rank - 1] = info;
        if (question !== "analysis" || isDue) return;
        // Shallow lines come by the hundred each second.
        isDue = true;
        const position = this.#position;
        setTimeout(() => {
          isDue = false;
          if (this.question !== question || this.#position !== position) return;
          this.lines = infos.map(describe);
          this.#onChange();
        }, 200);
      },
      onAnswer: (words, notes) => {
        if (question === "analysis") return;
        this.question = null;
        if (question === "solve") this.message = solution(table, words, notes);
        else this.lines = infos.map(describe);
        const [step] = this.lines[0]?.steps ?? [];
        if (step) this.message = `Shishi would play ${step.text}.`;
        this.#onChange();
      },
    };
  }
}

/** @param {Record<string, number | boolean>} settings */
function options(settings) {
  return Object.entries(settings).map(([name, value]) => `setoption name ${name} value ${value}`);
}

/**
 * Puts a mate on the board, to be stepped through, and says what was found.
 * @param {Table} table
 * @param {string[]} words
 * @param {string[]} notes
 */
function solution(table, words, notes) {
  const remarks = notes.map((note) => ` ${note[0].toUpperCase()}${note.slice(1)}.`).join("");
  if (words[0] === "timeout") return "No mate was found in the time.";
  if (words[0] === "nomate") return remarks.trim() || "There is no mate by checks alone.";
  table.cursor.branch(table.describe(words).steps, 1);
  return `Mate in ${words.length}.${remarks}`;
}
