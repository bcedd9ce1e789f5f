// The line above the board that tells of an error, or of what has just happened.

import { button, byId, html } from "../dom.js";

/**
 * With nothing to say, the line goes.
 * @param {(Node | string)[]} parts
 */
export function notify(...parts) {
  const notice = byId("notice");
  const close = button({ class: "close", "aria-label": "Dismiss" }, () => notify(), "✕");
  notice.replaceChildren(...parts.map((part) => (typeof part === "string" ? html("span", {}, part) : part)), close);
  notice.hidden = parts.length === 0;
  notice.classList.remove("error");
}

/**
 * @param {unknown} error
 * @param {string} [context]
 */
export function notifyError(error, context) {
  const cause = error instanceof Error ? error.message : String(error);
  notify(context ? `${context}: ${cause}` : cause);
  byId("notice").classList.add("error");
  byId("notice").scrollIntoView({ block: "nearest" });
}
