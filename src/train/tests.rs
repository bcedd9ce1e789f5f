use std::cell::RefCell;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytemuck::Zeroable;
use indicatif::ProgressBar;

use super::checkpoint::Progress;
use super::dataset::{Dataset, LabelSource, Part};
use super::factors::untrained;
use super::games::{ScoredMove, SelfPlayGame};
use super::labels::Labelling;
use super::model::{Lanes, Model, loss, scores};
use super::samples::{Samples, SamplesBuilder, Target};
use super::self_play::SelfPlay;
use super::trainable::Trainable;
use super::trainer::{TrainConfig, TrainingRun};
use crate::base::Colour;
use crate::base::isa::Plain;
use crate::chu::Chu;
use crate::game::properties::random_positions;
use crate::nnue::{AccumulatorStack, LANES, Network, Nnue, ONE};
use crate::shogi::Shogi;

const SCALE: f32 = 900.0;

fn positions<G: Trainable>() -> Vec<G> {
    random_positions(&[G::start(G::Rules::default()); 3])
}

fn sequences<G: Trainable>(positions: &[G], length: usize) -> Samples {
    let indices = G::GEOMETRY.feature_indices();
    let mut builder = SamplesBuilder::new(&indices);
    for sequence in positions.chunks(length) {
        builder.end_sequence();
        for position in sequence {
            builder.push(Plain, position);
        }
    }
    let ((mut all, sequences), mut batch) = (builder.finish(), Samples::default());
    all.targets = vec![Target { label: 0.95, weight: 1.0 }; positions.len()];
    sequences.iter().for_each(|sequence| batch.append(&all, sequence));
    batch
}

fn check_gradient<G: Trainable>() {
    const STEP: f32 = 1.0 / 256.0;
    let mut model = Model::new::<G>(&untrained::<G>(2 * LANES), 2 * LANES);
    let positions = positions::<G>();
    let kings = |position: &G| Colour::BOTH.map(|colour| position.king_place(colour));
    // A king's move refreshes one accumulator in the middle of a sequence.
    let king_move = |at: usize| {
        let mut next = positions[at].moves().into_iter().map(|mv| positions[at].after(mv));
        Some((at, next.find(|next| kings(next) != kings(&positions[at]))?))
    };
    let (at, moved) = (20..positions.len()).find_map(king_move).unwrap();
    let line = [positions[at - 1], positions[at], moved, moved.after(moved.moves()[0]), moved];
    let batch = sequences(&line, 4);
    let activations = model.forward(&batch);
    let slopes = loss(&batch, &scores(&activations), SCALE).1;

    let mut rng = fastrand::Rng::with_seed(3);
    for (block, activations) in activations.iter().enumerate() {
        let mut gradient = vec![Lanes::ZERO; model.blocks[block].weights.len()];
        model.blocks[block].backward(&batch, activations, &slopes, &mut gradient);
        let touched = (0..gradient.len()).filter(|&row| gradient[row].0 != [0.0; LANES]);
        let touched: Vec<_> = touched.collect();
        assert!(touched.len() > 100);
        for (row, lane) in touched.iter().flat_map(|&r| [0, 1, rng.usize(2..LANES)].map(|l| (r, l)))
        {
            let weight = model.blocks[block].weights[row].0[lane];
            let [above, below, _] = [STEP, -STEP, 0.0].map(|step| {
                model.blocks[block].weights[row].0[lane] = weight + step;
                loss(&batch, &scores(&model.forward(&batch)), SCALE).0 as f32
            });
            let (measured, computed) = ((above - below) / (2.0 * STEP), gradient[row].0[lane]);
            assert!(
                (measured - computed).abs() <= 0.02 * computed.abs() + 3e-4,
                "block {block}, row {row}, lane {lane}: {measured} against {computed}"
            );
        }
    }
}

#[test]
fn the_gradient_matches_finite_differences() {
    check_gradient::<Shogi>();
    check_gradient::<Chu>();
}

