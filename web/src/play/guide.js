// Shows how a piece moves, and what it promotes to.

/** @import { BoardStyle, PieceId } from "../types.js" */
/** @import { Face } from "../piece.js" */
/** @import { GuideEntry } from "./requests.js" */
import { html, svg } from "../dom.js";
import { drawPiece } from "../piece.js";

export const LEGEND = "A dot is a step, an arrow slides any distance, and a ring is a jump over anything.";
const TWICE = "It may also take two steps in a turn: take two pieces, take one and come back (igui), or pass.";

/**
 * @param {GuideEntry[]} guide
 * @param {PieceId} id Of either side.
 * @param {BoardStyle} style
 * @param {Face} face
 */
export function drawGuide(guide, id, style, face) {
  /** @param {PieceId | null} wanted */
  const entryOf = (wanted) => guide.filter((entry) => entry.id === wanted?.toUpperCase());
  /** @type {(entry: GuideEntry, lead: string) => HTMLElement} */
  const figure = (entry, lead) => {
    const { name, letters } = style.pieces[entry.id];
    const names = [html("b", {}, name), html("span", { class: "muted" }, `${entry.kanji} · ${letters}`)];
    return html("figure", {}, diagram(entry, style, face), html("figcaption", {}, html("span", { class: "muted" }, lead), ...names));
  };
  const [entry] = entryOf(id);
  const promoted = entryOf(entry.promoted);
  const note = [entry, ...promoted].findLast((it) => it.movesTwice);
  return html(
    "div",
    { class: "guide" },
    figure(entry, ""),
    ...promoted.map((it) => figure(it, "promotes to")),
    note ? html("p", { class: "muted" }, note === entry ? TWICE : TWICE.replace("It", "Promoted, it")) : "",
  );
}

/**
 * Five squares by five, of 100 units each, around the piece.
 * @param {GuideEntry} entry
 * @param {BoardStyle} style
 * @param {Face} face
 */
function diagram({ id, steps, slides, jumps }, style, face) {
  const lines = [-150, -50, 50, 150].map((at) => `M${at},-250V250M-250,${at}H250`).join("");
  /** @type {(kind: string, r: number) => (offset: number[]) => Element} */
  const circle = (kind, r) => ([x, y]) => svg("circle", { class: kind, cx: 100 * x, cy: 100 * y, r });
  const arrows = slides.map(([x, y]) => {
    const [tip, transform] = [232 * Math.hypot(x, y), `rotate(${(Math.atan2(y, x) * 180) / Math.PI})`];
    return svg("path", { class: "slide", d: `M72,0H${tip}m-38,-28l38,28l-38,28`, transform });
  });
  return svg(
    "svg",
    { class: "board diagram", viewBox: "-250 -250 500 500", role: "img", "aria-label": `How the ${style.pieces[id].name} moves` },
    svg("rect", { class: "surface", x: -250, y: -250, width: 500, height: 500, rx: 24 }),
    svg("path", { class: "grid", d: lines }),
    ...steps.map(circle("step", 22)),
    ...jumps.map(circle("jump", 22)),
    ...arrows,
    svg("g", { transform: "scale(1.25)" }, drawPiece(style.pieces[id], face, false)),
  );
}
