//! What the page may ask, in the shapes that `web/src/play/requests.js` describes.
//!
//! Nothing is kept between requests. The page holds its game as KIF, and names a position by the
//! moves from that game's start.

use std::error::Error;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{guide, position};
use crate::base::{Colour, Score};
use crate::engine::{Engine, MAX_LEVEL, bench};
use crate::game::{Move, Notation, Strictness};
use crate::record::{
    Ending, Format, GameRecord, GameResult, Headers, Overrides, Records, Setup, Style, Termination,
};
use crate::review::{Effort, Judge, Review, page_data};
use crate::search::StopSignal;
use crate::variant::{Board, Handicap, Variant};

type Answer<T = Value> = Result<T, Box<dyn Error>>;

const VARIANTS: [(&str, &str, Variant); 3] = [
    ("chu-lishogi", "Chu shogi, lishogi's rules", Variant::ChuLishogi),
    ("chu-classic", "Chu shogi, classic rules", Variant::ChuClassic),
    ("shogi", "Shogi", Variant::Shogi),
];

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
enum Request {
    Catalogue,
    Begin {
        variant: String,
        handicap: String,
        players: [String; 2],
    },
    Open {
        name: String,
        index: usize,
    },
    Rewrite {
        kif: String,
        moves: Vec<String>,
        players: Option<[String; 2]>,
        ending: Option<EndedBy>,
    },
    SetUp {
        kif: String,
        pieces: Pieces,
    },
    Position {
        kif: String,
        moves: Vec<String>,
    },
    Line {
        kif: String,
        moves: Vec<String>,
        line: Vec<String>,
        score: Score,
    },
    Review {
        kif: String,
    },
    Bench {
        variant: String,
        depth: u32,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum EndedBy {
    /// Of this side.
    Resignation(usize),
    /// Of the side to move.
    Declaration,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pieces {
    squares: Vec<Option<String>>,
    hands: [Vec<(String, u8)>; 2],
    side: usize,
    other_side_holds_the_rest: bool,
}

/// `on_progress` hears what share of a review is done.
pub fn answer(request: &[u8], file: &[u8], on_progress: &dyn Fn(f64)) -> Answer {
    match serde_json::from_slice(request)? {
        Request::Catalogue => Ok(catalogue()),
        Request::Begin { variant, handicap, players } => {
            let variant = variant_named(&variant)?;
            let start = Handicap::find(variant, &handicap).and_then(|it| it.board(variant));
            let mut record = GameRecord::new(&start.unwrap_or_else(|| Board::new(variant)));
            record.headers = naming(&players);
            loaded(&Review::new(record))
        }
        Request::Open { name, index } => {
            let records = Records::from_bytes(&name, file, Overrides::default())?;
            let record = records.get(index).ok_or("the file has no such game")??;
            let warning = record.warning().map(str::to_owned);
            Ok(
                json!({ "loaded": loaded(&Review::new(record))?, "games": records.len(), "warning": warning }),
            )
        }
        Request::Rewrite { kif, moves, players, ending } => {
            let old = read(&kif)?;
            let board = played(&old, &moves)?;
            let mut record = GameRecord::new(&board);
            record.headers = players.as_ref().map_or(old.headers, naming);
            if let Some(ending) = ending {
                record.set_ending(Some(ending.on(&board)?));
            }
            loaded(&Review::new(record))
        }
        Request::SetUp { kif, pieces } => {
            loaded(&Review::new(GameRecord::new(&pieces.set_up(read(&kif)?.start())?)))
        }
        Request::Position { kif, moves } => Ok(position::describe(&played(&read(&kif)?, &moves)?)),
        Request::Line { kif, moves, line, score } => {
            let board = played(&read(&kif)?, &moves)?;
            let win = board.variant().expected_result([score, -score][board.side()]);
            Ok(
                json!({ "steps": page_data::steps(&board, &parsed(&line)?, Style::Western), "win": win }),
            )
        }
        Request::Review { kif } => review(read(&kif)?, on_progress),
        Request::Bench { variant, depth } => {
            let searches = bench(variant_named(&variant)?.into(), depth, 1)?;
            let nodes: u64 = searches.iter().map(|&(nodes, _)| nodes).sum();
            let time: Duration = searches.iter().map(|&(_, time)| time).sum();
            Ok(json!({ "nodes": nodes, "seconds": time.as_secs_f64() }))
        }
    }
}

fn catalogue() -> Value {
    let variants = VARIANTS.map(|(key, name, variant)| {
        let handicaps = Handicap::all(variant).iter().map(|it| [it.english, it.japanese]);
        let handicaps: Vec<_> = handicaps.collect();
        json!({ "key": key, "name": name, "handicaps": handicaps, "guide": guide::describe(variant) })
    });
    json!({ "variants": variants, "maxLevel": MAX_LEVEL })
}

fn variant_named(key: &str) -> Answer<Variant> {
    Ok(VARIANTS.iter().find(|row| row.0 == key).ok_or("unknown variant")?.2)
}

fn side(index: usize) -> Answer<Colour> {
    Ok(*Colour::BOTH.get(index).ok_or("unknown side")?)
}

fn naming([sente, gote]: &[String; 2]) -> Headers {
    let mut headers = Headers::default();
    headers.set(Headers::SENTE, sente);
    headers.set(Headers::GOTE, gote);
    headers
}

fn read(kif: &str) -> Answer<GameRecord> {
    Ok(Records::from_text(kif, Overrides::default())?.next().expect("it holds a game")?)
}

fn parsed(moves: &[String]) -> Answer<Vec<Move>> {
    Ok(moves.iter().map(|text| text.parse()).collect::<Result<_, _>>()?)
}

fn played(record: &GameRecord, moves: &[String]) -> Answer<Board> {
    let mut board = record.start().clone();
    parsed(moves)?.into_iter().try_for_each(|mv| board.play_as(mv, Strictness::Client))?;
    Ok(board)
}

fn loaded(review: &Review) -> Answer {
    let variant = review.record.start().variant();
    Ok(json!({
        "kif": review.record.write(Format::Kif)?,
        "game": page_data::game(review, Style::Western),
        "variant": VARIANTS.iter().find(|row| row.2 == variant).map(|row| row.0),
        "result": review.result_text(),
        "isSetUp": review.record.start().setup_text(Notation::Usi).is_some(),
    }))
}

fn review(record: GameRecord, on_progress: &dyn Fn(f64)) -> Answer {
    let (mut review, mut engine, stop) =
        (Review::new(record), Engine::new(), StopSignal::default());
    let (judge, moves) =
        (Judge::new(&review.record, Effort::default(), &stop), review.judgements.len());
    for (index, judgement) in review.judgements.iter_mut().enumerate() {
        *judgement = judge.judge(&mut engine, index)?;
        on_progress((index + 1) as f64 / moves as f64);
    }
    loaded(&review)
}

impl EndedBy {
    fn on(self, board: &Board) -> Answer<Ending> {
        let (winner, termination) = match self {
            Self::Resignation(loser) => (!side(loser)?, Termination::Resignation),
            Self::Declaration if board.may_declare() => (board.side(), Termination::Declaration),
            Self::Declaration => return Err("the position does not allow a declaration".into()),
        };
        Ok(Ending::new(GameResult::Win(winner), termination))
    }
}

impl Pieces {
    /// Under the rules of `like`.
    fn set_up(self, like: &Board) -> Answer<Board> {
        let mut setup = Setup::empty(like.rules());
        setup.side = side(self.side)?;
        setup.holds_the_rest = self.other_side_holds_the_rest.then_some(!setup.side);
        for (square, piece) in like.squares().zip(self.squares) {
            *setup.cell(square).expect("it is on the board") =
                piece.map(|it| it.parse()).transpose()?;
        }
        for (piece, count) in self.hands.into_iter().flatten() {
            setup.hold(piece.parse()?, count);
        }
        Ok(setup.build()?)
    }
}
