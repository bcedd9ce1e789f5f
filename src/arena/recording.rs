//! A game of a match as a game record, with each search noted as the format's readers expect.

use std::time::Duration;

use super::match_game::{MatchGame, SearchSummary, game_result};
use crate::base::score::{MATE, plies_to_mate};
use crate::base::{Colour, Score};
use crate::record::{Ending, Format, GameRecord, Headers, Termination};
use crate::variant::Rules;

pub fn record(game: &MatchGame, rules: Rules, format: Format) -> GameRecord {
    let board = game.replay(rules).expect("games are checked as they are read");
    let mut record = GameRecord::new(&board);
    // `2026-01-31T23:59:00Z` becomes `2026/01/31 23:59:00`.
    let date = game.started.as_deref().unwrap_or_default().trim_end_matches('Z');
    for (key, value) in [
        (Headers::DATE, &*date.replace('-', "/").replace('T', " ")),
        (Headers::EVENT, "shishi match"),
        (Headers::ROUND, &game.number.to_string()),
        (Headers::SENTE, &game.sente),
        (Headers::GOTE, &game.gote),
    ] {
        record.headers.set(key, value);
    }
    // PGN can give the referee's own words, where KIF has only a few fixed ones.
    if format == Format::Pgn || record.ending().is_none() {
        let termination = Termination::from_english(&game.reason);
        record.set_ending(Some(Ending::new(game_result(game.winner), termination)));
    }

    let first = record.start().side();
    let (opening, played) = record.moves_mut().split_at_mut(game.opening_plies);
    if format == Format::Pgn && !game.searches.is_empty() {
        opening.iter_mut().for_each(|recorded| recorded.add_comment("book"));
    }
    for ((recorded, &search), ply) in played.iter_mut().zip(&game.searches).zip(opening.len()..) {
        if format == Format::Pgn {
            recorded.comment = cutechess_comment(search);
        } else {
            recorded.comment = shogihome_comment(search, [first, !first][ply % 2]);
            recorded.time = Some(Duration::from_millis(search.ms));
        }
    }
    record
}

/// The mover's score in hundreds or a mate's plies, the depth and the time: `-0.35/12 0.512s`.
fn cutechess_comment(SearchSummary { score, depth, ms }: SearchSummary) -> String {
    let time = format!("{}.{:03}s", ms / 1000, ms % 1000);
    let Some(score) = score else { return time };
    let score = match mate_length(score) {
        Some(plies) => format!("{}M{plies}", if score > 0 { '+' } else { '-' }),
        None => format!("{:+.2}", f64::from(score) / 100.0),
    };
    format!("{score}/{} {time}", depth.unwrap_or(0))
}

/// The lines from which ShogiHome draws its graph. They give the score for sente.
fn shogihome_comment(SearchSummary { score, depth, .. }: SearchSummary, mover: Colour) -> String {
    let Some(score) = score else { return String::new() };
    let score = if mover == Colour::Sente { score } else { score.saturating_neg() };
    let score = match mate_length(score) {
        Some(plies) => format!("*詰み={}勝ち:{plies}手", if score > 0 { "先手" } else { "後手" }),
        None => format!("*評価値={score}"),
    };
    score + &depth.map(|depth| format!("\n*深さ={depth}")).unwrap_or_default()
}

/// Another engine's points may go beyond our mate scores.
fn mate_length(score: Score) -> Option<i32> {
    (-MATE..=MATE).contains(&score).then(|| plies_to_mate(score)).flatten().map(i32::abs)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::variant::{Board, Variant};

    fn written(format: Format) -> String {
        let search = |score, depth, ms| SearchSummary { score, depth, ms };
        let game = MatchGame {
            number: 7,
            started: Some("2026-01-31T23:59:00Z".into()),
            winner: Some(Colour::Gote),
            reason: "time forfeit".into(),
            sfen: Board::new(Variant::Shogi).sfen(),
            moves: "7g7f 3c3d 2g2f 8c8d 2f2e 8d8e".split(' ').map(String::from).collect(),
            opening_plies: 1,
            searches: vec![
                search(Some(-35), Some(12), 61_005),
                search(None, None, 0),
                search(Some(MATE - 5), Some(3), 20),
                search(Some(4 - MATE), None, 20),
                search(Some(Score::MIN), Some(1), 20),
            ],
            ..MatchGame::default()
        };
        record(&game, Variant::Shogi.into(), format).write(format).unwrap()
    }

    #[test]
    fn pgn_has_the_date_and_the_movers_searches() {
        let pgn = written(Format::Pgn).replace('\n', " ");
        for part in [
            r#"[Date "2026.01.31"] [Round "7"]"#,
            r#"[Time "23:59:00"]"#,
            "1. c3c4 {book} g7g6 {-0.35/12 61.005s} 2. h3h4 {0.000s} b7b6 {+M5/3 0.020s} \
             3. h4h5 {-M4/0 0.020s} b6b5 {-21474836.48/1 0.020s} {time forfeit} 0-1",
        ] {
            assert!(pgn.contains(part), "{pgn}");
        }
    }

    #[test]
    fn kif_has_the_times_and_sentes_scores() {
        let kif = written(Format::Kif);
        for part in [
            "\n開始日時：2026/01/31 23:59:00\n",
            "(77)\n   2 ３四歩(33)   ( 1:01/00:01:01)\n**評価値=35\n**深さ=12\n   3 ",
            "\n**詰み=後手勝ち:5手\n**深さ=3\n",
            "\n**詰み=後手勝ち:4手\n   6 ",
            "\n   7 切れ負け\n",
        ] {
            assert!(kif.contains(part), "{kif}");
        }
    }
}
