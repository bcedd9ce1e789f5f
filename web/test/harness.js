// Makes pages with the program that SHISHI names, and opens them in the Chromium on the PATH.

/** @import { BrowserContextOptions, Page } from "playwright-core" */
/** @import { TestContext } from "node:test" */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/**
 * @typedef {object} Row A line of `review --json`.
 * @property {number} ply
 * @property {string} move
 * @property {string[]} line
 * @property {number} win
 * @property {string | null} mark
 */

/** @typedef {{url: string, rows: Row[]}} Review */

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

const program = process.env.SHISHI ?? assert.fail("set SHISHI to the path of a built shishi");
const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({
  executablePath: candidates.find(existsSync) ?? assert.fail("there is no chromium on the PATH"),
  args: ["--disable-gpu", "--disable-quic"],
});
const scratch = mkdtempSync(join(tmpdir(), "shishi-"));
let pages = 0;

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/**
 * @param {string[]} words
 * @param {string} [input]
 */
export function shishi(words, input) {
  return execFileSync(program, words, { input, encoding: "utf8", stdio: "pipe" });
}

/**
 * @param {string} record
 * @param {string[]} flags
 * @returns {Review}
 */
export function review(record, ...flags) {
  const path = join(scratch, `${++pages}.html`);
  const lines = shishi(["review", "-", "--nodes", "2000", "--json", "--output", path, ...flags], record);
  return { url: pathToFileURL(path).href, rows: lines.split("\n").filter(Boolean).map((line) => JSON.parse(line)) };
}

/**
 * A page for one test, which fails if the page reports an error or asks for what it may not.
 * @param {TestContext} test
 * @param {BrowserContextOptions} device
 * @param {(url: string) => boolean} mayRequest Besides `data:` URLs.
 */
export async function watchedPage(test, device, mayRequest) {
  const context = await browser.newContext(device);
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => mayRequest(request.url()) || request.url().startsWith("data:") || faults.push(request.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return page;
}

/**
 * The page may ask for nothing outside itself.
 * @param {TestContext} test
 * @param {Review} review
 * @param {BrowserContextOptions} device
 */
export async function open(test, { url }, device = DESKTOP) {
  const page = await watchedPage(test, { ...device, offline: true }, (asked) => asked === url);
  await page.goto(url);
  return page;
}

/**
 * Asserts that the page shows the position that the program reaches by these moves.
 * @param {Page} page
 * @param {"shogi" | "chu"} game
 * @param {string[]} moves
 */
export async function assertPosition(page, game, moves, start = "startpos") {
  const printed = shishi(["analyse", "--game", game, "--nodes", "1", "--sfen", `position ${start} moves ${moves.join(" ")}`]);
  const [, board, hands] = printed.match(/^sfen (\S+) \S+ (\S+)/m) ?? assert.fail(printed);
  const squares = (board.match(/\d+|\+?[a-z]/gi) ?? []).flatMap((it) => (Number(it) ? Array(Number(it)).fill("") : [it]));
  const shown = await page.evaluate(() => {
    /** @param {Element} element */
    const piece = (element) => element.querySelector("[data-piece]")?.getAttribute("data-piece") ?? "";
    const held = [...document.querySelectorAll(".held")];
    return {
      squares: [...document.querySelectorAll("[data-square]")].map(piece),
      hands: held.map((it) => (it.querySelector(".count")?.textContent ?? "") + piece(it)).join("") || "-",
    };
  });
  assert.deepEqual(shown, { squares, hands: game === "shogi" ? hands : "-" });
}
