// Draws a piece.

/** @import { Piece } from "./types.js" */
import { svg } from "./dom.js";

/** @typedef {"kanji" | "letters"} Face */

const PENTAGON = "M0,-46 L31,-35 L41,44 L-41,44 L-31,-35 Z";

/**
 * A piece that fills a square of 100 units around the origin.
 * @param {Piece} piece
 * @param {Face} face
 * @param {boolean} pointsDown
 */
export function drawPiece(piece, face, pointsDown) {
  const label = piece[face];
  const turn = `rotate(${pointsDown ? 180 : 0})`;
  // Kanji turn with the piece, as on a real board. Letters stay upright.
  const place = face === "kanji" ? `${turn} translate(0 6)` : `translate(0 ${pointsDown ? -6 : 6})`;
  const size = face === "kanji" ? 58 / label.length : [52, 42, 31][Math.min(label.length, 3) - 1];
  return svg(
    "g",
    { class: `piece side-${piece.side}${piece.promoted ? " promoted" : ""}` },
    svg("title", {}, piece.name),
    svg("path", { class: "shadow", d: PENTAGON, transform: `translate(1.5 3) ${turn}` }),
    svg("path", { class: "wood", d: PENTAGON, transform: turn }),
    svg("text", { class: face, lang: face === "kanji" ? "ja" : "en", transform: place, "font-size": size }, label),
  );
}

/**
 * A piece as a picture of its own, outside the board.
 * @param {Piece} piece
 * @param {Face} face
 * @param {boolean} pointsDown
 */
export function pieceIcon(piece, face, pointsDown = false) {
  return svg("svg", { class: "icon", viewBox: "-50 -50 100 100" }, drawPiece(piece, face, pointsDown));
}
