// Plays on the page, in both games.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, assertPosition } from "./harness.js";
import { centre, click, moves, newGame, paste, shows, visit } from "./site.js";

const GAMES = [
  { variant: "shogi", handicap: "2-piece", first: "7g 7f", text: "P-7f" },
  { variant: "chu-lishogi", handicap: "2-lions", first: "7j 7h", text: "N-7h" },
];

for (const { variant, handicap, first, text } of GAMES) {
  test(`${variant}: Shishi answers, hints, takes back, and accepts a resignation`, async (t) => {
    const page = await visit(t);
    await newGame(page, { variant, side: "0", level: 20 });
    await click(page, first);
    assert.equal((await moves(page, 2))[0], text);
    await page.click("#hint");
    await shows(page, "#message", "Shishi would play");
    assert.equal(await page.locator(".arrow.better").count(), 1);
    await page.click("#take-back");
    await moves(page, 0);
    await click(page, first);
    await moves(page, 2);
    await page.click("#resign");
    await shows(page, "#status", "Shishi, level 20 won (resignation)");

    await newGame(page, { variant, side: "1", level: 0 });
    await moves(page, 1);
    await shows(page, "#status", "Your move");
    await newGame(page, { variant, side: "0", start: handicap });
    await moves(page, 1);
    assert.equal(await page.locator(".move.column-1").count(), 1);
  });
}

test("shogi: legal squares, a drag, the choice to promote, and a drop", async (t) => {
  const page = await visit(t);
  await newGame(page, { variant: "shogi" });
  await click(page, "2h");
  assert.equal(await page.locator(".target").count(), 6);
  await click(page, "2c 7g 7e");
  await moves(page, 0);
  await page.mouse.move(...(await centre(page, "7g")));
  await page.mouse.down();
  await page.mouse.move(...(await centre(page, "7f")), { steps: 3 });
  assert.equal(await page.locator(".ghost").count(), 1);
  await page.mouse.up();
  await click(page, "3c 3d 8h 2b");
  await page.keyboard.press("Escape");
  await click(page, "8h 2b");
  await page.click("#decline");
  await moves(page, 3);
  await page.click("#take-back");
  await click(page, "8h 2b");
  await page.click("#promote");
  await moves(page, 3);
  await click(page, "3a 2b B 4e");
  assert.deepEqual(await moves(page, 5), ["P-7f", "P-3d", "Bx2b+", "Sx2b", "B*4e"]);
  await assertPosition(page, "shogi", ["7g7f", "3c3d", "8h2b+", "3a2b", "B*4e"]);
});

test("chu: a lion takes twice, takes by igui, stops after one step, and passes", async (t) => {
  const page = await visit(t);
  const sfen = "k11/12/12/12/5g6/5s6/5N6/12/12/12/12/10GK b - 1";
  await paste(page, sfen);
  await newGame(page, { variant: "chu-classic", start: "here" });
  for (const [presses, usi] of [["7g 7f 7e", "7g7f7e"], ["7g 7f 7g", "7g7f7g"], ["7g 7f 7f", "7g7f"], ["7g 5h", "7g5h"]]) {
    await click(page, presses);
    await moves(page, 1);
    await assertPosition(page, "chu", [usi], `sfen ${sfen}`);
    await page.click("#take-back");
  }
  await click(page, "7g 7f");
  await shows(page, "#prompt", "second step");
  assert.equal(await page.locator(".target").count(), 9);
  await page.click("#pass");
  assert.deepEqual(await moves(page, 1), ["pass"]);
});

test("a phone plays by touch, and needs no sideways scrolling", async (t) => {
  const page = await visit(t, PHONE);
  for (const name of ["7j", "7h"]) await page.touchscreen.tap(...(await centre(page, name)));
  await moves(page, 2);
  const session = await page.context().newCDPSession(page);
  for (const [type, name] of /** @type {const} */ ([["touchStart", "1i"], ["touchMove", "1h"], ["touchEnd", "1h"]])) {
    const [x, y] = await centre(page, name);
    await session.send("Input.dispatchTouchEvent", { type, touchPoints: type === "touchEnd" ? [] : [{ x, y }] });
  }
  assert.equal((await moves(page, 4))[2], "P-1h");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);

  // The question opens under the finger.
  await paste(page, "4k4/9/1R5B1/9/9/9/9/9/4K4 b - 1");
  for (const name of ["8c", "8f"]) await page.touchscreen.tap(...(await centre(page, name)));
  await page.tap("#decline");
  await shows(page, "#tried", "R-8f=");
});

test("every piece shows how it moves and what it promotes to", async (t) => {
  const page = await visit(t);
  await click(page, "6b");
  assert.deepEqual(await page.locator("#studied b").allTextContents(), ["kirin", "lion"]);
  /** @param {number} index */
  const marks = (index) => Promise.all([".step", ".slide", ".jump"].map((mark) => page.locator("#studied figure").nth(index).locator(mark).count()));
  assert.deepEqual([await marks(0), await marks(1)], [[4, 0, 4], [8, 0, 16]]);
  await click(page, "8j");
  assert.deepEqual([await marks(0), await marks(1)], [[4, 4, 0], [2, 6, 2]]);
  await shows(page, "#studied", "Promoted, it may also take two steps");
  await page.click("#pieces");
  assert.equal(await page.locator("#all-pieces figure").count(), 39);
  await page.keyboard.press("Escape");

  await newGame(page, { variant: "shogi" });
  await click(page, "8i");
  assert.deepEqual([await marks(0), await marks(1)], [[0, 0, 2], [6, 0, 0]]);
});

test("Shishi mates, and the game ends", async (t) => {
  const page = await visit(t);
  await paste(page, "4k4/9/4P4/9/9/9/9/9/4K4 b G 1");
  await newGame(page, { variant: "shogi", start: "here", side: "1", level: 5 });
  assert.deepEqual(await moves(page, 1), ["G*5b"]);
  await shows(page, "#status", "won (checkmate)");
});
