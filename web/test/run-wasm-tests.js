// Runs a Rust test binary for wasm32-unknown-unknown. It cannot print, but a failure traps.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const main = /** @type {(count: number, words: number) => number} */ (instance.exports.main);
assert.equal(main(0, 0), 0);
console.log("the tests passed in WebAssembly");
