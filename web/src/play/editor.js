// Sets up a position, piece by piece. Only the Rust code says whether it is possible.

/** @import { BoardStyle, Hand, PieceId, Position, Side } from "../types.js" */
/** @import { Spot } from "./gestures.js" */
/** @import { Look } from "./storage.js" */
import { button } from "../dom.js";
import { pieceIcon } from "../piece.js";

export class Editor {
  /**
   * What a press puts down. With none, it erases.
   * @type {PieceId | null}
   */
  brush = "K";
  #style;

  /**
   * @param {BoardStyle} style
   * @param {Position} position
   */
  constructor(style, position) {
    this.#style = style;
    this.position = structuredClone(position);
  }

  clear() {
    this.position.squares.fill(null);
    for (const hand of this.position.hands) hand.length = 0;
  }

  /**
   * A press on the brush's own piece takes it away.
   * @param {Spot} spot
   */
  press({ square, held, stand }) {
    const { squares } = this.position;
    const { brush } = this;
    const side = held ? this.#style.pieces[held].side : stand;
    if (square !== undefined) squares[square] = squares[square] === brush ? null : brush;
    else if (held && !brush) this.#hold(held, -1);
    else if (side !== undefined && brush) this.#hold(this.#owned(brush.replace("+", ""), side), 1);
  }

  /**
   * @param {Look} look
   * @param {() => void} onChange
   */
  palette({ face, near }, onChange) {
    /** @type {(id: PieceId | null, label: string, content: Element | string) => HTMLElement} */
    const choice = (id, label, content) => {
      const attributes = { "aria-label": label, "aria-pressed": String(this.brush === id), "data-brush": id ?? "" };
      return button(attributes, () => ((this.brush = id), onChange()), content);
    };
    const pieces = Object.entries(this.#style.pieces).sort(([, a], [, b]) => a.side - b.side || +a.promoted - +b.promoted);
    return [
      choice(null, "Erase", "✕"),
      ...pieces.map(([id, piece]) => choice(id, `${["Sente", "Gote"][piece.side]}'s ${piece.name}`, pieceIcon(piece, face, piece.side !== near))),
    ];
  }

  /**
   * @param {PieceId} id
   * @param {Side} side
   */
  #owned(id, side) {
    return side === 0 ? id.toUpperCase() : id.toLowerCase();
  }

  /**
   * @param {PieceId} id
   * @param {1 | -1} change
   */
  #hold(id, change) {
    const { side } = this.#style.pieces[id];
    const counts = new Map(this.position.hands[side]);
    counts.set(id, (counts.get(id) ?? 0) + change);
    this.position.hands[side] = /** @type {Hand} */ ([...counts].filter(([, count]) => count > 0));
  }
}
