//! The replies of USI and UCI.

use crate::base::score::plies_to_mate;
use crate::engine::{Board, Decision, Progress, Variation};
use crate::game::Notation;
use crate::mate::Verdict;
use crate::protocol::{Dialect, ENGINE_NAME, options};
use crate::search::Bound;

pub fn greeting(dialect: Dialect) -> String {
    let options: Vec<_> = options::declarations(dialect).collect();
    let done = if dialect == Dialect::Usi { "usiok" } else { "uciok" };
    format!("id name {ENGINE_NAME}\nid author the Shishi project\n{}\n{done}", options.join("\n"))
}

/// `rank` counts from 1, and is given when several lines were asked for.
pub fn info(
    progress: &Progress,
    line: &Variation,
    rank: Option<usize>,
    dialect: Dialect,
) -> String {
    let Variation { depth, selective_depth, .. } = line;
    let Progress { nodes, elapsed, hash_full, .. } = progress;
    let rank = rank.map(|rank| format!(" multipv {rank}")).unwrap_or_default();
    let score = match plies_to_mate(line.score) {
        None => format!("cp {}", line.score),
        Some(plies) if dialect == Dialect::Usi => format!("mate {plies}"),
        Some(plies) => format!("mate {}", (plies + plies.signum()) / 2),
    };
    let bound = match line.bound {
        Bound::Exact => "",
        Bound::Lower => " lowerbound",
        Bound::Upper => " upperbound",
    };
    let speed = u128::from(*nodes) * 1_000_000 / elapsed.as_micros().max(1);
    format!(
        "info depth {depth} seldepth {selective_depth}{rank} score {score}{bound} nodes {nodes} \
         nps {speed} hashfull {hash_full} time {} pv {}",
        elapsed.as_millis(),
        line.moves.join(" "),
    )
}

pub fn best_move(decision: &Decision, dialect: Dialect) -> String {
    match decision {
        Decision::Move { best, expected_reply: None } => format!("bestmove {best}"),
        Decision::Move { best, expected_reply: Some(reply) } => {
            format!("bestmove {best} ponder {reply}")
        }
        _ if dialect == Dialect::Uci => "bestmove 0000".to_owned(),
        Decision::Declare => "bestmove win".to_owned(),
        Decision::Resign => "bestmove resign".to_owned(),
    }
}

pub fn checkmate(verdict: &Verdict<String>) -> String {
    match verdict {
        Verdict::Mate(line) => format!("checkmate {}", line.join(" ")),
        Verdict::NoMate => "checkmate nomate".to_owned(),
        Verdict::Timeout => "checkmate timeout".to_owned(),
    }
}

pub fn count(by_move: &[(String, u64)], total: u64) -> String {
    let lines: String = by_move.iter().map(|(mv, lines)| format!("{mv}: {lines}\n")).collect();
    format!("{lines}Nodes searched: {total}")
}

pub fn display(board: &Board) -> String {
    let result = board.outcome().map_or("none".to_owned(), |outcome| outcome.to_string());
    format!("{}sfen {}\nresult {result}", board.diagram(), board.position_text(Notation::Usi))
}
