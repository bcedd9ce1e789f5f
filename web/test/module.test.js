// Uses shishi.js as another site would.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { DESKTOP, shishi } from "./harness.js";
import { visit } from "./site.js";

/**
 * Sends each group of lines, and waits for a line that starts with its last item.
 * @param {Page} page
 * @param {string[][]} steps
 * @returns {Promise<string[][]>} The lines of each step.
 */
function converse(page, steps) {
  return page.evaluate(async ({ steps, url }) => {
    /** @type {import("../src/shishi.js").Engine} */
    const engine = await (await import(url)).default();
    const replies = [];
    for (const step of steps) {
      /** @type {string[]} */
      const lines = [];
      await new Promise((resolve) => {
        /** @param {string} line */
        const listener = (line) => {
          lines.push(line);
          if (line.startsWith(step[step.length - 1])) resolve(engine.removeMessageListener(listener));
        };
        engine.addMessageListener(listener);
        for (const line of step.slice(0, -1)) engine.postMessage(line);
      });
      replies.push(lines);
    }
    engine.terminate();
    return replies;
  }, { steps, url: "/shishi.js" });
}

/** @param {string} line */
const untimed = (line) => line.replace(/ (nps|time) \d+/g, "");

test("the download is under 8 MB, and its progress is told", async (t) => {
  assert.ok(gzipSync(readFileSync(new URL("../dist/engine/shishi.wasm", import.meta.url)), { level: 1 }).length < 8e6);
  const page = await visit(t, DESKTOP, "/blank.html");
  const shares = await page.evaluate(async (url) => {
    /** @type {number[]} */
    const shares = [];
    await (await import(url)).default({ onProgress: shares.push.bind(shares) });
    return crossOriginIsolated ? [] : shares;
  }, "/shishi.js");
  assert.ok(shares[0] < 1 && shares.at(-1) === 1, String(shares));
});

for (const [game, variant, key] of [["shogi", "shogi", "shogi"], ["chu", "chushogi", "chu-classic"]]) {
  test(`${game}: perft, a search and bench count as the program does`, async (t) => {
    const page = await visit(t, DESKTOP, "/blank.html");
    const script = [`setoption name USI_Variant value ${variant}`, "position startpos", "go perft 4", "go depth 7"];
    const [lines] = await converse(page, [[...script, "bestmove"]]);
    assert.deepEqual(lines.map(untimed), shishi([], `${script.join("\n")}\n`).trimEnd().split("\n").map(untimed));

    const { nodes } = await page.evaluate(
      async ({ url, variant }) => (await import(url)).askWorker("bench", { variant, depth: 8 }),
      { url: "/play/requests.js", variant: key },
    );
    assert.match(shishi(["bench", "--game", game, "--depth", "8"]), new RegExp(`^${nodes} nodes`, "m"));
  });
}

test("a site whose policy would keep a search from being stopped is told so", async (t) => {
  const page = await visit(t, DESKTOP, "/blank.html");
  page.removeAllListeners("console").removeAllListeners("pageerror");
  await page.context().route("**/worker.js", async (route) => {
    const headers = { "content-type": "text/javascript", "content-security-policy": "connect-src 'self'" };
    await route.fulfill({ response: await route.fetch(), headers });
  });
  await assert.rejects(page.evaluate(async (url) => void (await (await import(url)).default()), "/shishi.js"), /must allow blob:/);
});

test("a search hears isready, stop and ponderhit, and keeps what it had found", async (t) => {
  const page = await visit(t, DESKTOP, "/blank.html");
  const [, before, ready, after, stopped, , hit] = await converse(page, [
    ["usi", "usiok"],
    ["position startpos", "go infinite", "info depth 11"],
    ["isready", "readyok"],
    ["info depth 13"],
    ["stop", "bestmove"],
    ["go ponder btime 0 wtime 0 byoyomi 200", "info depth 9"],
    ["ponderhit", "bestmove"],
  ]);
  const searched = [before, ready, after, stopped].flat();
  const infos = searched.filter((line) => line.startsWith("info depth"));
  const depths = infos.map((line) => Number(line.split(" ")[2]));
  assert.deepEqual(depths, depths.toSorted((a, b) => a - b));
  assert.deepEqual(searched.filter((line) => line.startsWith("bestmove")).map((line) => line.split(" ")[1]), [infos.at(-1)?.match(/ pv (\S+)/)?.[1]]);
  assert.match(hit.at(-1) ?? "", /^bestmove \d/);
});

test("the solver and perft can be stopped, and what a browser lacks is refused", async (t) => {
  const page = await visit(t, DESKTOP, "/blank.html");
  const [, solved, counted, threads, file] = await converse(page, [
    ["position sfen 9/9/9/9/4k4/9/9/9/9 b 2R2B4g4s4n4l18p 1", "go mate infinite", "info nodes"],
    ["stop", "checkmate"],
    ["position startpos", "go perft 12", "stop", "info string"],
    ["setoption name Threads value 4", "info string"],
    ["setoption name EvalFile value x.nnue", "info string"],
  ]);
  assert.match(solved.at(-1) ?? "", /^checkmate /);
  assert.deepEqual(counted, ["info string error: perft was stopped"]);
  assert.deepEqual(threads, ["info string error: Threads takes a number from 1 to 1, not '4'"]);
  assert.match(file[0], /error: .*x\.nnue/);
});
