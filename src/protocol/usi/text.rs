//! The replies of USI and UCI.

use crate::engine::Decision;
use crate::game::Move;
use crate::mate::Verdict;
use crate::protocol::dialect::{Dialect, ENGINE_NAME};
use crate::protocol::options;
use crate::search::{Bound, PvLine, Report};
use crate::variant::Board;

pub fn greeting(dialect: Dialect) -> String {
    let options: Vec<_> = options::declarations(dialect).collect();
    let done = if dialect == Dialect::Usi { "usiok" } else { "uciok" };
    format!("id name {ENGINE_NAME}\nid author the Shishi project\n{}\n{done}", options.join("\n"))
}

/// `rank` counts from 1, and is given when several lines were asked for.
pub fn info(
    board: &Board,
    progress: &Report,
    line: &PvLine,
    rank: Option<usize>,
    dialect: Dialect,
) -> String {
    let PvLine { depth, selective_depth, .. } = line;
    let rank = rank.map(|rank| format!(" multipv {rank}")).unwrap_or_default();
    let score = match line.mate_in() {
        None => format!("cp {}", line.score),
        Some(plies) if dialect == Dialect::Usi => format!("mate {plies}"),
        Some(plies) => format!("mate {}", (plies + plies.signum()) / 2),
    };
    let bound = match line.bound {
        Bound::Exact => "",
        Bound::Lower => " lowerbound",
        Bound::Upper => " upperbound",
    };
    format!(
        "info depth {depth} seldepth {selective_depth}{rank} score {score}{bound} {} pv {}",
        effort(progress),
        board.line_text(&line.moves, dialect.notation()).join(" "),
    )
}

pub fn effort(Report { nodes, elapsed, hash_full, .. }: &Report) -> String {
    let speed = u128::from(*nodes) * 1_000_000 / elapsed.as_micros().max(1);
    format!("nodes {nodes} nps {speed} hashfull {hash_full} time {}", elapsed.as_millis())
}

pub fn best_move(board: &Board, decision: &Decision, dialect: Dialect) -> String {
    match *decision {
        Decision::Move { best, ponder } => {
            let line: Vec<_> = std::iter::once(best).chain(ponder).collect();
            format!("bestmove {}", board.line_text(&line, dialect.notation()).join(" ponder "))
        }
        _ if dialect == Dialect::Uci => "bestmove 0000".to_owned(),
        Decision::Declare => "bestmove win".to_owned(),
        Decision::Resign => "bestmove resign".to_owned(),
    }
}

pub fn checkmate(verdict: &Verdict) -> String {
    match verdict {
        // USI has no answer for this, and a client would wait on for a line's moves.
        Verdict::Mate(line) if line.is_empty() => {
            "info string the side to move is already mated\ncheckmate nomate".to_owned()
        }
        Verdict::Mate(line) => {
            line.iter().fold("checkmate".to_owned(), |text, mv| format!("{text} {mv}"))
        }
        Verdict::NoMate => "checkmate nomate".to_owned(),
        Verdict::Timeout => "checkmate timeout".to_owned(),
    }
}

pub fn perft(board: &Board, by_move: &[(Move, u64)], total: u64, dialect: Dialect) -> String {
    let line = |&(mv, lines)| format!("{}: {lines}\n", board.move_text(mv, dialect.notation()));
    let lines: String = by_move.iter().map(line).collect();
    format!("{lines}Nodes searched: {total}")
}

pub fn display(board: &Board) -> String {
    let result = board.outcome().map_or("none".to_owned(), |outcome| outcome.to_string());
    format!("{board}sfen {}\nresult {result}", board.sfen())
}
