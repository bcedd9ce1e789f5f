// Steps through pages that `shishi review` wrote.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, assertPosition, open, review } from "./harness.js";

/** In each, the move at `blunder` gives away a major piece. */
const GAMES = /** @type {const} */ ([
  // With a promotion, captures and a drop.
  { game: "shogi", blunder: 5, moves: "7g7f 3c3d 2g2f 8c8d 8h3c+ 2b3c 2f2e 3c9i+ 2e2d B*5e" },
  // With igui, and a lion that takes on its second step.
  { game: "chu", blunder: 7, moves: "7j7h 8d8e 7h7f 1d1e 7f8e7f 2d2e 7f6e6d 7c6d 1i1h 6c6e 2i2h 6e6g 3i3h 6g7h7i" },
]).map((it) => ({ ...it, moves: it.moves.split(" "), reviewed: review(`position startpos moves ${it.moves}`) }));
const [SHOGI, CHU] = GAMES;

/** @param {Page} page */
async function currentPly(page) {
  return Number((await page.locator(".move[aria-current] .number").allTextContents())[0] ?? 0);
}

/**
 * @param {Page} page
 * @param {string} key
 */
async function press(page, key, times = 1) {
  for (let time = 0; time < times; time++) await page.keyboard.press(key);
}

/** @param {Page} page */
function overflows(page) {
  return page.evaluate(() => document.documentElement.scrollWidth > document.documentElement.clientWidth);
}

for (const { game, blunder, moves, reviewed } of GAMES) {
  const { rows } = reviewed;

  test(`${game}: the keys step through the game`, async (t) => {
    const page = await open(t, reviewed);
    await assertPosition(page, game, []);
    for (const { ply, win, mark } of rows) {
      await press(page, "ArrowRight");
      assert.equal(await currentPly(page), ply);
      assert.equal(await page.textContent(".move[aria-current] .win"), `${Math.round(100 * win)}%`);
      assert.equal(await page.locator(`.arrow.${mark ?? "played"}`).count(), 1);
      await assertPosition(page, game, moves.slice(0, ply));
    }
    await press(page, "ArrowRight");
    await press(page, "ArrowLeft");
    assert.equal(await currentPly(page), moves.length - 1);

    await press(page, "Home");
    const marked = rows.filter((row) => row.mark).map((row) => row.ply);
    for (const ply of marked) {
      await press(page, "n");
      assert.equal(await currentPly(page), ply);
    }
    await press(page, "End");
    assert.equal(await currentPly(page), moves.length);
    await press(page, "p");
    assert.equal(await currentPly(page), marked.findLast((ply) => ply < moves.length));
  });

  test(`${game}: the better line can be stepped through, and left`, async (t) => {
    const page = await open(t, reviewed);
    const { line, mark } = rows[blunder - 1];
    assert.equal(mark, "blunder");
    await press(page, "ArrowRight", blunder);
    assert.equal(await page.textContent("#verdict .tag"), "Blunder");
    assert.equal(await page.locator(".arrow.better").count(), 1);
    assert.equal(await page.locator(".line.better button").count(), line.length);

    await press(page, "b");
    await assertPosition(page, game, [...moves.slice(0, blunder - 1), line[0]]);
    await press(page, "ArrowRight", line.length);
    await assertPosition(page, game, [...moves.slice(0, blunder - 1), ...line]);
    await press(page, "Escape");
    await assertPosition(page, game, moves.slice(0, blunder));
  });

  test(`${game}: it works by touch on a phone`, async (t) => {
    const page = await open(t, reviewed, PHONE);
    assert.equal(await overflows(page), false);
    const [board, forward] = [await page.locator(".board").boundingBox(), await page.locator("#forward").boundingBox()];
    assert.ok(board && board.width > 0.9 * PHONE.viewport.width);
    assert.ok(forward && forward.height >= 44 && forward.y + forward.height <= PHONE.viewport.height);

    await page.tap("#forward");
    await page.tap("#forward");
    await page.tap("#back");
    assert.equal(await currentPly(page), 1);
    await page.tap(`.turns button:has-text("${blunder}. ")`);
    assert.equal(await currentPly(page), blunder);
    assert.ok(((await page.locator(".board").boundingBox())?.y ?? -1) >= 0);
    await page.tap("#better-1");
    await assertPosition(page, game, [...moves.slice(0, blunder - 1), rows[blunder - 1].line[0]]);
    await page.tap("#leave");
    await assertPosition(page, game, moves.slice(0, blunder));
    await page.tap('[data-square="0"]');
    assert.match((await page.textContent("#piece-name")) ?? "", /lance/);
    assert.equal(await overflows(page), false);
  });
}

test("a click on the graph or the list jumps to that move", async (t) => {
  const page = await open(t, CHU.reviewed);
  const { width } = (await page.locator(".graph").boundingBox()) ?? assert.fail();
  await page.click(".graph", { position: { x: (4 * width) / CHU.moves.length, y: 10 } });
  assert.equal(await currentPly(page), 4);
  await page.click(".move:nth-child(9)");
  assert.equal(await currentPly(page), 9);
});

test("both legs of a lion's move have an arrow", async (t) => {
  const page = await open(t, CHU.reviewed);
  for (const [ply, legs] of [[1, 1], [5, 2], [14, 2]]) {
    await page.click(`.move:nth-child(${ply})`);
    assert.equal(await page.locator(".arrow:not(.better) polygon").count(), legs);
  }
});

test("the pieces are in kanji or letters, and the board turns round", async (t) => {
  const page = await open(t, SHOGI.reviewed);
  const king = page.locator('[data-piece="K"] text');
  const height = async () => (await king.boundingBox())?.y ?? assert.fail();
  assert.equal(await king.textContent(), "玉");
  await press(page, "l");
  assert.equal(await king.textContent(), "K");
  const near = await height();
  await page.click("#flip");
  assert.ok((await height()) < near - 300);
});

test("a page of several games shows each, in Japanese if asked", async (t) => {
  const page = await open(t, review("position startpos moves 7g7f\nposition startpos moves 7j7h\nposition startpos", "--japanese"));
  assert.deepEqual(await page.locator(".move .text").allTextContents(), ["▲７六歩"]);
  await page.selectOption("#chooser", { index: 1 });
  await press(page, "End");
  await assertPosition(page, "chu", ["7j7h"]);
  await page.selectOption("#chooser", { index: 2 });
  await press(page, "End");
  await assertPosition(page, "shogi", []);
});

test("names and comments stay text", async (t) => {
  const name = `</script></title><img src=x onerror="document.title='run'">&amp;${"W".repeat(300)}`;
  const comment = "<!--<script>document.title = 'run'</script>\n<b>bold</b> \\u003c ${1 + 1} $& \u2028 %22 #";
  const lines = comment.split("\n").map((line) => `*${line}\n`).join("");
  const record = `棋戦：${name}\n手合割：平手\n先手：${name}\n後手：'"<後手>\n手数----指手--\n${lines}1 ７六歩(77)\n${lines}2 投了\n`;
  const page = await open(t, review(record), PHONE);
  assert.equal(await page.textContent("#title"), `${name} – '"<後手>`);
  assert.ok((await page.title()).startsWith(name));
  assert.equal(await page.textContent(".comment"), comment);
  await page.tap("#forward");
  assert.equal(await page.textContent(".comment"), comment);
  assert.equal(await page.locator("img, body script, .comment *").count(), 0);
  assert.equal(await overflows(page), false);
});
