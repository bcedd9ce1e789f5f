// Turns clicks, taps and drags on the board into presses on its squares and hands.

/** @import { PieceId, Side, Square } from "../types.js" */

/** @typedef {{square?: Square, held?: PieceId, stand?: Side}} Spot */

/** A pointer that moves less than this many pixels is not dragging. */
const SLACK = 6;

/**
 * @param {PointerEvent} event
 * @returns {Spot}
 */
function spotAt({ clientX, clientY }) {
  const element = document.elementFromPoint(clientX, clientY)?.closest("[data-square], [data-held], [data-stand]");
  const { square, held, stand } = element instanceof SVGElement ? element.dataset : {};
  if (square) return { square: Number(square) };
  return stand ? { stand: /** @type {Side} */ (Number(stand)) } : { held };
}

/**
 * Letting go of a dragged piece on another square is a second press.
 * @param {HTMLElement} board
 * @param {(spot: Spot) => Element | null} onPress Returns a picture of the piece to drag, if any.
 */
export function watchGestures(board, onPress) {
  /** @type {{start: PointerEvent, from: Spot, ghost: Element} | null} */
  let drag = null;
  const release = () => {
    drag?.ghost.remove();
    drag = null;
  };
  board.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    // The press redraws the board, and a touch would stay with an element that has gone. The click
    // that follows a tap would land on any dialog that the tap has opened.
    event.target?.addEventListener("touchend", (end) => end.cancelable && end.preventDefault(), { once: true });
    board.setPointerCapture(event.pointerId);
    const from = spotAt(event);
    const ghost = onPress(from);
    release();
    drag = ghost && { start: event, from, ghost };
  });
  board.addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
    if (!drag || Math.hypot(x - drag.start.clientX, y - drag.start.clientY) < SLACK) return;
    const width = 1.25 * (board.querySelector(".cell")?.getBoundingClientRect().width ?? 0);
    drag.ghost.setAttribute("style", `left: ${x}px; top: ${y}px; width: ${width}px`);
    drag.ghost.classList.add("ghost");
    document.body.append(drag.ghost);
  });
  board.addEventListener("pointerup", (event) => {
    const { square } = spotAt(event);
    const isDropped = drag?.ghost.isConnected && square !== undefined && square !== drag.from.square;
    release();
    if (isDropped) onPress({ square });
  });
  board.addEventListener("pointercancel", release);
}
