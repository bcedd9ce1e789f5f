// The playing page: joins its parts, and takes the buttons and the keys.

/** @import { PieceId, Side } from "../types.js" */
/** @import { NewGame } from "./dialogs.js" */
/** @import { Source } from "./files.js" */
/** @import { Spot } from "./gestures.js" */
/** @import { Option } from "./requests.js" */
/** @import { Look } from "./storage.js" */
import { button, byId, html } from "../dom.js";
import { pieceIcon } from "../piece.js";
import shishi from "../shishi.js";
import { Advisor } from "./advisor.js";
import { HERE, askNewGame, askPromotion, field, showDialog } from "./dialogs.js";
import { Editor } from "./editor.js";
import { download, watchForRecords } from "./files.js";
import { watchGestures } from "./gestures.js";
import { LEGEND, drawGuide } from "./guide.js";
import { notify, notifyError } from "./notice.js";
import { Picker } from "./picker.js";
import { ask, askWorker, prepare } from "./requests.js";
import { restore, save, watchOtherTabs } from "./storage.js";
import { Table } from "./table.js";
import { Thinker } from "./thinker.js";
import { View } from "./view.js";

/** @type {NewGame} */
const FIRST_GAME = { variant: "chu-lishogi", start: "", opponent: { side: 1, level: 3, seconds: 3 } };

window.addEventListener("error", ({ error }) => notifyError(error));
window.addEventListener("unhandledrejection", ({ reason }) => notifyError(reason));
await prepare((share) => byId("download").setAttribute("value", String(share)));

const catalogue = ask("catalogue");
const advisor = new Advisor(new Thinker(await shishi(), notifyError), (next) => act(() => next && moveOn(next)));
const view = new View(act);
/** @type {Look} */
let look = { face: "kanji", near: 0 };
let table = newTable(FIRST_GAME);
let [picker, pickerKey] = [new Picker([]), {}];
/** @type {Editor | null} */
let editor = null;
/** @type {PieceId | null} */
let studied = null;
/** @type {AbortController | null} */
let reviewing = null;
/** Another tab has gone on, so this one lets Shishi make no move until it is used again. */
let isBehind = false;

function guide() {
  return catalogue.variants.find(({ key }) => key === table.loaded.variant)?.guide ?? [];
}

/** @param {() => unknown} change */
function act(change) {
  change();
  const { situation } = table;
  if (pickerKey !== situation) [picker, pickerKey] = [new Picker(table.isLive && table.isShishisTurn ? [] : situation.options), situation];
  advisor.follow(editor || isBehind ? null : table);
  view.draw({ table, picker, advisor, editor, look, guide: guide(), studied, isReviewing: reviewing !== null });
}

/** @type {typeof save} */
function keep(name, value) {
  try {
    save(name, value);
  } catch (error) {
    notifyError(error, "The browser will not keep this game, so save it as KIF");
  }
}

/** @param {Table} next The same game, further on or further back. */
function moveOn(next) {
  if (next === table) return;
  reviewing?.abort();
  table = next;
  keep("game", { kif: table.loaded.kif, seating: table.seating });
}

/**
 * Puts another game on the board, and offers to swap it for `old` again.
 * @param {Table} next
 * @param {(Node | string)[]} remarks
 */
function replace(next, old = table, remarks = []) {
  const undo = button({ id: "undo" }, () => act(() => replace(old)), "Bring back the last game");
  const isWorthKeeping = old.played.length > 0 || old.loaded.isSetUp;
  notify(...remarks, ...(isWorthKeeping ? [undo] : []));
  [editor, studied, advisor.question] = [null, null, null];
  restyle({ near: next.seating.opponent?.side === 0 ? 1 : 0 });
  moveOn(next);
}

/** Takes up the game that was last saved, by this tab or another. */
async function catchUp() {
  try {
    const saved = restore("game");
    if (saved) {
      const { loaded } = await askWorker("open", { name: "the saved game", index: 0 }, { file: new TextEncoder().encode(saved.kif) });
      reviewing?.abort();
      [table, editor] = [new Table(loaded, saved.seating), null];
    }
    look = restore("look") ?? look;
  } catch (error) {
    notifyError(error, "The last game cannot be brought back");
  }
  act(() => {});
}

/**
 * @param {NewGame} choice
 * @returns {Table}
 */
function newTable({ variant, start, opponent }) {
  /** @param {number} side */
  const name = (side) => (!opponent ? "" : side === opponent.side ? `Shishi, level ${opponent.level}` : "Player");
  const players = [name(0), name(1)];
  const loaded = start === HERE ? ask("rewrite", { ...table.here, players }) : ask("begin", { variant, handicap: start, players });
  return new Table(loaded, { opponent, isOpened: false });
}

/**
 * @param {Source} source
 * @param {number} index Of the game in the file.
 * @param {Table} [old] What was on the board before the file's first game.
 */
async function open(source, index = 0, old) {
  const { loaded, games, warning } = await askWorker("open", { name: source.name, index }, { file: source.bytes });
  const [next, before] = [new Table(loaded, { opponent: null, isOpened: true }), old ?? table];
  next.cursor.goTo(0);
  const number = html("input", { id: "game-number", type: "number", min: 1, max: games, value: index + 1, "aria-label": "Game" });
  number.addEventListener("change", () => {
    const wanted = Math.floor(Number(field("game-number").value));
    open(source, Math.max(0, wanted - 1), before).catch(notifyError);
  });
  const chooser = games > 1 ? [html("span", {}, "Game ", number, ` of ${games}`)] : [];
  act(() => replace(next, before, [...(warning ? [warning] : []), ...chooser]));
}

