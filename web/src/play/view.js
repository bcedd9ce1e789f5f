// Draws the page from the table.

/** @import { Arrow } from "../board.js" */
/** @import { Game, PieceId } from "../types.js" */
/** @import { Advisor, Line } from "./advisor.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Picker } from "./picker.js" */
/** @import { GuideEntry } from "./requests.js" */
/** @import { Look } from "./storage.js" */
/** @import { Table } from "./table.js" */
import { Board } from "../board.js";
import { button, byId, html } from "../dom.js";
import { Graph } from "../graph.js";
import { percent, sideIcon } from "../labels.js";
import { MoveList } from "../move-list.js";
import { drawSummary } from "../summary.js";
import { drawVerdict } from "../verdict.js";
import { LEGEND, drawGuide } from "./guide.js";

/**
 * @typedef {object} Scene
 * @property {Table} table
 * @property {Picker} picker
 * @property {Advisor} advisor
 * @property {Editor | null} editor
 * @property {Look} look
 * @property {GuideEntry[]} guide
 * @property {PieceId | null} studied The piece whose moves are shown.
 * @property {boolean} isReviewing
 */

const SECOND_STEP = "Now the second step. Go back to where it stood for igui, or press the same square to stop there.";

export class View {
  #act;
  /** @type {{game: Game, board: Board, moveList: MoveList, graph: Graph} | undefined} */
  #parts;

