// The questions that the page asks in a dialog.

/** @import { Piece, Side } from "../types.js" */
/** @import { Face } from "../piece.js" */
/** @import { Variant } from "./requests.js" */
/** @import { Opponent } from "./table.js" */
import { byId, html } from "../dom.js";
import { pieceIcon } from "../piece.js";

/**
 * @typedef {object} NewGame
 * @property {string} variant
 * @property {string} start A handicap's name, `HERE`, or nothing for the usual start.
 * @property {Opponent | null} opponent
 */

/** The position on the board, as a start. */
export const HERE = "here";

/**
 * Shows a dialog until it is closed.
 * @param {string} id
 * @returns {Promise<string>} The value of the button that closed it, or nothing if it was cancelled.
 */
export function showDialog(id) {
  const dialog = /** @type {HTMLDialogElement} */ (byId(id));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

/** @param {string} id */
export function field(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @param {{variants: Variant[], maxLevel: number}} catalogue
 * @param {string} current The variant on the board.
 * @returns {Promise<NewGame | null>}
 */
export async function askNewGame({ variants, maxLevel }, current) {
  const [variant, start, side, level] = ["variant", "start", "side", "level"].map(field);
  /** @type {(value: string, label: string) => HTMLElement} */
  const option = (value, label) => html("option", { value }, label);
  variant.replaceChildren(...variants.map(({ key, name }) => option(key, name)));
  variant.value = current;
  variant.onchange = () => {
    const handicaps = variants.find(({ key }) => key === variant.value)?.handicaps ?? [];
    start.replaceChildren(
      option("", "The usual start"),
      variant.value === current ? option(HERE, "The position on the board") : "",
      html("optgroup", { label: "Gote gives a handicap" }, ...handicaps.map(([name, japanese]) => option(name, `${name} ${japanese}`))),
    );
  };
  level.max = String(maxLevel);
  level.oninput = () => {
    const remark = { 0: ", for learning the moves", [maxLevel]: ", full strength" }[level.value] ?? "";
    byId("level-text").replaceChildren(level.value + remark);
  };
  variant.dispatchEvent(new Event("change"));
  level.dispatchEvent(new Event("input"));
  if (!(await showDialog("new-dialog"))) return null;
  const opponent = { side: /** @type {Side} */ (1 - Number(side.value)), level: Number(level.value), seconds: Number(field("seconds").value) };
  return { variant: variant.value, start: start.value, opponent: side.value === "both" ? null : opponent };
}

/**
 * @param {Piece} piece
 * @param {Piece} promoted
 * @param {Face} face
 * @returns {Promise<boolean | null>} Whether to promote, unless the move is called off.
 */
export async function askPromotion(piece, promoted, face) {
  byId("promote").replaceChildren(pieceIcon(promoted, face), `Promote to ${promoted.name}`);
  byId("decline").replaceChildren(pieceIcon(piece, face), `Stay a ${piece.name}`);
  const answer = await showDialog("promotion-dialog");
  return answer ? answer === "promote" : null;
}
