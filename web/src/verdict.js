// What Shishi makes of the current move, with the lines to step through.

/** @import { Game, Judgement, Side, Step } from "./types.js" */
/** @import { Cursor, LineName } from "./cursor.js" */
import { button, html } from "./dom.js";
import { MARKS, percentFor, sideIcon } from "./labels.js";

/**
 * @param {Game} game
 * @param {Cursor} cursor
 * @param {(name: LineName, depth: number) => void} onLine
 */
export function drawVerdict(game, { move, line }, onLine) {
  if (!move) {
    const help = "Step through the game, pick a turning point, or click on the graph. Green arrows show Shishi's choice.";
    return [html("h2", {}, "The start"), html("p", { class: "muted" }, help), ...comment(game.comment)];
  }
  const { judgement, side } = move;
  const { pieces } = game.board;
  const pieceName = html("span", { class: "piece-name muted" }, pieces[move.step.piece].name);
  const title = html("h2", {}, sideIcon(side), `${move.number}. ${move.step.text}`, pieceName);
  if (!judgement) return [title, html("p", { class: "muted" }, "This move was not judged."), ...comment(move.comment)];

  /**
   * @param {"better" | "reply"} name
   * @param {string} label
   */
  const drawLine = (name, label) => {
    /** @type {(step: Step, index: number) => HTMLElement} */
    const chip = (step, index) => {
      const isCurrent = line?.name === name && line.depth === index + 1;
      const attributes = { id: `${name}-${index + 1}`, title: pieces[step.piece].name, "aria-pressed": String(isCurrent) };
      return button(attributes, () => onLine(name, isCurrent ? 0 : index + 1), step.text);
    };
    const chips = judgement[name].map(chip);
    return chips.length > 0 ? [html("div", { class: `line ${name}` }, html("b", {}, label), ...chips)] : [];
  };
  const leave = button({ id: "leave", title: "Leave this line (Esc)" }, () => onLine("better", 0), "Back to game");
  const score = html("span", { class: "score", title: "The score, for sente" }, judgement.score);
  title.append(...(line ? [leave] : [tag(judgement), score]));
  return [
    title,
    html("p", {}, chances(judgement, side, game.players[side].name)),
    ...drawLine("better", judgement.mark || judgement.mate ? "Better" : "Shishi"),
    ...drawLine("reply", "It allows"),
    ...comment(move.comment),
  ];
}

/** @param {Judgement} judgement */
function tag({ mark, better }) {
  if (mark) return html("span", { class: `tag ${mark}` }, MARKS[mark].one);
  return better.length === 0 ? html("span", { class: "tag best" }, "Best move") : "";
}

/**
 * @param {Judgement} judgement
 * @param {Side} side
 * @param {string} name
 */
function chances({ win, bestWin, mate }, side, name) {
  const [best, played] = [percentFor(bestWin, side), percentFor(win, side)];
  const change = best === played ? `is ${played}` : `falls from ${best} to ${played}`;
  return `${mate ? `${mate}. ` : ""}The expected result for ${name} ${change}.`;
}

/** @param {string} text */
function comment(text) {
  return text ? [html("p", { class: "comment" }, text)] : [];
}
