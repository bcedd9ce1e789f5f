// Keeps the game and the look of the board across reloads.

/** @import { Side } from "../types.js" */
/** @import { Face } from "../piece.js" */
/** @import { Seating } from "./table.js" */

/** @typedef {{face: Face, near: Side}} Look */
/** @typedef {{game: {kif: string, seating: Seating}, look: Look}} Saved */

const VERSION = 1;

/**
 * @template {keyof Saved} Name
 * @param {Name} name
 * @param {Saved[Name]} value
 */
export function save(name, value) {
  localStorage.setItem(`shishi-${name}`, JSON.stringify({ version: VERSION, ...value }));
}

/**
 * @template {keyof Saved} Name
 * @param {Name} name
 * @returns {Saved[Name] | null}
 */
export function restore(name) {
  const saved = JSON.parse(localStorage.getItem(`shishi-${name}`) ?? "null");
  if (saved && saved.version !== VERSION) throw new Error("it is from a later version of this page");
  return saved;
}

/** @param {() => void} onChange Hears when another tab has saved a game. */
export function watchOtherTabs(onChange) {
  window.addEventListener("storage", ({ key }) => key === "shishi-game" && onChange());
}
