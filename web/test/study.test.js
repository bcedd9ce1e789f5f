// Opens, analyses, reviews, sets up and saves games on the page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertPosition, shishi } from "./harness.js";
import { click, moves, newGame, paste, replacingBoard, shows, visit } from "./site.js";

/** In each, the last move but one gives away a major piece. `other` is another first move. */
const GAMES = /** @type {const} */ ([
  { game: "shogi", variant: "shogi", line: "7g7f 3c3d 8h3c+ 2b3c", other: "2g 2f" },
  { game: "chu", variant: "chu-classic", line: "7j7h 8d8e 7h7f 1d1e 7f7d 7c7d", other: "1i 1h" },
]);

/** @param {string} line */
const kifOf = (line) => shishi(["convert", "-", "--to", "kif"], `position startpos moves ${line}`);

for (const { game, variant, line, other } of GAMES) {
  const played = line.split(" ");

  test(`${game}: a record is stepped through, analysed with other moves, and reviewed`, async (t) => {
    const page = await visit(t);
    const buffer = Buffer.from(`\ufeff${kifOf(line).replaceAll("\n", "\r\n")}`, "utf16le");
    await replacingBoard(page, () => page.setInputFiles("#file", { name: "game.kif", mimeType: "text/plain", buffer }));
    await page.keyboard.press("ArrowRight");
    await page.click("#forward");
    await assertPosition(page, game, played.slice(0, 2));

    await page.click("#first");
    await page.click("#analysis");
    await click(page, other);
    await assertPosition(page, game, [other.replace(" ", "")]);
    await page.locator("#lines .line").nth(2).waitFor();
    await page.locator("#lines button").first().dispatchEvent("pointerdown");
    assert.equal(await page.locator("#tried button").nth(1).getAttribute("aria-pressed"), "true");
    await page.click("#analysis");
    await page.click("#tried .leave");
    await assertPosition(page, game, []);
    await moves(page, played.length);

    await page.click("#review");
    await page.locator(".move.blunder").last().click();
    await shows(page, "#verdict", "Blunder");
    await page.locator("#verdict .line.better button").first().click();
    await shows(page, "#verdict", "Back to game");
  });

  test(`${game}: the game is saved as KIF, and is still there after a reload`, async (t) => {
    const page = await visit(t);
    await newGame(page, { variant, side: "0" });
    await click(page, other);
    const before = await moves(page, 2);
    await page.reload();
    assert.deepEqual(await moves(page, 2), before);
    await shows(page, "#status", "Your move");
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
    const usi = shishi(["convert", "-", "--to", "usi"], readFileSync(await download.path(), "utf8"));
    await assertPosition(page, game, usi.trim().split(" ").slice(-2));
  });
}

test("version 1 of the stored game opens", async (t) => {
  const page = await visit(t);
  const kif = "手合割：平手\n先手：You\n後手：Shishi, level 3\n手数----指手---------消費時間--\n1 ７六歩(77)\n";
  const saved = {
    "shishi-game": { version: 1, kif, seating: { opponent: { side: 1, level: 3, seconds: 1 }, isOpened: false } },
    "shishi-look": { version: 1, face: "letters", near: 0 },
  };
  await page.evaluate((saved) => Object.entries(saved).forEach(([key, value]) => localStorage.setItem(key, JSON.stringify(value))), saved);
  await page.reload();
  assert.equal((await moves(page, 2))[0], "P-7f");
  assert.equal(await page.locator("#board .letters").count(), 40);
});

test("a record is dropped or pasted, a name stays text, and the game before can come back", async (t) => {
  const page = await visit(t);
  await click(page, "7j 7h");
  const before = await moves(page, 2);
  const name = "<img src=x onerror=alert(1)>";
  await page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "game.kif"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, `先手：${name}\n${kifOf("7g7f")}`);
  await shows(page, "#title", name);
  await page.click("#undo");
  assert.deepEqual(await moves(page, 2), before);

  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "position startpos moves 7g7f\nposition startpos moves 2g2f 8c8d 2f2e");
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await moves(page, 1);
  await page.fill("#game-number", "2");
  await page.keyboard.press("Enter");
  await moves(page, 3);
  await page.click("#undo");
  assert.deepEqual(await moves(page, 2), before);
  await page.click("#undo");
  await moves(page, 3);
});

test("a second tab follows the first, and does not save over it", async (t) => {
  const page = await visit(t);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await other.locator("#board svg").waitFor();
  await click(other, "7j 7h");
  const played = await moves(other, 2);
  await other.close();
  assert.deepEqual(await moves(page, 2), played);
  await page.keyboard.press("f");
  await page.reload();
  assert.deepEqual(await moves(page, 2), played);
});

test("a lion that has just been taken may not be avenged", async (t) => {
  const page = await visit(t);
  await paste(page, "k11/12/12/5n6/12/12/5R6/12/12/1g10/12/G10K b 11j 1");
  await click(page, "7g");
  assert.deepEqual(await Promise.all([page.locator(".target.taken").count(), page.locator(".cell.chosen").count()]), [0, 1]);
});

test("a bad file gets the command line's error, and the game stays", async (t) => {
  const page = await visit(t);
  await click(page, "7j 7h");
  const before = await moves(page, 2);
  const text = "position startpos moves 7g7f 7g7f 2g2f";
  await page.setInputFiles("#file", { name: "bad.usi", mimeType: "text/plain", buffer: Buffer.from(text) });
  const error = await page.locator("#notice.error span").textContent();
  assert.throws(() => shishi(["convert", "-", "--to", "kif"], text), (failure) => String(failure).includes(error?.replace("bad.usi: ", "error: ") ?? "none"));
  assert.deepEqual(await moves(page, 2), before);
});

test("a position is set up and solved, and an impossible one is refused", async (t) => {
  const page = await visit(t);
  /** @type {(id: string, squares: string) => Promise<void>} */
  const put = async (id, squares) => {
    await page.click(`[data-brush="${id}"]`);
    await click(page, squares);
  };
  await page.click("#edit");
  await page.click("#editor-clear");
  await put("k", "12a");
  await put("R", "11d 11l");
  await page.click("#editor-done");
  await page.click("#solve");
  await shows(page, "#message", "Mate in 1.");

  await newGame(page, { variant: "shogi" });
  await page.click("#edit");
  await page.click("#editor-clear");
  await put("k", "5b");
  await put("P", "5d 5e");
  await page.click("#editor-done");
  await shows(page, "#notice.error", "two pawns on file 5");
  await click(page, "5e");
  await page.click('[data-brush="G"]');
  for (let golds = 0; golds < 2; golds++) await page.click('[data-stand="0"]');
  await page.check("#rest");
  await page.click("#editor-done");
  assert.equal(await page.locator(".held").count(), 8);
  await page.click("#solve");
  await shows(page, "#message", "Mate in 3.");
  assert.equal(await page.locator("#tried button[aria-pressed]").count(), 3);
});
