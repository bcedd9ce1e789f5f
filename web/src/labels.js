// The small signs that several parts of the page share.

/** @import { Mark, Side } from "./types.js" */
import { html } from "./dom.js";

/** @type {Record<Mark, {symbol: string, one: string, many: string}>} */
export const MARKS = {
  inaccuracy: { symbol: "?!", one: "Inaccuracy", many: "Inaccuracies" },
  mistake: { symbol: "?", one: "Mistake", many: "Mistakes" },
  blunder: { symbol: "??", one: "Blunder", many: "Blunders" },
};

/** @param {number} share From 0 to 1. */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/**
 * @param {number} win Sente's expected result.
 * @param {Side} side
 */
export function percentFor(win, side) {
  return percent(side === 0 ? win : 1 - win);
}

/** @param {Mark} mark */
export function markBadge(mark) {
  return html("span", { class: `badge ${mark}`, role: "img", "aria-label": MARKS[mark].one }, MARKS[mark].symbol);
}

/** @param {Side} side */
export function sideIcon(side) {
  const name = side === 0 ? "sente" : "gote";
  return html("span", { class: `side ${name}`, role: "img", "aria-label": name });
}