/** @param {Spot} spot */
function press(spot) {
  const { pieces } = table.loaded.game.board;
  if (editor) return act(() => editor?.press(spot)), null;
  const { squares } = table.cursor.position;
  const [from] = picker.route;
  const options = picker.pick(spot.square ?? spot.held ?? -1);
  /** @param {number | string | undefined} at */
  const pieceAt = (at) => (typeof at === "number" ? squares[at] : (at ?? null));
  const lifted = pieceAt(picker.route[0]);
  if (options.length === 0) studied = lifted ?? pieceAt(spot.square ?? spot.held) ?? studied;
  act(() => options.length === 1 && moveOn(table.after(options[0].usi)));
  if (options.length > 1) choosePromotion(options, pieceAt(from) ?? "");
  return lifted ? pieceIcon(pieces[lifted], look.face, pieces[lifted].side !== look.near) : null;
}

/**
 * @param {Option[]} options
 * @param {PieceId} id
 */
async function choosePromotion(options, id) {
  const [asked, { pieces }] = [pickerKey, table.loaded.game.board];
  const promotes = await askPromotion(pieces[id], pieces[`+${id}`], look.face);
  const option = options.find((it) => it.promotes === promotes);
  if (option && asked === pickerKey) act(() => moveOn(table.after(option.usi)));
}

async function review() {
  if (reviewing) return reviewing.abort();
  const { signal } = (reviewing = new AbortController());
  /** @param {number} share */
  const onProgress = (share) => byId("review-progress").setAttribute("value", String(share));
  act(() => onProgress(0));
  try {
    const loaded = await askWorker("review", { kif: table.loaded.kif }, { signal, onProgress });
    const { ply } = table.cursor;
    [table, studied] = [new Table(loaded, table.seating), null];
    table.cursor.goTo(ply);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    act(() => (reviewing = null));
  }
}

function startEditing() {
  editor = new Editor(table.loaded.game.board, table.cursor.position);
  field("editor-side").value = String(table.situation.side);
}

function finishEditing() {
  const side = Number(field("editor-side").value);
  const otherSideHoldsTheRest = table.loaded.game.board.hasHands && field("rest").checked;
  try {
    const loaded = ask("setUp", { kif: table.loaded.kif, pieces: { ...editor?.position, side, otherSideHoldsTheRest } });
    replace(new Table(loaded, { opponent: null, isOpened: false }));
  } catch (error) {
    notifyError(error);
  }
}

function showGuide() {
  const starting = guide().filter(({ id }) => !id.startsWith("+"));
  byId("legend").replaceChildren(LEGEND);
  byId("all-pieces").replaceChildren(...starting.map(({ id }) => drawGuide(guide(), id, table.loaded.game.board, look.face)));
  showDialog("guide-dialog");
}

function resign() {
  const { opponent } = table.seating;
  const resignation = /** @type {Side} */ (opponent ? 1 - opponent.side : table.latest.side);
  moveOn(table.rewritten(table.played, { resignation }));
}

/** @param {Partial<Look>} change */
function restyle(change) {
  look = { ...look, ...change };
  keep("look", look);
}

/**
 * By the id of the button, with any key for the same.
 * @type {Record<string, [change: () => unknown, key?: string]>}
 */
const COMMANDS = {
  first: [() => table.cursor.goTo(0), "home"],
  back: [() => table.cursor.step(-1), "arrowleft"],
  forward: [() => table.cursor.step(1), "arrowright"],
  last: [() => table.cursor.goTo(Infinity), "end"],
  flip: [() => restyle({ near: look.near === 0 ? 1 : 0 }), "f"],
  face: [() => restyle({ face: look.face === "kanji" ? "letters" : "kanji" }), "l"],
  new: [() => askNewGame(catalogue, table.loaded.variant).then((choice) => choice && act(() => replace(newTable(choice))))],
  save: [() => download(table.loaded.kif)],
  pieces: [showGuide],
  "take-back": [() => moveOn(table.rewritten(table.beforeLastMove ?? table.played))],
  pass: [() => table.situation.pass && moveOn(table.after(table.situation.pass))],
  declare: [() => moveOn(table.rewritten(table.played, "declaration"))],
  resign: [resign],
  hint: [() => advisor.toggle("hint")],
  analysis: [() => advisor.toggle("analysis"), "a"],
  solve: [() => advisor.toggle("solve")],
  review: [() => queueMicrotask(review)],
  edit: [startEditing],
  "editor-clear": [() => editor?.clear()],
  "editor-cancel": [() => (editor = null)],
  "editor-done": [finishEditing],
};

for (const [id, [change]] of Object.entries(COMMANDS)) byId(id).addEventListener("click", () => act(change));
document.addEventListener("keydown", (event) => {
  const command = Object.values(COMMANDS).find(([, key]) => key === event.key.toLowerCase());
  const isTyping = document.querySelector("dialog[open], input:focus, select:focus");
  if (!command || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  act(command[0]);
});
watchGestures(byId("board"), press);
watchForRecords((source) => open(source).catch(notifyError), notifyError);

watchOtherTabs(() => {
  act(() => (isBehind = true));
  catchUp();
});
for (const use of ["pointerdown", "keydown", "focus"]) window.addEventListener(use, () => isBehind && act(() => (isBehind = false)));

await catchUp();
document.body.classList.remove("loading");
act(() => {});
