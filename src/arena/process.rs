//! An engine's process, with its input and output as lines. Every wait has a time limit.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{self, Path};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::child_guard::ChildGuard;
use super::error::{Forfeit, ForfeitReason};
use super::spec::EngineSpec;
use crate::base::text::decode;

/// Says whether the match is being abandoned. Every wait then fails at once.
pub type ShouldStop<'a> = &'a (dyn Fn() -> bool + Sync);

const STOP_POLL: Duration = Duration::from_millis(50);
/// How long an engine has to exit by itself.
const EXIT_GRACE: Duration = Duration::from_secs(1);
/// A late engine that ignores an interruption for this long has hung.
const HANG_GRACE: Duration = Duration::from_secs(5);
/// These two bound the memory that a flood of output can take.
const MAX_LINE_BYTES: u64 = 1 << 16;
const MAX_QUEUED_LINES: usize = 4096;
/// How much of standard error a crash report quotes.
const STDERR_TAIL_BYTES: usize = 300;

pub struct Process<'a> {
    child: Child,
    input: Sender<String>,
    /// Each line with the time it arrived, so that a busy runner's delay is not charged to the
    /// engine.
    output: Receiver<(String, Instant)>,
    stderr_tail: Receiver<String>,
    timeout: Duration,
    should_stop: ShouldStop<'a>,
    _guard: ChildGuard,
}

impl<'a> Process<'a> {
    pub fn spawn(spec: &EngineSpec, should_stop: ShouldStop<'a>) -> io::Result<Self> {
        let dir = spec.dir.as_deref().unwrap_or(Path::new("."));
        if !dir.is_dir() {
            return Err(io::Error::other(format!("there is no folder '{}'", dir.display())));
        }
        let local = path::absolute(dir.join(&spec.program))?;
        let is_local =
            spec.program.components().count() > 1 || spec.dir.is_some() && local.is_file();
        let mut command = Command::new(if is_local { &local } else { &spec.program });
        command.args(&spec.args).current_dir(dir);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, guard) = ChildGuard::spawn(&mut command)?;
        let id = child.id();
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            unreachable!("all three are piped")
        };

        let (input, commands) = mpsc::channel::<String>();
        thread::Builder::new()
            .spawn(move || commands.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        let (sender, output) = mpsc::sync_channel(MAX_QUEUED_LINES);
        thread::Builder::new().spawn(move || {
            lines(stdout).try_for_each(|line| {
                let arrived = Instant::now();
                log::debug!("{id} < {line}");
                sender.send((line, arrived))
            })
        })?;
        let (sender, stderr_tail) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            sender.send(lines(stderr).fold(String::new(), |mut text, line| {
                log::debug!("{id} ! {line}");
                text = format!("{text} {line}");
                text.split_off(
                    text.ceil_char_boundary(text.len().saturating_sub(STDERR_TAIL_BYTES)),
                )
            }))
        })?;
        let timeout = spec.timeout;
        Ok(Self { child, input, output, stderr_tail, timeout, should_stop, _guard: guard })
    }

    /// Sends one line or several. If the engine is gone, the next wait says so.
    pub fn send(&self, text: &str) {
        log::debug!("{} > {text}", self.child.id());
        let _ = self.input.send(format!("{text}\n"));
    }

    /// Sends a command and reads lines until `parse` finds the answer in one.
    pub fn ask<T>(
        &mut self,
        command: &str,
        parse: impl FnMut(&str) -> Result<Option<T>, Forfeit>,
    ) -> Result<T, Forfeit> {
        self.send(command);
        self.wait_for(self.timeout, parse)?.ok_or_else(|| {
            ForfeitReason::Hang
                .because(format!("no answer to '{command}' within {:?}", self.timeout))
        })
    }

    /// Reads lines until `parse` finds an answer in one, or for `wait` at most.
    pub fn wait_for<T>(
        &mut self,
        wait: Duration,
        mut parse: impl FnMut(&str) -> Result<Option<T>, Forfeit>,
    ) -> Result<Option<T>, Forfeit> {
        Ok(self.listen(Instant::now() + wait, &mut parse)?.map(|(answer, _)| answer))
    }

    /// Like [`ask`](Self::ask), against the clock. A late engine is sent `interrupt`, to tell a
    /// loss on time from a hang. One with no clock cannot lose on time. Returns the time taken too.
    pub fn ask_within<T>(
        &mut self,
        allowance: Option<Duration>,
        command: &str,
        interrupt: &str,
        mut parse: impl FnMut(&str) -> Result<Option<T>, Forfeit>,
    ) -> Result<(T, Duration), Forfeit> {
        let has_clock = allowance.is_some();
        let (start, allowance) = (Instant::now(), allowance.unwrap_or(self.timeout));
        self.send(command);
        let mut answer = self.listen(start + allowance, &mut parse)?;
        if answer.is_none() {
            self.send(interrupt);
            answer = self.listen(Instant::now() + HANG_GRACE.min(self.timeout), &mut parse)?;
        }
        let late = format!("no move within {} ms", allowance.as_millis());
        match answer {
            Some((answer, at)) if at - start <= allowance || !has_clock => Ok((answer, at - start)),
            Some(_) => Err(ForfeitReason::TimeLoss.because(late)),
            None => Err(ForfeitReason::Hang.because(format!("{late}, nor after '{interrupt}'"))),
        }
    }

    /// The answer and when it came, or `None` at the deadline.
    fn listen<T>(
        &mut self,
        deadline: Instant,
        parse: &mut impl FnMut(&str) -> Result<Option<T>, Forfeit>,
    ) -> Result<Option<(T, Instant)>, Forfeit> {
        while !(self.should_stop)() {
            let wait = deadline.saturating_duration_since(Instant::now());
            match self.output.recv_timeout(wait.min(STOP_POLL)) {
                Ok((line, at)) => match parse(&line)? {
                    Some(answer) => return Ok(Some((answer, at))),
                    None if at > deadline => return Ok(None),
                    None => {}
                },
                Err(RecvTimeoutError::Timeout) if wait.is_zero() => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(self.crash()),
            }
        }
        Err(ForfeitReason::Hang.because("interrupted"))
    }

    fn crash(&mut self) -> Forfeit {
        let status = self.await_exit().unwrap_or_else(|| "it closed its output".to_owned());
        let words = self.stderr_tail.recv_timeout(EXIT_GRACE).unwrap_or_default();
        ForfeitReason::Crash.because(format!("the program ended ({status}){words}").trim_end())
    }

    fn await_exit(&mut self) -> Option<String> {
        let deadline = Instant::now() + EXIT_GRACE;
        while Instant::now() < deadline {
            if let Some(status) = self.child.try_wait().ok()? {
                return Some(status.to_string());
            }
            thread::sleep(Duration::from_millis(2));
        }
        None
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        self.send("quit");
        self.await_exit();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The lines that are not blank, trimmed, and with spaces for control characters.
fn lines(source: impl Read) -> impl Iterator<Item = String> {
    let mut source = BufReader::new(source);
    let next_line = move || {
        let mut bytes = Vec::new();
        let length = source.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).ok()?;
        let text = decode(&bytes).replace(char::is_control, " ");
        (length > 0).then(|| text.trim().to_owned())
    };
    std::iter::from_fn(next_line).filter(|line| !line.is_empty())
}
