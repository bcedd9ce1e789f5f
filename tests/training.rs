//! `datagen`, `train`, `generation` and `EvalFile`, through the real binary.

pub mod common;

use std::fs;
use std::path::Path;

use common::{CHU, after, errors, run, shishi};
use tempfile::tempdir;

/// Standard output, or standard error if the command failed.
fn run_in(folder: &Path, command: &str) -> Result<String, String> {
    let output = shishi().current_dir(folder).args(command.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn a_run_that_was_cut_off_ends_as_a_whole_one_does() {
    let folder = tempdir().unwrap();
    let read = |name| fs::read(folder.path().join(name)).unwrap();
    let play = |flags| run_in(folder.path(), &format!("datagen --nodes 60 --games 6 {flags}"));
    assert!(play("--output whole").unwrap().starts_with("6 games "));
    let whole = read("whole");
    // A kill cuts a file short, and a power cut may leave zeros in place of the rest.
    let end = whole.len();
    for (length, zeros, lost) in
        [(end - 9, 0, 1), (end - 9, 70_000, 1), (end, 70_000, 0), (12, 0, 6), (0, 4096, 6)]
    {
        fs::write(folder.path().join("cut"), [&whole[..length], &vec![0; zeros]].concat()).unwrap();
        if lost < 6 {
            let output = run_in(folder.path(), &format!("train cut --output {length}-{zeros}"));
            assert!(output.unwrap().starts_with(&format!("{} games: ", 6 - lost)));
        }
        assert!(play("--output cut").unwrap().starts_with(&format!("{lost} games ")));
        assert_eq!(read("cut"), whole);
    }

    play("--output other --seed 1").unwrap();
    assert_ne!(read("other")[24..], whole[24..]);
    assert!(play("--output whole --seed 1").unwrap_err().contains("seed 0 at 60 nodes"));
    assert!(play("--output whole --game chu").unwrap_err().contains("check --game"));
    assert_eq!(read("whole"), whole);
}

#[test]
fn damaged_games_and_slips_are_refused_and_nothing_is_lost() {
    let folder = tempdir().unwrap();
    let run = |command| run_in(folder.path(), command);
    run("datagen --nodes 60 --games 4 --output games").unwrap();
    let games = fs::read(folder.path().join("games")).unwrap();
    let mut damaged = games.clone();
    damaged[60] ^= 1;
    fs::write(folder.path().join("damaged"), &damaged).unwrap();
    for (command, cause) in [
        ("train damaged --output net", "the game at byte 24 is damaged"),
        ("datagen --nodes 60 --games 9 --output damaged", "the game at byte 24 is damaged"),
        ("train missing --output net", "missing: "),
        ("train games --output games", "will not replace games"),
        ("train games --output net --from games", "not a Shishi network"),
        ("train games --output net --width 48", "a multiple of 32"),
    ] {
        let error = run(command).unwrap_err();
        assert!(error.contains(cause), "{command}: {error}");
    }
    run("train --output net --width 64").unwrap();
    let network = fs::read(folder.path().join("net")).unwrap();
    for (command, cause) in [
        ("train games --output net", "give it to --from"),
        ("train --output net --game chu", "another game"),
        ("train games --output net --from net --width 32", "cannot be narrowed"),
        ("generation --dir run --games 99999 --width 32", "cannot be narrowed"),
    ] {
        let error = run(command).unwrap_err();
        assert!(error.contains(cause), "{command}: {error}");
    }
    assert_eq!(fs::read(folder.path().join("net")).unwrap(), network);
    run("train --output net --from net --width 96").unwrap();
    assert!(fs::read(folder.path().join("net")).unwrap().len() > network.len());
    assert_eq!(fs::read(folder.path().join("games")).unwrap(), games);
    assert_eq!(fs::read(folder.path().join("damaged")).unwrap(), damaged);
}

#[cfg(unix)]
#[test]
fn pipes_links_and_neighbours_are_left_in_place() {
    use std::os::unix::fs::{FileTypeExt, symlink};

    let folder = tempdir().unwrap();
    let (run, path) = (|command| run_in(folder.path(), command), |name| folder.path().join(name));
    assert!(std::process::Command::new("mkfifo").arg(path("fifo")).status().unwrap().success());
    fs::write(path("net"), "").unwrap();
    fs::write(path("best.nnue.partial"), "mine").unwrap();
    symlink("net", path("best.nnue")).unwrap();
    run("train --output best.nnue").unwrap();
    for command in [
        "train --output fifo",
        "train fifo --output new",
        "datagen --output fifo",
        "generation --dir .",
    ] {
        let error = run(command).unwrap_err();
        assert!(error.contains("not a regular file"), "{command}: {error}");
    }
    assert!(path("fifo").metadata().unwrap().file_type().is_fifo());
    assert!(path("best.nnue").is_symlink());
    assert!(fs::read(path("net")).unwrap().starts_with(b"ShishiNN"));
    assert_eq!(fs::read(path("best.nnue.partial")).unwrap(), b"mine");
}

/// The files hold version 1 of the format, and must never be made again.
#[test]
fn stored_games_still_open_and_training_fits_them() {
    let folder = tempdir().unwrap();
    for (game, bytes) in [
        ("shogi", &include_bytes!("data/shogi-v1.games")[..]),
        ("chu", &include_bytes!("data/chu-v1.games")[..]),
    ] {
        fs::write(folder.path().join(game), bytes).unwrap();
        // On so few games, any regularisation would outweigh them.
        let flag = if game == "shogi" { "--regularisation" } else { "--restraint" };
        let flags = format!("--epochs 6 {flag} 0 --learning-rate 0.002 --threads 2");
        let command = format!("train {game} --game {game} --output {game}.nnue {flags}");
        let output = run_in(folder.path(), &command).unwrap();
        assert!(output.starts_with("8 games: "), "{output}");
        let losses = output.lines().filter_map(|line| line.split_once("training loss "));
        let losses: Vec<f64> = losses.map(|(_, loss)| loss[..8].parse().unwrap()).collect();
        assert!(losses.len() == 6 && losses[5] < losses[0], "{output}");
        let command = format!("train {game} --game {game} --output {game}.td {flags} --rescore");
        let rescored = run_in(folder.path(), &command).unwrap();
        assert!(rescored.contains("epoch 6") && rescored != output, "{rescored}");
    }
}

#[test]
fn each_generation_plays_trains_and_matches() {
    let folder = tempdir().unwrap();
    let command = "generation --dir run --games 4 --nodes 60 --epochs 1 --match-games 2 \
                   --match-nodes 60 --threads 2";
    for (number, games, flags) in [(1, 4, ""), (2, 8, " --afresh --window 2")] {
        let output = run_in(folder.path(), &format!("{command}{flags}")).unwrap();
        let read = |name: &str| fs::read(folder.path().join("run").join(name)).unwrap();
        let result = String::from_utf8(read(&format!("{number}/result"))).unwrap();
        assert!(
            output.contains(&format!("\n{games} games: ")) && output.ends_with(&result),
            "{output}"
        );
        if result.contains("is replaced") {
            assert_eq!(read("best.nnue"), read(&format!("{number}/candidate.nnue")));
        }
    }
    fs::remove_dir_all(folder.path().join("run/1")).unwrap();
    assert!(run_in(folder.path(), command).unwrap().starts_with("generation 3: "));
}

#[test]
fn eval_file_loads_a_network_or_leaves_the_embedded_one() {
    let folder = tempdir().unwrap();
    let [good, damaged, missing] =
        ["two  spaces", "damaged", "missing"].map(|name| folder.path().join(name));
    assert!(shishi().args(["train", "--output"]).arg(&good).status().unwrap().success());
    let mut bytes = fs::read(&good).unwrap();
    bytes[999] ^= 1;
    fs::write(&damaged, bytes).unwrap();

    let set = |path: &Path| format!("setoption name EvalFile value {}\n", path.display());
    let search = |setup: &str| {
        let lines = run(format!("{setup}position startpos\ngo depth 5"));
        let last = after(&lines, "info depth 5").pop().unwrap();
        let score = last.split(" cp ").nth(1).unwrap().split(' ').next().unwrap();
        let line = last.split(" pv ").nth(1).unwrap();
        (format!("{score} {line}"), errors(&lines).join("\n"))
    };
    let (embedded, loaded) = (search(""), search(&set(&good)));
    assert!(loaded.0 != embedded.0 && loaded.1.is_empty(), "{loaded:?}");
    assert_eq!(search(&(set(&good) + "setoption name EvalFile value <empty>\n")), embedded);
    for (path, cause) in [(&damaged, "checksum is wrong"), (&missing, "missing: ")] {
        let (result, error) = search(&set(path));
        assert!(result == embedded.0 && error.contains(cause), "{error}");
    }
    let (result, error) = search(&format!("{CHU}\n{}", set(&good)));
    assert!(result == search(&format!("{CHU}\n")).0 && error.contains("other game"), "{error}");

    // XBoard drops an engine that prints the system's words for a missing file.
    let lines = run(format!(
        "xboard\noption EvalFile={}\noption EvalFile={}",
        good.display(),
        missing.display()
    ));
    assert!(
        matches!(&lines[..], [line] if line.starts_with("tellusererror") && !line.contains("No such file"))
    );
}

#[test]
fn calibrate_checks_three_models_on_games_that_it_did_not_fit() {
    let folder = tempdir().unwrap();
    let run = |command: &str| run_in(folder.path(), command);
    for seed in [1, 2] {
        run(&format!("datagen --nodes 60 --games 8 --seed {seed} --output {seed}")).unwrap();
    }
    let output = run("calibrate 1 --check 2").unwrap();
    assert!(output.starts_with("fit: 8 games, "), "{output}");
    assert_eq!(output.matches("\n 90-100 ").count(), 3, "{output}");
    assert!(run("calibrate 1 --check 2 1").unwrap_err().contains("given already"));
    assert!(run("calibrate --game chu 1 --check 2").unwrap_err().contains("check --game"));
}
