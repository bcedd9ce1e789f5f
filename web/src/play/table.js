// The game on the board: its record, who plays it, and where the reader is in it.

/** @import { Side } from "../types.js" */
/** @import { Loaded, Situation } from "./requests.js" */
import { Cursor } from "../cursor.js";
import { ask } from "./requests.js";

/** @typedef {{side: Side, level: number, seconds: number}} Opponent */

/**
 * @typedef {object} Seating
 * @property {Opponent | null} opponent Shishi, if it plays.
 * @property {boolean} isOpened The record came from outside, so moves are only tried beside it.
 */

export class Table {
  /** @type {{key: string, situation: Situation} | undefined} */
  #known;

  /**
   * @param {Loaded} loaded
   * @param {Seating} seating
   */
  constructor(loaded, seating) {
    this.loaded = loaded;
    this.seating = seating;
    this.cursor = new Cursor(loaded.game);
    this.cursor.goTo(Infinity);
    /** The position at the end of the game. */
    this.latest = this.situation;
  }

  /** The moves of the game. */
  get played() {
    return this.loaded.game.moves.map(({ step }) => step.usi);
  }

  /** What names the position shown, in a request. */
  get here() {
    return { kif: this.loaded.kif, moves: this.cursor.steps.map(({ usi }) => usi) };
  }

  /** @returns {Situation} */
  get situation() {
    const { here } = this;
    const key = here.moves.join(" ");
    if (this.#known?.key !== key) this.#known = { key, situation: ask("position", here) };
    return this.#known.situation;
  }

  get isInPlay() {
    return !this.seating.isOpened && !this.loaded.result;
  }

  get isShishisTurn() {
    return this.isInPlay && this.seating.opponent?.side === this.latest.side;
  }

  /** Whether a move on the board would be the game's next. */
  get isLive() {
    return this.isInPlay && !this.cursor.line && this.cursor.ply === this.loaded.game.moves.length;
  }

  /** The moves left after taking back the person's last, if there is one. */
  get beforeLastMove() {
    const { opponent, isOpened } = this.seating;
    const last = this.loaded.game.moves.findLastIndex(({ side }) => side !== opponent?.side);
    return isOpened || last < 0 ? null : this.played.slice(0, last);
  }

  /**
   * The same players with other moves.
   * @param {string[]} moves
   * @param {"declaration" | {resignation: Side}} [ending]
   */
  rewritten(moves, ending) {
    return new Table(ask("rewrite", { kif: this.loaded.kif, moves, ending }), this.seating);
  }

  /**
   * A line of USI moves from the position shown.
   * @param {string[]} line
   * @param {number} score For the side to move.
   */
  describe(line, score = 0) {
    return ask("line", { ...this.here, line, score });
  }

  /**
   * The table after a move on the board: the game's next, or one that is tried beside it.
   * @param {string} usi
   * @returns {Table}
   */
  after(usi) {
    if (this.isLive) return this.rewritten([...this.played, usi]);
    const { cursor } = this;
    if (!cursor.line && this.played[cursor.ply] === usi) cursor.step(1);
    else cursor.branch(this.describe([usi]).steps, 1);
    return this;
  }
}
