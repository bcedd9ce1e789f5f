// Serves web/dist on loopback as a plain host would, and drives the page there.

/** @import { BrowserContextOptions, Page } from "playwright-core" */
/** @import { AddressInfo } from "node:net" */
/** @import { TestContext } from "node:test" */
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after } from "node:test";
import { DESKTOP, watchedPage } from "./harness.js";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

const server = createServer(async ({ url = "/" }, response) => {
  const path = url === "/" ? "/index.html" : url;
  const body = path === "/blank.html" ? "<link rel=icon href=data:,>" : await readFile(new URL(`../dist${path}`, import.meta.url)).catch(() => null);
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" }).end(body);
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
after(() => server.close());
const origin = `http://127.0.0.1:${/** @type {AddressInfo} */ (server.address()).port}`;

/**
 * The page may ask no other host for anything.
 * @param {TestContext} test
 * @param {BrowserContextOptions} device
 */
export async function visit(test, device = DESKTOP, path = "/") {
  const page = await watchedPage(test, device, (url) => url.includes(origin));
  await page.goto(origin + path);
  if (path === "/") await page.locator("#board svg").waitFor();
  return page;
}

/**
 * @param {Page} page
 * @param {{variant: string, start?: string, side?: string, level?: number}} choice
 */
export async function newGame(page, { variant, start = "", side = "both", level = 1 }) {
  await page.click("#new");
  await page.selectOption("#variant", variant);
  await page.selectOption("#start", start);
  await page.selectOption("#side", side);
  await page.fill("#level", String(level));
  await page.selectOption("#seconds", "1");
  await replacingBoard(page, () => page.click("#play"));
}

/**
 * @param {Page} page
 * @param {() => Promise<unknown>} action
 */
export async function replacingBoard(page, action) {
  await page.locator("#board > svg").evaluate((board) => board.setAttribute("data-old", ""));
  await action();
  await page.locator("#board > svg:not([data-old])").waitFor();
}

/**
 * @param {Page} page
 * @param {string} text
 */
export async function paste(page, text) {
  await page.click("#paste");
  await page.fill("#pasted", text);
  await replacingBoard(page, () => page.click("#read"));
}

/**
 * @param {Page} page
 * @param {string} name A square in USI, or a piece in hand.
 */
export async function centre(page, name) {
  const size = Math.sqrt(await page.locator("[data-square]").count());
  const [, file, rank] = name.match(/^(\d+)([a-l])$/) ?? [];
  const selector = file ? `[data-square="${(rank.charCodeAt(0) - 97) * size + size - Number(file)}"] .cell` : `[data-held="${name}"] .wood`;
  return page.evaluate((selector) => {
    const element = document.querySelector(selector);
    element?.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = element?.getBoundingClientRect() ?? new DOMRect(NaN);
    return /** @type {[number, number]} */ ([x + width / 2, y + height / 2]);
  }, selector);
}

/**
 * @param {Page} page
 * @param {string} names Of squares and pieces in hand, with spaces between.
 */
export async function click(page, names) {
  for (const name of names.split(" ")) await page.mouse.click(...(await centre(page, name)));
}

/**
 * Waits until the game has so many moves, and returns them.
 * @param {Page} page
 * @param {number} count
 */
export async function moves(page, count) {
  await page.waitForFunction((count) => document.querySelectorAll(".move").length === count, count);
  return page.locator(".move .text").allTextContents();
}

/**
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} hasText
 */
export function shows(page, selector, hasText) {
  return page.locator(selector, { hasText }).first().waitFor();
}
