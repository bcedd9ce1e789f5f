//! Opening books: reading them, playing from them, and `shishi book`.

#![cfg(feature = "cli")]

pub mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use common::{CHU, Engine, after, best_moves, errors, run, shishi};
use shishi::{Board, Book, BookFault, Variant};
use tempfile::TempDir;

const START: &str = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1";
const REPORT: &str = "info string the book is not used:";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn make_book(&self, args: &str) -> Output {
        shishi().current_dir(&self.0).arg("book").args(args.split(' ')).output().unwrap()
    }
}

fn set_book(path: &Path) -> String {
    format!("setoption name BookFile value {}", path.display())
}

/// The answers to a script, in which `BOOK` stands for a file with this text.
fn run_with(book: &str, script: &str) -> Vec<String> {
    let folder = Folder::new();
    run(script.replace("BOOK", folder.write("a.db", book).to_str().unwrap()))
}

fn usi(book: &str, script: &str) -> Vec<String> {
    run_with(book, &format!("setoption name BookFile value BOOK\n{script}"))
}

/// Whether each `bestmove` came from the book, which takes no nodes.
fn hits(lines: &[String]) -> Vec<bool> {
    let answers = lines.windows(2).filter(|pair| pair[1].starts_with("bestmove"));
    answers.map(|pair| pair[0].contains(" nodes 0 ")).collect()
}

fn listed(path: &Path, variant: Variant, sfen: &str) -> Vec<String> {
    let moves = Book::open(path).unwrap().moves(&Board::from_sfen(variant, sfen).unwrap());
    moves.unwrap().iter().map(ToString::to_string).collect()
}

/// Entries that sort before the start position, and make a book that is searched on disk.
fn filler() -> String {
    let remark = "#".repeat(1000);
    (0..17_000).map(|number| format!("sfen {number:06} b - 1\n7g7f\n{remark}\n")).collect()
}

