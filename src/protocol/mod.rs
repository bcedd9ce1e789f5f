//! The engine on standard input and output.

/// Serves a client until it quits or its input ends.
pub fn serve() {}