fn check_quantisation<G: Trainable>() {
    let mut model = Model::new::<G>(G::embedded(), G::embedded().width() + LANES);
    // Take the weights off the grid of stored values, as training does.
    let mut rng = fastrand::Rng::with_seed(4);
    for block in &mut model.blocks {
        for lanes in block.weights.iter_mut().rev().skip(Network::EXTRA_ROWS) {
            lanes.0.iter_mut().for_each(|weight| *weight += (rng.f32() - 0.5) / 256.0);
        }
    }
    let (network, positions) = (model.quantised::<G>(), positions::<G>());
    let floats = scores(&model.forward(&sequences(&positions, 13)));
    assert_eq!(floats.len(), positions.len());
    let mut total_error = 0.0;
    for (position, float) in positions.iter().zip(floats) {
        let integer = AccumulatorStack::new(Some(&network)).evaluate(Plain, position, 0);
        let error = (float - integer as f32).abs();
        assert!(error < 50.0, "{float} against {integer}");
        total_error += error;
    }
    // Rounding is noise, whose worst case varies with the network. A fault would move the mean.
    assert!(total_error / (positions.len() as f32) < 10.0, "{total_error}");
}

#[test]
fn the_quantised_network_agrees_with_the_float_one() {
    check_quantisation::<Shogi>();
    check_quantisation::<Chu>();
}

#[test]
fn added_neurons_change_no_score_and_learn_from_the_first_step() {
    let (narrow, positions) = (Chu::embedded(), positions::<Chu>());
    let model = Model::new::<Chu>(narrow, narrow.width() + LANES);
    let wide = model.quantised::<Chu>();
    for position in &positions {
        let score = |network| AccumulatorStack::new(Some(network)).evaluate(Plain, position, 0);
        assert_eq!(score(&wide), score(narrow));
    }
    let batch = sequences(&positions, 8);
    let activations = model.forward(&batch);
    let slopes = loss(&batch, &scores(&activations), SCALE).1;
    let steepness = |block: usize| {
        let mut gradient = vec![Lanes::ZERO; model.blocks[block].weights.len()];
        model.blocks[block].backward(&batch, &activations[block], &slopes, &mut gradient);
        let features = gradient.iter().rev().skip(Network::EXTRA_ROWS);
        features.flat_map(|row| row.0).map(f32::abs).sum::<f32>()
    };
    let added = model.blocks.len() - 1;
    assert!(steepness(added) > steepness(added - 1) / 2.0);
}

fn over(horizon: f32) -> Labelling {
    Labelling { horizon, scale: SCALE }
}

/// Three files of three games each.
fn play(folder: &Path) -> Vec<PathBuf> {
    let play = |seed: u64| {
        let path = folder.join(seed.to_string());
        let self_play = SelfPlay { seed, games: 3, nodes: 30, rule_set: None, network: None };
        self_play.run::<Shogi>(&path, &ProgressBar::hidden()).unwrap();
        path
    };
    (0..3).map(play).collect()
}

#[test]
fn an_epoch_streams_each_position_once_even_from_a_file_that_is_named_twice() {
    let folder = tempfile::tempdir().unwrap();
    let files = play(folder.path());
    let twice = [&files[..], &files[1..2]].concat();
    let dataset = Dataset::<Shogi>::open(&twice, over(4.0), None).unwrap();
    let labels = |most, seed| {
        let load = |spans: &Vec<_>| {
            dataset.load(spans, Part::Training, LabelSource::StoredScores, seed).unwrap()
        };
        let buffers: Vec<_> = dataset.buffers(most, seed).iter().map(load).collect();
        let targets = buffers.iter().flat_map(|it| it.batches(40)).flat_map(|batch| batch.targets);
        let mut labels: Vec<_> = targets.map(|target| target.label.to_bits()).collect();
        labels.sort();
        labels
    };
    assert_eq!((dataset.games, labels(3, 0).len()), (9, dataset.training_positions));
    assert_eq!(labels(2, 1), labels(3, 0));
    let thinned = Dataset::<Shogi>::open(&files, over(4.0), Some(150)).unwrap();
    assert!((30..150).contains(&(thinned.training_positions + thinned.validation_positions)));
}

