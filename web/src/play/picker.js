// Narrows the legal moves down to one, square by square.

/** @import { PieceId, Square } from "../types.js" */
/** @import { Option } from "./requests.js" */

export class Picker {
  /**
   * The piece that is chosen, and then the first of its two steps.
   * @type {(Square | PieceId)[]}
   */
  route = [];
  #options;

  /** @param {Option[]} options */
  constructor(options) {
    this.#options = options;
  }

  /** Where the chosen piece may go next. Its own square means stopping there. */
  get targets() {
    const { route } = this;
    const options = route.length > 0 ? this.#starting(route) : [];
    return options.map((option) => /** @type {Square} */ (option.route[route.length] ?? route.at(-1)));
  }

  /**
   * @param {Square | PieceId} spot
   * @returns {Option[]} The move, if that completes one, or two if it may promote.
   */
  pick(spot) {
    const stops = this.route.length === 2 && spot === this.route[1];
    const route = stops ? this.route : [...this.route, spot];
    const options = this.#starting(route).filter((option) => !stops || option.route.length === 2);
    if (options.length === 0) {
      this.route = this.#starting([spot]).length > 0 ? [spot] : [];
      return [];
    }
    const isComplete = options.every((option) => option.route.length === route.length);
    this.route = isComplete ? [] : route;
    return isComplete ? options : [];
  }

  /** @param {(Square | PieceId)[]} route */
  #starting(route) {
    return this.#options.filter((option) => route.every((spot, index) => option.route[index] === spot));
  }
}
