//! Seeded tests on random games, and on damaged files.

use std::time::Duration;

use fastrand::Rng;
use shishi::record::{
    Ending, Format, GameRecord, GameResult, Headers, Overrides, Records, Style, Termination,
};
use shishi::{Board, Colour, Handicap, Move, Variant};

use crate::samples::ALL;
use crate::{main_line, read, tree};

/// Text that some format would take for its own syntax.
#[rustfmt::skip]
const AWKWARD: [&str; 16] = [
    "plain", "a } b { c", "(x", "\"quoted\"] \\", "[Event \"x\"]", "[%emt 0:00:01]", "1-0", ";",
    "変化：2手", "1 ７六歩(77)", "まで", "手合割：香落ち", "a, +7776FU", "/", "* #", "二\n\n行",
];

fn random_moves(rng: &mut Rng, mut board: Board, plies: usize) -> Vec<Move> {
    let mut play = |_| {
        let mv = rng.choice(board.moves())?;
        board.play_move(mv).ok().map(|()| mv)
    };
    (0..plies).map_while(&mut play).collect()
}

fn random_game(rng: &mut Rng, variant: Variant, plies: usize) -> Board {
    let handicap = rng.choice(Handicap::all(variant)).filter(|_| rng.bool());
    let mut board = handicap.map_or(Board::new(variant), |it| it.board(variant).unwrap());
    random_moves(rng, board.clone(), plies).into_iter().for_each(|mv| board.play_move(mv).unwrap());
    board
}

fn random_record(rng: &mut Rng, variant: Variant) -> GameRecord {
    let mut board = random_game(rng, variant, 150);
    if rng.bool() {
        // The move number is no part of a record.
        let sfen = board.sfen();
        let fields: Vec<_> = sfen.split(' ').collect();
        let hands = if variant == Variant::Shogi { fields[2] } else { "-" };
        board = Board::from_sfen(variant, &[fields[0], fields[1], hands].join(" ")).unwrap();
        random_moves(rng, board.clone(), 9).into_iter().for_each(|mv| board.play_move(mv).unwrap());
    }
    let mut record = GameRecord::new(&board);
    let text = |rng: &mut Rng| rng.choice(AWKWARD).unwrap().to_owned();
    for key in [Headers::SENTE, Headers::GOTE, Headers::EVENT, "Title", "戦法"] {
        record.headers.set(key, text(rng));
    }
    record.comment = text(rng);
    for recorded in record.moves_mut() {
        recorded.time = rng.bool().then(|| Duration::from_secs(rng.u64(..9000)));
        recorded.comment = if rng.u8(..4) == 0 { text(rng) } else { String::new() };
    }
    for _ in 0..record.moves().len().min(4) {
        let ply = rng.usize(..record.moves().len());
        record.add_variation(ply, &random_moves(rng, record.board_at(ply), 3)).unwrap();
    }
    let winner = GameResult::Win(rng.choice(Colour::BOTH).unwrap());
    let endings = [
        (winner, Termination::Resignation),
        (winner, Termination::Timeout),
        (winner, Termination::IllegalMove),
        (winner, Termination::BareKing),
        (winner, Termination::Other("adjudication".to_owned())),
        (GameResult::Draw, Termination::Repetition),
        (GameResult::Draw, Termination::MaxMoves),
        (GameResult::Unfinished, Termination::Interruption),
    ];
    let (result, termination) = rng.choice(endings).unwrap();
    let comment = if rng.bool() { text(rng) } else { String::new() };
    record.set_ending(Some(Ending { comment, ..Ending::new(result, termination) }));
    record
}

#[test]
fn a_record_survives_a_round_trip() {
    let rng = &mut Rng::with_seed(1);
    for variant in [Variant::Shogi, Variant::ChuClassic, Variant::ChuLishogi].repeat(25) {
        let record = random_record(rng, variant);
        for format in Format::ALL {
            let Ok(text) = record.write(format) else { continue };
            let again = read(&text);
            assert_eq!(again.start().sfen(), record.start().sfen(), "{text}");
            assert_eq!(main_line(&again), main_line(&record), "{text}");
            if format == Format::Usi {
                continue;
            }
            assert_eq!(again.start().rules(), record.start().rules(), "{text}");
            assert_eq!(again.lines()[0], record.lines()[0], "{text}");
            assert_eq!(again.comment, record.comment, "{text}");
            assert_eq!(again.headers.iter().count(), record.headers.iter().count(), "{text}");
            for (key, value) in record.headers.iter() {
                assert_eq!(again.headers.get(key), Some(value), "{text}");
            }
            assert!(format == Format::Csa || tree(&again) == tree(&record), "{text}");
        }
    }
}

#[test]
fn japanese_moves_read_back_as_ki2() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..40 {
        let board = random_game(rng, Variant::Shogi, 400);
        let moves = Style::Japanese.line_text(&board.start(), &board.history()).concat();
        let record = read(&(Style::Japanese.diagram(&board.start()) + &moves));
        assert_eq!(record.board().history(), board.history());
    }
}

fn damaged(rng: &mut Rng, seeds: &[Vec<char>]) -> String {
    let mut text = rng.choice(seeds).unwrap().clone();
    for _ in 0..rng.usize(1..4) {
        let other = if rng.bool() { text.clone() } else { rng.choice(seeds).unwrap().clone() };
        let (start, from) = (rng.usize(..=text.len()), rng.usize(..=other.len()));
        let [removed, added] = [(); 2].map(|()| rng.choice([0, 0, 1, 1, 1, 2, 7, 40]).unwrap());
        let end = text.len().min(start + removed);
        text.splice(start..end, other.into_iter().skip(from).take(added));
    }
    text.into_iter().collect()
}

/// Nothing panics, and whatever is read can be written and read again.
fn fuzz(seed: u64, files: usize) {
    let rng = &mut Rng::with_seed(seed);
    let written = ALL.iter().flat_map(|&text| Format::ALL.map(|it| read(text).write(it).ok()));
    let board = Style::Japanese.diagram(&random_game(rng, Variant::ChuLishogi, 300));
    let seeds = written.flatten().chain([board]).chain(ALL.repeat(4).into_iter().map(String::from));
    let seeds: Vec<Vec<char>> = seeds.map(|text| text.chars().collect()).collect();
    let (mut taken, mut refused) = (0, 0);
    for _ in 0..files {
        let text = damaged(rng, &seeds);
        for record in Records::from_text(&text, Overrides::default()).into_iter().flatten() {
            let Ok(record) = record.map_err(|error| assert!(error.line().is_some(), "{error}"))
            else {
                refused += 1;
                continue;
            };
            taken += 1;
            let Ok(written) = record.write(rng.choice(Format::ALL).unwrap()) else { continue };
            let again = read(&written);
            assert_eq!(main_line(&again), main_line(&record), "{text}\n{written}");
        }
    }
    assert!(taken > files / 10 && refused > files / 10, "{taken} taken, {refused} refused");
}

#[test]
fn damaged_files_are_read_or_refused() {
    fuzz(3, 4000);
}

#[test]
#[ignore = "takes minutes"]
fn many_damaged_files_are_read_or_refused() {
    fuzz(4, 300_000);
}