#[test]
fn labels_and_weights_come_from_the_source_that_is_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let dataset = Dataset::<Shogi>::open(&play(folder.path()), over(1.0), None).unwrap();
    let targets = |source| {
        let buffer = dataset.load(&dataset.buffers(9, 0)[0], Part::Training, source, 0).unwrap();
        Vec::from_iter(buffer.batches(40).flat_map(|batch| batch.targets))
    };
    let labels = |source| Vec::from_iter(targets(source).iter().map(|target| target.label));
    let share_of = |value: f32, labels: &[f32]| {
        labels.iter().filter(|&&label| label == value).count() as f32 / labels.len() as f32
    };
    let results = labels(LabelSource::Results);
    assert!(results.iter().all(|label| [0.0, 0.5, 1.0].contains(label)));
    assert!(share_of(0.0, &results) > 0.3 && share_of(1.0, &results) > 0.3);
    let blank = vec![0; untrained::<Shogi>(LANES).weights().len()];
    let blank = Model::new::<Shogi>(&Network::new(Shogi::GEOMETRY, LANES, &blank), LANES);
    assert!(share_of(0.5, &labels(LabelSource::Model(&blank))) > 0.9);
    assert!(share_of(0.5, &labels(LabelSource::StoredScores)) < 0.1);
    let is_weighted = |source| targets(source).iter().any(|target| target.weight < 1.0);
    let sources = [LabelSource::StoredScores, LabelSource::Model(&blank), LabelSource::Results];
    assert_eq!(sources.map(is_weighted), [true, false, false]);
}

/// A network so wrong that each epoch improves it, whatever the games.
fn with_huge_tempo() -> Network {
    let mut weights = untrained::<Shogi>(LANES).weights().to_vec();
    let tempo = weights.len() - Network::EXTRA_ROWS * LANES;
    weights[tempo] = 6 * ONE;
    Network::new(Shogi::GEOMETRY, LANES, &weights)
}

fn two_epochs() -> TrainConfig {
    TrainConfig {
        width: None,
        epochs: 2,
        learning_rate: 0.002,
        labelling: over(1.0),
        rescores: false,
        regularisation: 0.01,
        blend: 1.0,
        max_positions: None,
    }
}

#[test]
fn a_blend_moves_each_weight_by_its_share_of_the_fit() {
    let folder = tempfile::tempdir().unwrap();
    let (files, start) = (play(folder.path()), with_huge_tempo());
    let [whole, quarter] = [1.0, 0.25].map(|blend| {
        let output = folder.path().join(format!("{blend}.nnue"));
        let config = TrainConfig { blend, learning_rate: 0.01, epochs: 1, ..two_epochs() };
        let training = TrainingRun::<Shogi>::open(config, &start, &files, &output).unwrap();
        training.run(&ProgressBar::hidden(), &|_| {}).unwrap();
        let network = Network::load_for::<Shogi>(&output).unwrap();
        Vec::from_iter(network.weights().iter().zip(start.weights()).map(|(new, old)| new - old))
    });
    assert!(whole.iter().any(|change| change.abs() > 8));
    // Each is rounded to the grid of stored values.
    assert!(whole.iter().zip(quarter).all(|(whole, quarter)| (whole - 4 * quarter).abs() <= 2));
}

#[test]
fn an_epoch_must_beat_the_best_unless_it_is_rescored() {
    let folder = tempfile::tempdir().unwrap();
    let (files, output) = (play(folder.path()), folder.path().join("output"));
    for rescores in [false, true] {
        let config = TrainConfig { rescores, ..two_epochs() };
        let mut run =
            TrainingRun::<Shogi>::open(config, &with_huge_tempo(), &files, &output).unwrap();
        // Two epochs with one network: both beat a start that is always wrong, and they tie.
        let mut progress = Progress { loss_to_beat: 1.0, ..Zeroable::zeroed() };
        for is_saved in [true, rescores] {
            let check = |line: &str| assert_eq!(line.ends_with("saved"), is_saved, "{line}");
            run.end_epoch(&mut progress, &check).unwrap();
        }
    }
}

#[test]
fn a_rescored_epoch_is_saved_unless_it_is_clearly_worse_than_the_start() {
    let folder = tempfile::tempdir().unwrap();
    let (files, output) = (play(folder.path()), folder.path().join("output"));
    let config = TrainConfig { rescores: true, ..two_epochs() };
    let mut run = TrainingRun::<Shogi>::open(config, &with_huge_tempo(), &files, &output).unwrap();
    let mut report_against = |loss_to_beat| {
        let mut progress = Progress { loss_to_beat, ..Zeroable::zeroed() };
        let report = RefCell::new(String::new());
        run.end_epoch(&mut progress, &|line| report.borrow_mut().push_str(line)).unwrap();
        report.into_inner()
    };
    let loss: f64 = report_against(1.0).split([' ', ',']).nth(4).unwrap().parse().unwrap();
    assert!(report_against(loss / 1.01).ends_with("saved"));
    assert!(!report_against(loss / 1.03).ends_with("saved"));
}

