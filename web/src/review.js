// The review page: joins its parts, and takes the buttons and the keys.

/** @import { Game, Side, Square } from "./types.js" */
/** @import { Face } from "./piece.js" */
import { Board } from "./board.js";
import { Cursor } from "./cursor.js";
import { byId, html } from "./dom.js";
import { Graph } from "./graph.js";
import { MoveList } from "./move-list.js";
import { drawSummary } from "./summary.js";
import { drawVerdict } from "./verdict.js";

/** @type {Game[]} */
const games = JSON.parse(byId("games").textContent ?? "");
/** @type {{face: Face, near: Side}} */
const look = { face: "kanji", near: 0 };
let view = open(games[0]);

/** @param {Game} game */
function title({ players }) {
  return `${players[0].name} – ${players[1].name}`;
}

/** @param {Game} game */
function open(game) {
  const cursor = new Cursor(game);
  /** @param {number} ply */
  const goTo = (ply) => act(() => cursor.goTo(ply));
  const board = new Board(game.board, namePiece);
  const [graph, moveList] = [new Graph(game.moves, goTo), new MoveList(game.moves, goTo)];
  document.title = `${title(game)} · Shishi`;
  byId("title").replaceChildren(title(game));
  byId("facts").replaceChildren(game.facts.join(" · "));
  byId("board").replaceChildren(board.element);
  byId("graph").replaceChildren(graph.element);
  byId("moves").replaceChildren(moveList.element);
  byId("summary").replaceChildren(...drawSummary(game, goTo));
  return { game, cursor, board, graph, moveList };
}

/** @param {Square} square */
function namePiece(square) {
  const id = view.cursor.position.squares[square];
  const piece = id ? view.game.board.pieces[id] : null;
  byId("piece-name").replaceChildren(piece ? `${piece.kanji} ${piece.letters}: ${piece.name}` : "");
}

function draw() {
  const { game, cursor, board, graph, moveList } = view;
  board.show({ position: cursor.position, lit: cursor.steps.at(-1)?.path ?? [], arrows: cursor.arrows, ...look });
  const focused = document.activeElement?.id;
  const verdict = drawVerdict(game, cursor, (name, depth) => act(() => cursor.enter(name, depth)));
  byId("verdict").replaceChildren(...verdict);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  graph.show(cursor.ply);
  moveList.show(cursor.ply);
  byId("piece-name").replaceChildren();
  byId("face").replaceChildren(look.face === "kanji" ? "Letters" : "Kanji");
}

/** @param {() => void} change */
function act(change) {
  change();
  draw();
}

/**
 * Each with the id of its button, if it has one, and its key.
 * @type {{id?: string, key: string, change: () => void}[]}
 */
const COMMANDS = [
  { id: "first", key: "home", change: () => view.cursor.goTo(0) },
  { id: "back", key: "arrowleft", change: () => view.cursor.step(-1) },
  { id: "forward", key: "arrowright", change: () => view.cursor.step(1) },
  { id: "last", key: "end", change: () => view.cursor.goTo(Infinity) },
  { id: "previous-fault", key: "p", change: () => view.cursor.seekFault(-1) },
  { id: "next-fault", key: "n", change: () => view.cursor.seekFault(1) },
  { key: "b", change: () => view.cursor.enter("better", 1) },
  { key: "escape", change: () => view.cursor.goTo(view.cursor.ply) },
  { id: "flip", key: "f", change: () => (look.near = look.near === 0 ? 1 : 0) },
  { id: "face", key: "l", change: () => (look.face = look.face === "kanji" ? "letters" : "kanji") },
];

for (const { id, change } of COMMANDS) {
  if (id) byId(id).addEventListener("click", () => act(change));
}

// On a phone these lie below the board, and a tap on them is a wish to see it.
for (const id of ["graph", "summary", "moves"]) {
  byId(id).addEventListener("click", () => byId("board").scrollIntoView({ block: "nearest" }));
}

const chooser = /** @type {HTMLSelectElement} */ (byId("chooser"));
chooser.hidden = games.length < 2;
games.forEach((game, index) => chooser.append(html("option", {}, `${index + 1}. ${title(game)}`)));
chooser.addEventListener("change", () => act(() => (view = open(games[chooser.selectedIndex]))));

document.addEventListener("keydown", (event) => {
  const command = COMMANDS.find(({ key }) => key === event.key.toLowerCase());
  if (!command || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  act(command.change);
});

draw();
