//! The answers and the summary, as text.

use std::io::{self, Write};
use std::time::Duration;

use crate::mate::{Alternatives, Solution, Verdict};

/// The answer on one line, and then an indented line for each note.
pub fn describe(solution: &Solution) -> String {
    let line = match &solution.verdict {
        Verdict::NoMate => return "nomate".to_owned(),
        Verdict::Timeout => return "timeout".to_owned(),
        Verdict::Mate(line) => line,
    };
    let shortest = if solution.is_shortest { " shortest" } else { "" };
    let moves: String = line.iter().map(|mv| format!(" {mv}")).collect();
    let mut lines = vec![format!("mate {}{shortest} moves{moves}", line.len())];
    lines.extend(solution.notes());
    lines.extend(alternatives(&solution.alternatives));
    lines.join("\n  ")
}

fn alternatives(turns: &[Alternatives]) -> Vec<String> {
    let (mut notes, mut unsettled) = (Vec::new(), Vec::new());
    for Alternatives { ply, lines, is_complete } in turns {
        for line in lines {
            let moves: String = line.iter().map(|mv| format!(" {mv}")).collect();
            notes.push(format!("alternative at ply {}, in {}:{moves}", ply + 1, ply + line.len()));
        }
        if !is_complete {
            unsettled.push((ply + 1).to_string());
        }
    }
    if !unsettled.is_empty() {
        notes
            .push(format!("no time to rule out more alternatives at ply {}", unsettled.join(", ")));
    } else if notes.is_empty() && !turns.is_empty() {
        notes.push("no alternatives".to_owned());
    }
    notes
}

#[derive(Default)]
pub struct SolveSummary {
    mates: usize,
    shortest: usize,
    no_mates: usize,
    timeouts: usize,
    pub refused: usize,
    nodes: u64,
}

impl SolveSummary {
    pub fn add(&mut self, solution: &Solution) {
        *match solution.verdict {
            Verdict::Mate(_) => &mut self.mates,
            Verdict::NoMate => &mut self.no_mates,
            Verdict::Timeout => &mut self.timeouts,
        } += 1;
        self.shortest += usize::from(solution.is_shortest);
        self.nodes += solution.nodes;
    }

    pub fn print(&self, elapsed: Duration) -> io::Result<()> {
        let Self { mates, shortest, no_mates, timeouts, refused, nodes } = self;
        writeln!(
            io::stdout(),
            "total: {mates} mate ({shortest} shortest), {no_mates} nomate, {timeouts} timeout, \
             {refused} refused; {nodes} nodes, {:.2} seconds",
            elapsed.as_secs_f64()
        )
    }
}
