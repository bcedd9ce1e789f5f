// Draws a position with its hands, and the arrows of some moves.

/** @import { BoardStyle, PieceId, Position, Side, Square, Step } from "./types.js" */
/** @import { Point } from "./arrow.js" */
/** @import { Face } from "./piece.js" */
import { drawArrow } from "./arrow.js";
import { svg } from "./dom.js";
import { drawPiece } from "./piece.js";

/**
 * @typedef {object} Arrow
 * @property {Step} step
 * @property {string} kind A class, for its colour.
 * @property {boolean} isPlayed Whether the position is the one after this move.
 */

/**
 * @typedef {object} Scene
 * @property {Position} position
 * @property {Square[]} lit The squares of the last move.
 * @property {Arrow[]} arrows Later ones are on top.
 * @property {Face} face
 * @property {Side} near The side at the bottom.
 * @property {(Square | PieceId)[]} [chosen] The squares, or the piece in hand, of a move that is being entered.
 * @property {Square[]} [targets] Where it may go next.
 */

const CELL = 100;
/** Holds the coordinates, above and to the right. */
const MARGIN = 44;
const RIM = 14;
const HAND_HEIGHT = 112;

export class Board {
  #style;
  #layer = svg("g");
  /** @type {Side} */
  #near = 0;

  /**
   * @param {BoardStyle} style
   * @param {(square: Square) => void} [onSquare] Hears of a click or a tap.
   */
  constructor(style, onSquare) {
    this.#style = style;
    const length = style.size * CELL;
    const [hand, outer] = [style.hasHands ? HAND_HEIGHT : 0, length + MARGIN + RIM];
    const viewBox = `${-RIM} ${-MARGIN - hand} ${outer} ${outer + 2 * hand}`;
    const lines = Array.from({ length: style.size - 1 }, (_, index) => (index + 1) * CELL);
    const stars = [1, 2].flatMap((x) => [1, 2].map((y) => ({ cx: (x * length) / 3, cy: (y * length) / 3 })));
    this.element = svg(
      "svg",
      { class: "board", viewBox, role: "img", "aria-label": "The board" },
      svg("rect", { class: "surface", x: -RIM, y: -MARGIN, width: outer, height: outer, rx: 12 }),
      svg("path", { class: "grid", d: lines.map((at) => `M${at},0V${length}M0,${at}H${length}`).join("") }),
      svg("rect", { class: "grid edge", width: length, height: length }),
      ...stars.map((star) => svg("circle", { class: "star", ...star, r: 6 })),
      this.#layer,
    );
    this.element.addEventListener("click", ({ target }) => {
      const square = /** @type {Element} */ (target).closest("[data-square]")?.getAttribute("data-square");
      if (square) onSquare?.(Number(square));
    });
  }

  /** @param {Scene} scene */
  show({ position, lit, arrows, face, near, chosen = [], targets = [] }) {
    this.#near = near;
    const squares = position.squares.map((id, square) => {
      const tone = chosen.includes(square) ? " chosen" : lit.includes(square) ? " lit" : "";
      const cell = { class: `cell${tone}`, x: -CELL / 2, y: -CELL / 2 };
      const group = place(this.#centre(square), svg("rect", { ...cell, width: CELL, height: CELL }));
      group.setAttribute("data-square", String(square));
      if (id) group.append(this.#piece(id, face));
      if (targets.includes(square)) group.append(svg("circle", { class: id ? "target taken" : "target", r: id ? 45 : 15 }));
      return group;
    });
    const held = position.hands.flatMap((hand) =>
      hand.map(([id, count], slot) => {
        const group = this.#held(id, count, slot, face);
        group.classList.toggle("chosen", chosen.includes(id));
        return group;
      }),
    );
    this.#layer.replaceChildren(
      ...this.#coordinates(),
      ...(this.#style.hasHands ? [this.#stand(0), this.#stand(1)] : []),
      ...squares,
      ...held,
      ...arrows.map((arrow) => this.#arrow(arrow, position, face)),
    );
  }

  /**
   * @param {PieceId} id
   * @param {Face} face
   */
  #piece(id, face) {
    const piece = this.#style.pieces[id];
    const drawing = drawPiece(piece, face, piece.side !== this.#near);
    drawing.setAttribute("data-piece", id);
    return drawing;
  }

  /** @param {Square} square */
  #centre(square) {
    const { size } = this.#style;
    const seen = this.#near === 0 ? square : size * size - 1 - square;
    return { x: ((seen % size) + 0.5) * CELL, y: (Math.floor(seen / size) + 0.5) * CELL };
  }

  #coordinates() {
    const { size, ranks } = this.#style;
    return ranks.flatMap((rank, index) => {
      const { x, y } = this.#centre(index * (size + 1));
      return [
        svg("text", { class: "coordinate", x, y: -MARGIN / 2 }, String(size - index)),
        svg("text", { class: "coordinate rank", x: size * CELL + MARGIN / 2, y }, rank),
      ];
    });
  }

  /** @param {Side} side */
  #handHeight(side) {
    const gap = HAND_HEIGHT / 2 + 4;
    return side === this.#near ? this.#style.size * CELL + RIM + gap : -MARGIN - gap;
  }

  /** @param {Side} side */
  #stand(side) {
    const [width, height] = [this.#style.size * CELL + MARGIN + RIM, HAND_HEIGHT - 8];
    const y = this.#handHeight(side) - height / 2;
    return svg("rect", { class: "stand", "data-stand": side, x: -RIM, y, width, height, rx: 12 });
  }

  /**
   * @param {PieceId} id
   * @param {number} count
   * @param {number} slot
   * @param {Face} face
   */
  #held(id, count, slot, face) {
    const { side } = this.#style.pieces[id];
    const along = (0.5 + 1.25 * slot) * CELL;
    const x = side === this.#near ? along : this.#style.size * CELL - along;
    const tally = count > 1 ? [svg("text", { class: "count", x: 54, y: 26 }, String(count))] : [];
    const group = place({ x, y: this.#handHeight(side) }, this.#piece(id, face), ...tally);
    group.classList.add("held");
    group.setAttribute("data-held", id);
    return group;
  }

  /**
   * A drop is a ring on its square. A move that is not on the board starts from a ghost of its
   * piece, if another move has left that square empty.
   * @param {Arrow} arrow
   * @param {Position} position
   * @param {Face} face
   */
  #arrow({ step, kind, isPlayed }, position, face) {
    const points = step.path.map((square) => this.#centre(square));
    const arrow = drawArrow(points, kind);
    if (!isPlayed && !position.squares[step.path[0]]) arrow.prepend(place(points[0], this.#piece(step.piece, face)));
    if (points.length === 1) arrow.append(place(points[0], svg("circle", { class: "ring", r: 49 })));
    return arrow;
  }
}

/**
 * @param {Point} point
 * @param {Element[]} children
 */
function place({ x, y }, ...children) {
  return svg("g", { transform: `translate(${x} ${y})` }, ...children);
}
