// The graph of sente's expected result. A click or a drag on it chooses a ply.

/** @import { GameMove } from "./types.js" */
import { svg } from "./dom.js";

export class Graph {
  #plies;
  #cursor = svg("line", { class: "cursor", y1: 0, y2: "100%" });

  /**
   * @param {GameMove[]} moves
   * @param {(ply: number) => void} onPly
   */
  constructor(moves, onPly) {
    this.#plies = Math.max(moves.length, 1);
    const dots = moves.flatMap(({ judgement }, index) => {
      if (!judgement?.mark) return [];
      const at = { cx: this.#across(index + 1), cy: `${100 * (1 - judgement.win)}%` };
      return [svg("circle", { class: `dot ${judgement.mark}`, ...at, r: judgement.mark === "inaccuracy" ? 3 : 4.5 })];
    });
    const curves = judgedRuns(moves).flatMap((run) => {
      const line = run.map(([ply, win]) => `${ply},${1 - win}`).join(" ");
      /** @param {number} y */
      const closedAt = (y) => `${run[0][0]},${y} ${line} ${run[run.length - 1][0]},${y}`;
      return [
        svg("polygon", { class: "share sente", points: closedAt(1) }),
        svg("polygon", { class: "share gote", points: closedAt(0) }),
        svg("polyline", { class: "curve", points: line }),
      ];
    });
    this.element = svg(
      "svg",
      { class: "graph", role: "img", "aria-label": "Sente's expected result, move by move" },
      svg("svg", { viewBox: `0 0 ${this.#plies} 1`, preserveAspectRatio: "none" }, ...curves),
      svg("line", { class: "level", x1: 0, x2: "100%", y1: "50%", y2: "50%" }),
      this.#cursor,
      ...dots,
    );

    /** @param {MouseEvent} event */
    const choose = ({ clientX }) => {
      const { left, width } = this.element.getBoundingClientRect();
      onPly(Math.round(((clientX - left) / width) * this.#plies));
    };
    this.element.addEventListener("click", choose);
    this.element.addEventListener("pointermove", (event) => event.buttons === 1 && choose(event));
  }

  /** @param {number} ply */
  show(ply) {
    for (const end of ["x1", "x2"]) this.#cursor.setAttribute(end, this.#across(ply));
  }

  /** @param {number} ply */
  #across(ply) {
    return `${(100 * ply) / this.#plies}%`;
  }
}

/**
 * The points of the curve, in unbroken runs. A review that was interrupted has gaps.
 * @param {GameMove[]} moves
 */
function judgedRuns(moves) {
  /** @type {[ply: number, win: number][][]} */
  const runs = [];
  moves.forEach(({ judgement }, index) => {
    if (!judgement) return;
    if (!moves[index - 1]?.judgement) runs.push([[index, judgement.bestWin]]);
    runs[runs.length - 1].push([index + 1, judgement.win]);
  });
  return runs;
}
