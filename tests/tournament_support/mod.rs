//! Runs `shishi match` in a folder of its own.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const SHISHI: &str = env!("CARGO_BIN_EXE_shishi");

pub struct Arena(TempDir);

impl Arena {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// `$SHISHI` in the arguments stands for the program.
    pub fn command(&self, args: &str) -> Command {
        let args =
            shlex::split(args).unwrap().into_iter().map(|arg| arg.replace("$SHISHI", SHISHI));
        let mut command = Command::new(SHISHI);
        command.arg("match").args(args).current_dir(&self.0);
        command
    }

    /// Plays a match to its end, and returns what it printed.
    #[track_caller]
    pub fn play(&self, args: &str) -> String {
        let output = self.command(args).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success(), "{args}: {text}");
        text
    }

    #[track_caller]
    pub fn refuses(&self, args: &str, cause: &str) {
        let output = self.command(args).output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        // 2 is for a misused flag.
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && error.contains(cause),
            "{args}: {error}"
        );
    }

    /// One field of each game in the file `log`, in the order of their numbers.
    pub fn column(&self, field: &str) -> Vec<Value> {
        let log = self.read("log");
        let mut games: Vec<Value> = log.lines().map(|line| line.parse().unwrap()).collect();
        games.sort_by_key(|game| game["number"].as_u64());
        games.iter().map(|game| game[field].clone()).collect()
    }
}
