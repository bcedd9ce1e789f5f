//! The tests of the rules and of every vector kernel, without the rest of the library, whose tests
//! take too long to build for each target.

#![cfg(test)]
#![allow(dead_code, unused_imports, unused_macros, unexpected_cfgs)]

#[path = "../../src/base/mod.rs"]
mod base;
#[path = "../../src/chu/mod.rs"]
mod chu;
#[path = "../../src/game/mod.rs"]
mod game;
#[path = "../../src/nnue/kernels.rs"]
mod kernels;
#[path = "../../src/search/scan.rs"]
mod scan;
#[path = "../../src/shogi/mod.rs"]
mod shogi;
