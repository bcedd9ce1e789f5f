//! The WebAssembly module: the engine's USI, and the rules and records that the page asks about.
//!
//! `web/src/engine/wasm.js` calls these functions. Each takes its arguments from the host, and
//! answers by printing.
#![allow(unsafe_code, reason = "exporting a name is unsafe, since another could clash with it")]

mod guide;
mod position;
mod requests;

use serde_json::json;

use crate::base::host;
use crate::protocol::hosted;

/// The module has no source of randomness of its own.
#[unsafe(no_mangle)]
extern "C" fn shishi_start(seed: u32) {
    fastrand::seed(seed.into());
    std::panic::set_hook(Box::new(|panic| {
        let _ = host::print_line(&format!("info string error: {panic}").replace('\n', " "));
    }));
}

/// Takes lines of USI.
#[unsafe(no_mangle)]
extern "C" fn shishi_hear() {
    host::note_input_heard();
    hosted::hear(&host::next_argument());
}

#[unsafe(no_mangle)]
extern "C" fn shishi_work() {
    hosted::work();
}

/// Takes a request in JSON, and the bytes of any file that it is about. The last line printed has
/// the `answer` or the `error`, and those before it tell the `progress`.
#[unsafe(no_mangle)]
extern "C" fn shishi_ask() {
    let (request, file) = (host::next_argument(), host::next_argument());
    let print = |line: serde_json::Value| _ = host::print_line(&line.to_string());
    print(match requests::answer(&request, &file, &|share| print(json!({ "progress": share }))) {
        Ok(answer) => json!({ "answer": answer }),
        Err(error) => json!({ "error": error.to_string() }),
    });
}
