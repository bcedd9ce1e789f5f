//! What a match prints.

use crate::arena::{Hypothesis, MatchGame, Sprt, Standings};

pub fn game_line(game: &MatchGame) -> String {
    let MatchGame { number, sente, gote, reason, .. } = game;
    let result = game.winner.map_or("draw".to_owned(), |winner| format!("{winner} wins"));
    let detail = game.forfeit.as_ref().map(|text| format!(": {text}")).unwrap_or_default();
    let plies = game.moves.len();
    format!("Game {number} ({sente} vs {gote}): {result} after {plies} plies, {reason}{detail}")
}

pub fn progress(standings: &Standings, sprt: Option<Sprt>) -> String {
    let mut parts = vec![score(standings)];
    parts.extend(standings.pairs.elo().map(|elo| format!("Elo {elo}")));
    parts.extend(sprt.map(|sprt| format!("LLR {:.2}", sprt.llr(standings.pairs))));
    if standings.forfeits != [0, 0] {
        parts.push(format!("{} forfeited", standings.forfeits[0] + standings.forfeits[1]));
    }
    parts.join(", ")
}

pub fn summary(standings: &Standings, sprt: Option<Sprt>) -> String {
    let Standings { names, forfeits, .. } = standings;
    let per_engine =
        |[first, second]: [String; 2]| format!("{} {first}, {} {second}", names[0], names[1]);
    let mut lines = vec![
        format!("Score of {} vs {}: {}", names[0], names[1], score(standings)),
        format!("Elo difference: {}", elo(standings)),
        format!("Pairs by points (0, 0.5, 1, 1.5, 2): {:?}", standings.pairs.0),
    ];
    lines.extend(sprt.map(|sprt| {
        let (llr, (lower, upper)) = (sprt.llr(standings.pairs), sprt.bounds());
        let state = match sprt.accepted(standings.pairs) {
            Some(Hypothesis::H0) => "H0 was accepted",
            Some(Hypothesis::H1) => "H1 was accepted",
            None => "undecided",
        };
        format!(
            "SPRT [{}, {}]: LLR {llr:.2} ({lower:.2}, {upper:.2}), {state}",
            sprt.elo0, sprt.elo1
        )
    }));
    let forfeits = per_engine(forfeits.map(|count| count.to_string()));
    lines.push(format!("Forfeits, counted as losses: {forfeits}"));
    let mean = |engine: usize| {
        standings.engine_ms[engine] as f64 / standings.engine_moves[engine].max(1) as f64
    };
    lines.push(format!(
        "Time per move: {}",
        per_engine([0, 1].map(|it| format!("{:.1} ms", mean(it))))
    ));
    lines.push("Endings:".to_owned());
    for (termination, count) in &standings.terminations {
        let what = match termination.winner {
            Some(winner) if termination.forfeit => format!("{} forfeits", names[1 - winner]),
            Some(winner) => format!("{} wins", names[winner]),
            None => "draw".to_owned(),
        };
        lines.push(format!("{count:>6}  {what}: {}", termination.reason));
    }
    lines.join("\n")
}

/// `WINS - LOSSES - DRAWS [SCORE] GAMES`, as cutechess-cli prints it.
fn score(standings: &Standings) -> String {
    let (Standings { wins, losses, draws, .. }, games) = (standings, standings.games());
    let share = (*wins as f64 + *draws as f64 / 2.0) / games.max(1) as f64;
    format!("{wins} - {losses} - {draws} [{share:.3}] {games}")
}

fn elo(standings: &Standings) -> String {
    standings.pairs.elo().map_or("unknown, with no complete pair".to_owned(), |elo| elo.to_string())
}
