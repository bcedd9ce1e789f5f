//! Drives the real binary. Declare it as `pub mod common`, since no test file uses all of it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// Only a hang takes this long, however loaded the machine is.
const PATIENCE: Duration = Duration::from_secs(120);

pub const CHU: &str = "setoption name USI_Variant value chushogi";

pub fn shishi() -> Command {
    Command::new(env!("CARGO_BIN_EXE_shishi"))
}

/// A running engine, which is killed when dropped.
pub struct Engine {
    child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
}

impl Engine {
    /// Starts the engine and sends it `opening`.
    pub fn start(opening: impl AsRef<[u8]>) -> Self {
        let pipe = Stdio::piped;
        let mut child = shishi().stdin(pipe()).stdout(pipe()).stderr(pipe()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        let mut engine = Self { input: child.stdin.take(), child, lines };
        engine.send(opening);
        engine
    }

    /// Sends one or more lines in one write.
    pub fn send(&mut self, text: impl AsRef<[u8]>) {
        self.input.as_mut().unwrap().write_all(&[text.as_ref(), b"\n"].concat()).unwrap();
    }

    /// The lines up to and including the next one that starts with `prefix`.
    pub fn read_through(&mut self, prefix: &str) -> Vec<String> {
        let mut lines = Vec::new();
        while lines.last().is_none_or(|line: &String| !line.starts_with(prefix)) {
            let line = self.next_line();
            lines.push(line.unwrap_or_else(|| panic!("exit before '{prefix}', after {lines:#?}")));
        }
        lines
    }

    /// Sends `text`, and returns what follows `prefix` in the next line that starts with it.
    pub fn ask(&mut self, text: &str, prefix: &str) -> String {
        self.send(text);
        self.read_through(prefix).pop().unwrap()[prefix.len()..].trim().to_owned()
    }

    /// Ends the input and returns the remaining lines. The exit must be clean and quiet.
    pub fn finish(mut self) -> Vec<String> {
        self.input = None;
        let lines: Vec<_> = std::iter::from_fn(|| self.next_line()).collect();
        let mut errors = String::new();
        self.child.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
        assert_eq!((self.child.wait().unwrap().code(), errors.as_str()), (Some(0), ""));
        lines
    }

    fn next_line(&mut self) -> Option<String> {
        let line = self.lines.recv_timeout(PATIENCE);
        assert_ne!(line, Err(RecvTimeoutError::Timeout), "the engine hangs");
        line.ok().inspect(|line| assert!(line.is_ascii(), "{line}"))
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// All that the engine answers to a script.
pub fn run(script: impl AsRef<[u8]>) -> Vec<String> {
    Engine::start(script).finish()
}

/// What follows `prefix` in each line that starts with it.
pub fn after<'a>(lines: &'a [String], prefix: &str) -> Vec<&'a str> {
    lines.iter().filter_map(|line| line.strip_prefix(prefix)).map(str::trim).collect()
}

/// The move, or the verdict, of each `bestmove` line.
pub fn best_moves(lines: &[String]) -> Vec<&str> {
    after(lines, "bestmove").into_iter().filter_map(|rest| rest.split(' ').next()).collect()
}

pub fn errors(lines: &[String]) -> Vec<&str> {
    after(lines, "info string error:")
}

/// The moves of each `info` line that has some.
pub fn variations(lines: &[String]) -> Vec<&str> {
    lines.iter().filter_map(|line| Some(line.split_once(" pv ")?.1)).collect()
}

/// Whether the engine takes `moves` at the end of `setup`, a script that ends in a list of moves.
pub fn accepts(setup: &str, moves: &str) -> bool {
    errors(&run(format!("{setup} {moves}"))).is_empty()
}
