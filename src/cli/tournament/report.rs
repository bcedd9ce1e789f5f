//! What a match prints.

use crate::arena::{Hypothesis, Played, Sprt, Tally};

pub fn game_line(played: &Played) -> String {
    let Played { number, sente, gote, reason, .. } = played;
    let result = played.winner.map_or("draw".to_owned(), |winner| format!("{winner} wins"));
    let detail = played.forfeit.as_ref().map(|text| format!(": {text}")).unwrap_or_default();
    let plies = played.moves.len();
    format!("Game {number} ({sente} vs {gote}): {result} after {plies} plies, {reason}{detail}")
}

pub fn progress(tally: &Tally, sprt: Option<Sprt>) -> String {
    let mut parts = vec![score(tally)];
    parts.extend(tally.pairs.elo().map(|elo| format!("Elo {elo}")));
    parts.extend(sprt.map(|sprt| format!("LLR {:.2}", sprt.llr(tally.pairs))));
    if tally.forfeits != [0, 0] {
        parts.push(format!("{} forfeited", tally.forfeits[0] + tally.forfeits[1]));
    }
    parts.join(", ")
}

pub fn summary(tally: &Tally, sprt: Option<Sprt>) -> String {
    let Tally { names, forfeits, .. } = tally;
    let per_engine =
        |[first, second]: [String; 2]| format!("{} {first}, {} {second}", names[0], names[1]);
    let mut lines = vec![
        format!("Score of {} vs {}: {}", names[0], names[1], score(tally)),
        format!("Elo difference: {}", elo(tally)),
        format!("Pairs by points (0, 0.5, 1, 1.5, 2): {:?}", tally.pairs.0),
    ];
    lines.extend(sprt.map(|sprt| {
        let (llr, (lower, upper)) = (sprt.llr(tally.pairs), sprt.bounds());
        let state = match sprt.accepted(tally.pairs) {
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
    let mean =
        |engine: usize| tally.engine_ms[engine] as f64 / tally.engine_moves[engine].max(1) as f64;
    lines.push(format!(
        "Time per move: {}",
        per_engine([0, 1].map(|it| format!("{:.1} ms", mean(it))))
    ));
    lines.push("Endings:".to_owned());
    for (ending, count) in &tally.endings {
        let what = match ending.winner {
            Some(winner) if ending.forfeit => format!("{} forfeits", names[1 - winner]),
            Some(winner) => format!("{} wins", names[winner]),
            None => "draw".to_owned(),
        };
        lines.push(format!("{count:>6}  {what}: {}", ending.reason));
    }
    lines.join("\n")
}

/// Wins, losses and draws, the share of the points, and the games.
fn score(tally: &Tally) -> String {
    let (Tally { wins, losses, draws, .. }, games) = (tally, tally.games());
    let share = (*wins as f64 + *draws as f64 / 2.0) / games.max(1) as f64;
    format!("{wins} - {losses} - {draws} [{share:.3}] {games}")
}

fn elo(tally: &Tally) -> String {
    tally.pairs.elo().map_or("unknown, with no complete pair".to_owned(), |elo| elo.to_string())
}
