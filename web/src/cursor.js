// Where the reader is: at a ply of the game, or some way down a line that leaves it there.

/** @import { Game, Position, Step } from "./types.js" */
/** @import { Arrow } from "./board.js" */

/** @typedef {"better" | "reply" | "tried"} LineName */

export class Cursor {
  ply = 0;
  /** @type {{name: LineName, depth: number} | null} */
  line = null;
  /**
   * The reader's own moves from this ply.
   * @type {Step[]}
   */
  tried = [];
  #game;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
  }

  /** The move of the game that led to this ply. */
  get move() {
    return this.ply > 0 ? this.#game.moves[this.ply - 1] : undefined;
  }

  /** Every step from the start of the game to here. */
  get steps() {
    const played = this.#game.moves.slice(0, this.ply).map((move) => move.step);
    if (!this.line) return played;
    const shared = this.line.name === "better" ? played.slice(0, -1) : played;
    return [...shared, ...this.#lineSteps(this.line.name).slice(0, this.line.depth)];
  }

  /** @returns {Position} */
  get position() {
    const squares = [...this.#game.start.squares];
    let { hands } = this.#game.start;
    for (const step of this.steps) {
      for (const [square, piece] of step.changes) squares[square] = piece;
      hands = step.hands ?? hands;
    }
    return { squares, hands };
  }

  /**
   * The last move, and the better one if a review found any.
   * @returns {Arrow[]}
   */
  get arrows() {
    const { move, line, steps } = this;
    if (line) return [{ step: steps[steps.length - 1], kind: line.name, isPlayed: true }];
    if (!move) return [];
    const { mark, mate, better = [] } = move.judgement ?? {};
    const kind = mark || mate ? "better" : "better faint";
    const choice = better.slice(0, 1).map((step) => ({ step, kind, isPlayed: false }));
    return [{ step: move.step, kind: mark ?? "played", isPlayed: true }, ...choice];
  }

  /** @param {number} ply */
  goTo(ply) {
    this.ply = Math.max(0, Math.min(ply, this.#game.moves.length));
    this.line = null;
    this.tried = [];
  }

  /**
   * Goes on from here by moves that are not the game's.
   * @param {Step[]} steps
   * @param {number} played How many of them to play.
   */
  branch(steps, played) {
    const before = this.steps;
    if (this.line?.name === "better") this.ply -= 1;
    this.tried = [...before.slice(this.ply), ...steps];
    this.enter("tried", before.length - this.ply + played);
  }

  /**
   * @param {LineName} name
   * @param {number} depth How many of its moves to play. With none, the line is left.
   */
  enter(name, depth) {
    const reached = Math.min(depth, this.#lineSteps(name).length);
    this.line = reached > 0 ? { name, depth: reached } : null;
  }

  /** @param {1 | -1} direction */
  step(direction) {
    if (this.line) this.enter(this.line.name, this.line.depth + direction);
    else this.goTo(this.ply + direction);
  }

  /**
   * Goes to the nearest move that has a mark or a word about a mate, if there is one.
   * @param {1 | -1} direction
   */
  seekFault(direction) {
    const { moves } = this.#game;
    for (let ply = this.ply + direction; ply >= 1 && ply <= moves.length; ply += direction) {
      const { judgement } = moves[ply - 1];
      if (judgement?.mark || judgement?.mate) return this.goTo(ply);
    }
  }

  /**
   * @param {LineName} name
   * @returns {Step[]}
   */
  #lineSteps(name) {
    return name === "tried" ? this.tried : (this.move?.judgement?.[name] ?? []);
  }
}