#[test]
fn a_resumed_run_ends_with_the_same_network_on_any_threads() {
    check_resuming(false);
    check_resuming(true);
}

fn check_resuming(rescores: bool) {
    let folder = tempfile::tempdir().unwrap();
    let (files, start) = (play(folder.path()), with_huge_tempo());
    let [whole, cut, checkpoint] =
        ["whole", "cut", "cut.checkpoint"].map(|name| folder.path().join(name));
    let config = TrainConfig { blend: 0.5, rescores, ..two_epochs() };
    let open = |config, start, output| {
        TrainingRun::<Shogi>::open(config, start, &files, output).map(|mut training| {
            (training.buffer_spans, training.checkpoint_interval) = (1, Duration::ZERO);
            training
        })
    };
    let (bar, lines) = (ProgressBar::hidden(), RefCell::new(Vec::new()));
    let note = |line: &str| lines.borrow_mut().push(line.to_owned());
    open(config, &start, &whole).unwrap().run(&bar, &note).unwrap();
    let last_line = lines.take().pop().unwrap();
    assert!(last_line.ends_with("saved"), "{last_line}");

    let die = |line: &str| assert!(!line.starts_with("epoch 1"));
    let killed = AssertUnwindSafe(|| open(config, &start, &cut).unwrap().run(&bar, &die));
    assert!(catch_unwind(killed).is_err());
    let [further, ended] = [&cut, &whole].map(|path| Network::load_for::<Shogi>(path).unwrap());
    assert!(open(config, &further, &cut).unwrap().is_resumed());
    for (epochs, rescores, start) in
        [(3, rescores, &start), (2, !rescores, &start), (2, rescores, &ended)]
    {
        let error = open(TrainConfig { epochs, rescores, ..config }, start, &cut).err().unwrap();
        assert!(error.to_string().contains("a run with other"), "{error}");
    }

    let saved = fs::read(&checkpoint).unwrap();
    for (bytes, cause) in [(&saved[..saved.len() - 1], "damaged"), (b"mine", "not a checkpoint")] {
        fs::write(&checkpoint, bytes).unwrap();
        assert!(open(config, &start, &cut).err().unwrap().to_string().contains(cause));
    }
    fs::write(&checkpoint, saved).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let check = |line: &str| assert!(!line.starts_with("epoch 2") || line == last_line, "{line}");
    pool.install(|| open(config, &start, &cut).unwrap().run(&bar, &check)).unwrap();
    assert_eq!(fs::read(&cut).unwrap(), fs::read(&whole).unwrap());
    assert!(!checkpoint.exists());
}

fn won_by_gote(scores: &[i16]) -> SelfPlayGame {
    SelfPlayGame {
        number: 0,
        rule_set: 0,
        sfen: String::new(),
        random_plies: 0,
        plies: scores.iter().map(|&score| ScoredMove { move_word: 0, score }).collect(),
        winner: Some(Colour::Gote),
    }
}

#[test]
fn a_label_counts_for_less_after_a_swing_and_never_before_it() {
    let weights =
        over(1.0).weights::<Shogi>(&won_by_gote(&[90, -90, 90, -90, -900, 900, -900, 900]));
    assert_eq!(weights[..4], [1.0; 4]);
    assert!(weights[5] < weights[4] && weights[5] < weights[7] && weights[7] < 0.6, "{weights:?}");
}

#[test]
fn a_label_leans_on_later_scores_and_then_on_the_result() {
    let game = won_by_gote(&[0; 3]);
    assert_eq!(over(1.0).labels(&game, 0), [0.5; 3]);
    assert_eq!(over(2.0).labels(&game, 0), [0.4375, 0.625, 0.25]);
    assert_eq!(over(2.0).labels(&game, 1), [0.5625, 0.375, 0.75]);
}

#[test]
fn a_score_of_the_scale_has_odds_of_e() {
    let label = Labelling { scale: 500.0, ..over(1.0) }.labels(&won_by_gote(&[500]), 0)[0];
    assert!((label / (1.0 - label) - std::f32::consts::E).abs() < 1e-4, "{label}");
}
