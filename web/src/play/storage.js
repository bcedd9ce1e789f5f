// Keeps the game and the look of the board across reloads.

/** @import { Side } from "../types.js" */
/** @import { Face } from "../piece.js" */
/** @import { Seating } from "./table.js" */

/** @typedef {{face: Face, near: Side}} Look */
/** @typedef {{kif: string, seating: Seating, look: Look}} Saved */

const KEY = "shishi";
const VERSION = 1;

/** @param {Saved} saved */
export function save(saved) {
  localStorage.setItem(KEY, JSON.stringify({ version: VERSION, ...saved }));
}

/** @returns {Saved | null} */
export function restore() {
  const saved = JSON.parse(localStorage.getItem(KEY) ?? "null");
  if (saved && saved.version !== VERSION) throw new Error("it is from a later version of this page");
  return saved;
}
