// Each player's accuracy and faults, and the turning points.

/** @import { Game, Mark, Side } from "./types.js" */
import { button, html } from "./dom.js";
import { MARKS, markBadge, percent, sideIcon } from "./labels.js";

/**
 * @param {Game} game
 * @param {(ply: number) => void} onPly
 */
export function drawSummary(game, onPly) {
  const marks = /** @type {Mark[]} */ (Object.keys(MARKS));
  const headings = [[], ["Accuracy"], ...marks.map((mark) => [html("i", {}, MARKS[mark].many), markBadge(mark)])];
  const rows = game.players.map(({ name, accuracy, marks: counts }, side) =>
    html(
      "tr",
      {},
      html("th", { scope: "row", title: name }, sideIcon(/** @type {Side} */ (side)), name),
      html("td", { class: "accuracy" }, accuracy === null ? "–" : percent(accuracy)),
      ...marks.map((mark) => html("td", { class: counts[mark] > 0 ? mark : "muted" }, String(counts[mark]))),
    ),
  );
  const turns = game.turningPoints.map((ply) => {
    const { number, step, judgement } = game.moves[ply - 1];
    return button({}, () => onPly(ply), `${number}. ${step.text} `, judgement?.mark ? markBadge(judgement.mark) : "");
  });
  return [
    html("table", {}, html("tr", {}, ...headings.map((parts) => html("th", { scope: "col" }, ...parts))), ...rows),
    ...(turns.length > 0 ? [html("div", { class: "line turns" }, html("b", {}, "Turning points"), ...turns)] : []),
  ];
}
