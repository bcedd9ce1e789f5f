//! What a match prints.

use std::cmp::Reverse;

use super::cross_table::cross_table;
use crate::arena::{Entrant, Finish, HeadToHead, Hypothesis, MatchGame, Sprt, Standings};

pub fn game_line(game: &MatchGame) -> String {
    let MatchGame { number, sente, gote, reason, .. } = game;
    let result = game.winner.map_or("draw".to_owned(), |winner| format!("{winner} wins"));
    let detail = game.forfeit.as_ref().map(|text| format!(": {text}")).unwrap_or_default();
    let plies = game.moves.len();
    format!("Game {number} ({sente} vs {gote}): {result} after {plies} plies, {reason}{detail}")
}

/// In a tournament, the score is that of the pairing that played last.
pub fn progress(standings: &Standings, pairing: &HeadToHead, sprt: Option<Sprt>) -> String {
    let mut parts = Vec::new();
    if standings.pairings.len() == 1 {
        parts.push(score(pairing));
        parts.extend(pairing.pairs.elo().map(|elo| format!("Elo {elo}")));
        parts.extend(sprt.map(|sprt| format!("LLR {:.2}", sprt.llr(pairing.pairs))));
    } else {
        parts.push(named_score(standings, pairing));
    }
    let forfeits: usize = standings.entrants.iter().map(|entrant| entrant.forfeits).sum();
    if forfeits > 0 {
        parts.push(format!("{forfeits} forfeited"));
    }
    parts.join(", ")
}

pub fn summary(standings: &Standings, sprt: Option<Sprt>, is_tournament: bool) -> String {
    let mut lines = Vec::from_iter(is_tournament.then(|| cross_table(standings)));
    if let [only] = standings.pairings.as_slice() {
        lines.extend(head_to_head(standings, only, sprt));
    }
    let entrants = &standings.entrants;
    let per_engine = |figure: fn(&Entrant) -> String| {
        let figures = entrants.iter().map(|it| format!("{} {}", it.name, figure(it)));
        figures.collect::<Vec<_>>().join(", ")
    };
    let forfeits = per_engine(|it| it.forfeits.to_string());
    lines.push(format!("Forfeits, counted as losses: {forfeits}"));
    let times = per_engine(|it| format!("{:.1} ms", it.ms as f64 / it.moves.max(1) as f64));
    lines.push(format!("Time per move: {times}"));
    lines.push("Endings:".to_owned());
    for ((finish, reason), count) in &standings.finishes {
        let what = match *finish {
            Finish::Draw => "draw".to_owned(),
            Finish::Win(engine) => format!("{} wins", entrants[engine].name),
            Finish::Forfeit(Reverse(engine)) => format!("{} forfeits", entrants[engine].name),
        };
        lines.push(format!("{count:>6}  {what}: {reason}"));
    }
    lines.join("\n")
}

fn head_to_head(standings: &Standings, pairing: &HeadToHead, sprt: Option<Sprt>) -> Vec<String> {
    let pairs = pairing.pairs;
    let elo = pairs.elo().map_or("unknown, with no complete pair".into(), |elo| elo.to_string());
    let mut lines = vec![
        format!("Score of {}", named_score(standings, pairing)),
        format!("Elo difference: {elo}"),
        format!("Pairs by points (0, 0.5, 1, 1.5, 2): {:?}", pairs.0),
    ];
    lines.extend(sprt.map(|sprt| {
        let (llr, (lower, upper)) = (sprt.llr(pairs), sprt.bounds());
        let state = match sprt.accepted(pairs) {
            Some(Hypothesis::H0) => "H0 was accepted",
            Some(Hypothesis::H1) => "H1 was accepted",
            None => "undecided",
        };
        format!(
            "SPRT [{}, {}]: LLR {llr:.2} ({lower:.2}, {upper:.2}), {state}",
            sprt.elo0, sprt.elo1
        )
    }));
    lines
}

fn named_score(standings: &Standings, pairing: &HeadToHead) -> String {
    let [first, second] = pairing.engines.map(|engine| &standings.entrants[engine].name);
    format!("{first} vs {second}: {}", score(pairing))
}

/// `WINS - LOSSES - DRAWS [SCORE] GAMES`, as cutechess-cli prints it.
fn score(pairing: &HeadToHead) -> String {
    let (HeadToHead { wins, losses, draws, .. }, games) = (pairing, pairing.games());
    let share = pairing.points() / games.max(1) as f64;
    format!("{wins} - {losses} - {draws} [{share:.3}] {games}")
}