#[test]
fn a_small_book_is_read_however_it_was_saved() {
    let held = "4k4/9/9/9/9/9/9/9/4K4 b";
    let text = format!(
        "sfen {START} \n# 定跡\n1g1f 1c1d 5 6 7\n\nsfen {held} pPG 0\nG*5e\nsfen {held} GP 1\nG*1e\n\
         sfen {held} GPp 31\nP*5e 5a5c\nG*5e none 0 0 2\n5i5a"
    );
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = Folder::new();
    for bytes in [
        format!("#YANEURAOU-DB2016 1.00\n{text}\n").into_bytes(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        text.replace('\n', "\r").replace(' ', "  ").into_bytes(),
        encoding_rs::SHIFT_JIS.encode(&text).0.into_owned(),
        utf16,
    ] {
        let path = folder.write("a.db", bytes);
        assert_eq!(listed(&path, Variant::Shogi, START), ["1g1f 1c1d 5 6 7"]);
        let moves = listed(&path, Variant::Shogi, &format!("{held} GPp 9"));
        assert_eq!(moves, ["G*5e none 0 0 3", "P*5e none 0 0 1"]);
    }
}

#[test]
fn a_position_is_also_found_from_the_other_side() {
    let chu = "k11/12/12/12/5pp5/5p6/5N6/12/12/12/12/11K b - 1";
    let text = format!("sfen {START}\n2g2f 3c3d\nsfen {chu}\n7g7f6e 12a12b\n");
    let folder = Folder::new();
    let path = folder.write("a.db", text);
    assert_eq!(listed(&path, Variant::Shogi, &START.replace(" b ", " w ")), ["8c8d 7g7f 0 0 1"]);
    let flipped = "k11/12/12/12/12/6n5/6P5/5PP5/12/12/12/11K w - 1";
    assert_eq!(listed(&path, Variant::ChuClassic, flipped), ["6f6g7h 1l1k 0 0 1"]);
}

#[test]
fn a_large_book_is_searched_if_sorted_and_loaded_if_not() {
    let (folder, entry) = (Folder::new(), format!("sfen {START}\n1g1f 1c1d\n"));
    let filler = filler();
    let path = folder.write("a.db", format!("{filler}{entry}"));
    let mut engine = Engine::start(set_book(&path));
    assert_eq!(engine.ask("go depth 1", "bestmove"), "1g1f ponder 1c1d");

    // The damage comes to light in a search.
    folder.write("a.db", filler.replace("7g7f", "????"));
    engine.send("go depth 1\ngo depth 1");
    let lines = engine.finish();
    assert_eq!((after(&lines, REPORT).len(), hits(&lines)), (1, vec![false; 2]));

    folder.write("a.db", format!("{entry}{filler}"));
    assert_eq!(listed(&path, Variant::Shogi, START), ["1g1f 1c1d 0 0 1"]);

    // The disorder is at the start, so what the file is padded with is never read.
    fs::File::options().write(true).open(&path).unwrap().set_len(129 << 20).unwrap();
    assert!(matches!(Book::open(&path).err().unwrap().fault, BookFault::Unsorted));
}

#[test]
fn a_missing_or_damaged_book_is_reported_once_and_play_goes_on() {
    let folder = Folder::new();
    let good = folder.write("good.db", format!("sfen {START}\n1g1f\n"));
    for (path, cause) in [
        (folder.path("missing.db"), "missing.db"),
        (folder.path(""), "not a regular file"),
        (folder.write("empty.db", ""), "no 'sfen' line"),
        (folder.write("cut.db", format!("sfen {START}\n1g1f\n2g")), "the line '2g'"),
        (folder.write("binary.db", [0xff, 0, 0x80, 7]), "not in the .db format"),
    ] {
        let games = "isready\nusinewgame\ngo depth 1\n".repeat(2);
        let lines = run(format!("{}\n{}\n{games}", set_book(&good), set_book(&path)));
        assert!(matches!(after(&lines, REPORT)[..], [line] if line.contains(cause)), "{lines:?}");
        assert_eq!((errors(&lines).len(), hits(&lines)), (0, vec![false; 2]));

        let lines = run(format!("xboard\noption BookFile={}\nnew\nsd 1\ngo", path.display()));
        assert!(matches!(&lines[..], [report, mv] if mv.starts_with("move ")
            && report.starts_with("telluser The book is not used:")
            && !report.contains("No such file")));
    }
}

#[test]
fn only_good_moves_that_are_legal_and_asked_for_are_played() {
    let book =
        format!("sfen {START}\n5e5d none 900\n1g1f none 10\n9g9f none 0\n5g5f none -90 0 99");
    let lines = usi(&book, &"go depth 1\n".repeat(40));
    let mut moves = best_moves(&lines);
    moves.sort_unstable();
    moves.dedup();
    assert_eq!(moves, ["1g1f", "9g9f"]);

    let lines = usi(&book, "go depth 1 searchmoves 9g9f 2g2f\ngo depth 1 searchmoves 2g2f");
    assert_eq!((best_moves(&lines), hits(&lines)), (vec!["9g9f", "2g2f"], vec![true, false]));
}

#[test]
fn a_book_move_neither_repeats_nor_leaves_the_king_attacked() {
    let checks = "4k4/9/9/9/9/9/9/9/K4R3 b - 1";
    let cycle = "4i5i 5a4a 5i4i 4a5a";
    let script = format!(
        "position sfen {checks}\ngo depth 1\nposition sfen {checks} moves {cycle}\ngo depth 1"
    );
    assert_eq!(hits(&usi(&format!("sfen {checks}\n4i5i"), &script)), [true, false]);

    let attacked = "k10r/p11/12/12/12/12/12/12/12/12/GG10/11K b - 1";
    let script = format!("{CHU}\nposition sfen {attacked}\ngo depth 1");
    assert_eq!(hits(&usi(&format!("sfen {attacked}\n12k12j"), &script)), [false]);
    assert_eq!(hits(&usi(&format!("sfen {attacked}\n1l2l"), &script)), [true]);
}

#[test]
fn analysis_and_the_search_for_a_mate_ignore_the_book() {
    let book = format!("sfen {START}\n1g1f");
    let with = |option: &str| format!("setoption name {option}\ngo depth 1");
    for script in
        ["USI_OwnBook value false", "USI_AnalyseMode value true", "BookFile value <empty>"]
    {
        assert_eq!(hits(&usi(&book, &with(script))), [false], "{script}");
    }
    assert_eq!(after(&usi(&book, "go mate 10000"), "checkmate"), ["nomate"]);

    let lines = run_with(&book, "uci\nsetoption name BookFile value BOOK\ngo mate 1\ngo depth 1");
    assert_eq!((hits(&lines), best_moves(&lines)[1]), (vec![false, true], "i3i4"));

    let folder = Folder::new();
    let mut engine = Engine::start(set_book(&folder.write("a.db", book)));
    assert!(engine.ask("go infinite", "info depth").starts_with("1 "));
}

#[test]
fn a_book_move_waits_for_the_ponder_hit_or_the_stop() {
    let folder = Folder::new();
    let mut engine = Engine::start(set_book(&folder.write("a.db", format!("sfen {START}\n1g1f"))));
    for release in ["ponderhit", "stop"] {
        engine.ask("go ponder btime 0 wtime 0 byoyomi 1000", "info depth 0");
        engine.send("isready\nisready");
        assert_eq!([(); 2].map(|()| engine.read_through("readyok").len()), [1, 1]);
        assert_eq!(engine.ask(release, "bestmove"), "1g1f");
    }
    assert_eq!(engine.finish(), [""; 0]);
}

#[test]
fn xboard_lists_the_book_and_plays_from_it() {
    let start = Board::new(Variant::ChuClassic).sfen();
    let book = format!("sfen {start}\n1i1h 12d12e 40 0 3\n7j7h none -20\n");
    let run = |script| run_with(&book, &format!("xboard\noption BookFile=BOOK\nnew\n{script}"));
    let expected = [" l4l5 score 40 count 3", " f3f5 score -20 count 1", "", "move l4l5"];
    assert_eq!(run("bk\ngo"), expected);
    assert_eq!(run("force\nusermove l4l5\nbk"), [" No book moves.", ""]);
    assert_eq!(run("option First rank=0\nbk")[0], " l3l4 score 40 count 3");
}

#[test]
fn a_made_book_counts_moves_across_transpositions_and_is_sorted() {
    let folder = Folder::new();
    let games =
        ["2g2f 8c8d", "7g7f 8c8d", "7g7f 3c3d 2g2f 8c8d 2f2e", "2g2f 3c3d 7g7f 8c8d", "7g7f 3c3d"];
    folder.write("games", games.map(|moves| format!("position startpos moves {moves}\n")).concat());
    assert!(folder.make_book("games --output a.db --plies 4").status.success());
    let text = folder.read("a.db");
    let positions: Vec<_> = text.lines().filter(|line| line.starts_with("sfen ")).collect();
    assert!(text.starts_with("#YANEURAOU-DB2016 1.00\n") && positions.is_sorted());
    assert_eq!(positions.len(), 6);
    assert!(text.contains(&format!("sfen {START}\n7g7f 3c3d 0 32 3\n2g2f 8c8d 0 32 2\n")));
    assert!(text.contains("/2P4P1/PP1PPPP1P/1B5R1/LNSGKGSNL w - 4\n8c8d 2f2e 0 32 2\n"));

    folder.write("chu", "position startpos moves 1i1h 12d12e");
    assert!(folder.make_book("chu --game chu --output a.db").status.success());
    let lines = run(format!("{}\n{CHU}\ngo depth 1", set_book(&folder.path("a.db"))));
    assert_eq!(after(&lines, "bestmove"), ["1i1h ponder 12d12e"]);
}

#[test]
fn making_a_book_loses_no_file() {
    let (folder, game) = (Folder::new(), "position startpos moves 7g7f\n");
    for name in ["a.db", "b.usi", "old.db"] {
        folder.write(name, game);
    }
    folder.write("bad", format!("position startpos moves 7g7e 3c3d\n{game}"));
    folder.write("idle", "position startpos");
    for (args, cause) in [
        ("b.usi a.db --output ./a.db", "is an input"),
        ("--output b.usi a.db", "is no book"),
        ("bad --output old.db", "1 of 2 games could not be read, so old.db was not written"),
        ("missing --output old.db", "missing"),
        ("idle --output old.db", "no moves"),
        ("bad --output new.db", "1 of 2 games could not be read"),
    ] {
        let output = folder.make_book(args);
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && errors.contains(cause), "{args}: {errors}");
    }
    assert_eq!(["a.db", "b.usi", "old.db"].map(|name| folder.read(name)), [game; 3]);
    assert_eq!(listed(&folder.path("new.db"), Variant::Shogi, START), ["7g7f none 0 32 1"]);
}
