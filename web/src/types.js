// What Rust gives the page, in `src/review/page_data.rs`. The page knows no rules.

/** @typedef {0 | 1} Side Sente, then gote. */
/** @typedef {number} Square Counted in reading order, with gote at the top. */
/** @typedef {string} PieceId As in SFEN, such as `+r`. */
/** @typedef {[PieceId, number][]} Hand Each piece with its count. */
/** @typedef {"inaccuracy" | "mistake" | "blunder"} Mark */

/**
 * @typedef {object} Piece
 * @property {Side} side
 * @property {boolean} promoted
 * @property {string} kanji
 * @property {string} letters
 * @property {string} name
 */

/**
 * @typedef {object} BoardStyle
 * @property {number} size Files, and ranks.
 * @property {string[]} ranks Their labels, from the top.
 * @property {boolean} hasHands
 * @property {Record<PieceId, Piece>} pieces
 */

/**
 * @typedef {object} Position
 * @property {(PieceId | null)[]} squares
 * @property {[Hand, Hand]} hands
 */

/**
 * @typedef {object} Step A move, and what it does to the position.
 * @property {string} text
 * @property {string} usi
 * @property {PieceId} piece As it was before the move.
 * @property {Square[]} path Where the piece starts, unless it is dropped, and each square that it lands on.
 * @property {[Square, PieceId | null][]} changes
 * @property {[Hand, Hand]} [hands] If they change.
 */

/**
 * @typedef {object} Judgement
 * @property {number} win Sente's expected result after the move, from 0 to 1.
 * @property {number} bestWin The same after the best move.
 * @property {string} score For sente.
 * @property {Mark | null} mark
 * @property {string | null} mate Calls out a mate that was missed or allowed.
 * @property {Step[]} better The best line, in place of the move. Empty if the move was the best.
 * @property {Step[]} reply The play expected after a move that was a fault.
 */

/**
 * @typedef {object} GameMove
 * @property {Step} step
 * @property {number} number
 * @property {Side} side
 * @property {string} comment
 * @property {Judgement | null} judgement
 */

/**
 * @typedef {object} Player
 * @property {string} name
 * @property {number | null} accuracy From 0 to 1.
 * @property {Record<Mark, number>} marks
 */

/**
 * @typedef {object} Game
 * @property {string[]} facts The kind of game, its event, its date and its result.
 * @property {[Player, Player]} players
 * @property {BoardStyle} board
 * @property {Position} start
 * @property {string} comment On the start.
 * @property {GameMove[]} moves
 * @property {number[]} turningPoints Plies, from 1.
 */

export {};
