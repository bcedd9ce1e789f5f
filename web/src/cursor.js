// Where the reader is: at a ply of the game, or some way down one of that move's lines.

/** @import { Game, Position, Step } from "./types.js" */

/** @typedef {"better" | "reply"} LineName */

export class Cursor {
  ply = 0;
  /** @type {{name: LineName, depth: number} | null} */
  line = null;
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

  /** @param {number} ply */
  goTo(ply) {
    this.ply = Math.max(0, Math.min(ply, this.#game.moves.length));
    this.line = null;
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
    return this.move?.judgement?.[name] ?? [];
  }
}
