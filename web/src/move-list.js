// The moves of the game, in a column for each side, with their marks.

/** @import { GameMove } from "./types.js" */
import { button, html } from "./dom.js";
import { markBadge, percent } from "./labels.js";

export class MoveList {
  #buttons;

  /**
   * @param {GameMove[]} moves
   * @param {(ply: number) => void} onPly
   */
  constructor(moves, onPly) {
    this.#buttons = moves.map(({ number, side, step, judgement }, index) =>
      button(
        // The arrow keys walk the list, so Tab need not.
        { class: `move column-${side} ${judgement?.mark ?? ""}`, tabindex: -1 },
        () => onPly(index + 1),
        html("span", { class: "number" }, String(number)),
        html("span", { class: "text" }, step.text),
        judgement?.mark ? markBadge(judgement.mark) : "",
        judgement?.mate ? html("span", { class: "badge mate", title: judgement.mate }, "#") : "",
        html("span", { class: "win" }, judgement ? percent(judgement.win) : ""),
      ),
    );
    this.element = html("div", { class: "move-list" });
    for (const move of this.#buttons) this.element.append(move);
  }

  /** @param {number} ply */
  show(ply) {
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = this.#buttons[ply - 1];
    current?.setAttribute("aria-current", "true");
    // `scrollIntoView` would move the whole page, and on a phone take the board out of sight.
    this.element.scrollTop = current ? current.offsetTop - (this.element.clientHeight - current.offsetHeight) / 2 : 0;
  }
}
