// Draws the arrow of a move.

import { svg } from "./dom.js";

/** @typedef {{x: number, y: number}} Point In units of which a square has 100. */

const HEAD_LENGTH = 36;
const HEAD_HALF_WIDTH = 22;
const SHAFT_HALF_WIDTH = 8;
/** An arrow stops short of the centres, to leave the pieces legible. */
const CLEARANCE = 18;
/** The two legs of a move out and back run this far to either side of their line. */
const LANE = 22;

/**
 * One arrow for each leg. A single point, which is a move from nowhere, gets none.
 * @param {Point[]} points
 * @param {string} kind A class, for its colour.
 */
export function drawArrow(points, kind) {
  const [first, , third] = points;
  const returns = third !== undefined && third.x === first.x && third.y === first.y;
  const legs = points.slice(1).map((to, index) => drawLeg(points[index], to, returns ? LANE : 0));
  return svg("g", { class: `arrow ${kind}` }, ...legs);
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} offset To the right of the line between them.
 */
function drawLeg(from, to, offset) {
  const tip = Math.hypot(to.x - from.x, to.y - from.y) - CLEARANCE;
  const neck = tip - HEAD_LENGTH;
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  const edge = [[CLEARANCE / 2, SHAFT_HALF_WIDTH], [neck, SHAFT_HALF_WIDTH], [neck, HEAD_HALF_WIDTH]];
  const outline = [...edge, [tip, 0], ...edge.map(([x, y]) => [x, -y]).reverse()];
  const transform = `translate(${from.x} ${from.y}) rotate(${degrees}) translate(0 ${offset})`;
  return svg("polygon", { points: outline.join(" "), transform });
}