  /** @param {(change: () => void) => void} act Makes a change, and draws again. */
  constructor(act) {
    this.#act = act;
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { table, picker, editor, look } = scene;
    const { cursor } = table;
    const { game, board, moveList, graph } = this.#partsFor(table);
    const isReviewed = game.moves.some((move) => move.judgement);
    const choice = { chosen: picker.route, targets: picker.targets };
    if (editor) board.show({ position: editor.position, lit: [], arrows: [], ...look });
    else board.show({ position: cursor.position, lit: cursor.steps.at(-1)?.path ?? [], arrows: arrows(scene), ...choice, ...look });

    document.body.classList.toggle("editing", editor !== null);
    byId("palette").replaceChildren(...(editor?.palette(look, () => this.#act(() => {})) ?? []));
    byId("rest-label").hidden = !game.board.hasHands;
    byId("face").replaceChildren(look.face === "kanji" ? "Letters" : "Kanji");
    byId("overview").hidden = !isReviewed;
    byId("verdict").hidden = !isReviewed && !(cursor.move?.comment ?? game.comment);
    const notes = isReviewed
      ? drawVerdict(game, cursor, (name, depth) => this.#act(() => cursor.enter(name, depth)))
      : [html("p", { class: "comment" }, cursor.move?.comment ?? game.comment)];
    byId("verdict").replaceChildren(...notes);
    byId("moves").hidden = game.moves.length === 0;
    const studied = scene.studied && game.board.pieces[scene.studied] ? scene.studied : null;
    byId("studied").replaceChildren(
      studied ? drawGuide(scene.guide, studied, game.board, look.face) : html("p", { class: "muted" }, `Press any piece to see how it moves. ${LEGEND}`),
    );
    byId("studied").hidden = isReviewed && !studied;
    drawStatus(scene);
    this.#drawAdvice(scene);
    graph.show(cursor.ply);
    moveList.show(cursor.ply);
  }

  /** @param {Scene} scene */
  #drawAdvice({ table, advisor, isReviewing }) {
    const { cursor } = table;
    for (const name of ["hint", "analysis", "solve"]) byId(name).setAttribute("aria-pressed", String(advisor.question === name));
    byId("review").setAttribute("aria-pressed", String(isReviewing));
    byId("review").toggleAttribute("disabled", table.played.length === 0);
    byId("review-progress").hidden = !isReviewing;
    const waiting = advisor.question === "solve" ? "Looking for a mate…" : advisor.question && advisor.lines.length === 0 ? "Thinking…" : "";
    byId("message").replaceChildren(advisor.message || (table.situation.outcome ? "" : waiting));
    const tried = cursor.tried.map((step, index) => {
      const isCurrent = cursor.line?.name === "tried" && cursor.line.depth === index + 1;
      return button({ "aria-pressed": String(isCurrent) }, () => this.#act(() => cursor.enter("tried", index + 1)), step.text);
    });
    const leave = button({ class: "leave" }, () => this.#act(() => cursor.goTo(cursor.ply)), "Back to game");
    byId("tried").replaceChildren(...(tried.length > 0 ? [...tried, leave] : []));
    const lines = advisor.question === "analysis" ? advisor.lines : [];
    byId("lines").replaceChildren(...lines.map((line) => this.#line(table, line)));
  }

  /**
   * @param {Table} table
   * @param {Line} line
   */
  #line({ cursor }, { steps, win, mate, depth }) {
    const worth = mate === null ? percent(win) : `${win > 0.5 ? "+" : "−"}#${Math.abs(mate)}`;
    const chips = steps.map((step, index) => {
      const chip = button({}, () => this.#act(() => cursor.branch(steps, index + 1)), step.text);
      // The lines are redrawn too often for a press and its release to meet the same chip.
      chip.addEventListener("pointerdown", () => chip.click());
      return chip;
    });
    return html("div", { class: "line" }, html("b", { title: `Sente's expected result, at depth ${depth}` }, sideIcon(0), worth), ...chips);
  }

  /** @param {Table} table */
  #partsFor({ loaded: { game }, cursor }) {
    if (this.#parts?.game === game) return this.#parts;
    /** @param {number} ply */
    const goTo = (ply) => this.#act(() => cursor.goTo(ply));
    const parts = { game, board: new Board(game.board), moveList: new MoveList(game.moves, goTo), graph: new Graph(game.moves, goTo) };
    byId("title").replaceChildren(`${game.players[0].name} – ${game.players[1].name}`);
    byId("facts").replaceChildren(game.facts.join(" · "));
    byId("board").replaceChildren(parts.board.element);
    byId("moves").replaceChildren(parts.moveList.element);
    byId("graph").replaceChildren(parts.graph.element);
    byId("summary").replaceChildren(...drawSummary(game, goTo));
    return (this.#parts = parts);
  }
}

/**
 * @param {Scene} scene
 * @returns {Arrow[]}
 */
function arrows({ table, advisor, picker }) {
  if (picker.route.length > 0) return [];
  const advice = advisor.lines.flatMap(({ steps }, rank) =>
    steps.slice(0, 1).map((step) => ({ step, kind: rank === 0 ? "better" : "better faint", isPlayed: false })),
  );
  return advice.length > 0 ? advice.reverse() : table.cursor.arrows;
}

/** @param {Scene} scene */
function drawStatus({ table, picker }) {
  const { situation, loaded, cursor, seating } = table;
  const isAtEnd = !cursor.line && cursor.ply === loaded.game.moves.length;
  const isOurs = table.isLive && !table.isShishisTurn;
  const mover = seating.opponent && isOurs ? "Your move" : `${["Sente", "Gote"][situation.side]} to move`;
  const turn = table.isLive && table.isShishisTurn ? "Shishi is thinking…" : mover + (situation.isInCheck ? ", in check" : "");
  const ended = (isAtEnd && loaded.result) || (situation.outcome && `The game would be over: ${situation.outcome}`);
  byId("status").replaceChildren(...(ended ? [ended] : [sideIcon(situation.side), turn]));
  byId("prompt").replaceChildren(picker.route.length === 2 ? SECOND_STEP : "");
  const mayMove = isOurs || !table.isLive;
  byId("pass").hidden = !mayMove || !situation.pass;
  byId("declare").hidden = !isOurs || !situation.mayDeclare;
  byId("hint").toggleAttribute("disabled", table.isShishisTurn || situation.outcome !== null);
  byId("take-back").hidden = seating.isOpened;
  byId("take-back").toggleAttribute("disabled", table.beforeLastMove === null);
  byId("resign").hidden = !table.isInPlay;
}
