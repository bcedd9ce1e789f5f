use super::file::Fault;
use super::threats::ThreatFeature;
use super::*;
use crate::base::isa::{Plain, available_sets, dispatch};
use crate::base::score::MAX_PLY;
use crate::base::{Colour, Score};
use crate::chu::Chu;
use crate::game::{Game, Notation};
use crate::shogi::Shogi;

fn random_network<G: Nnue>(width: usize) -> Network {
    let mut rng = fastrand::Rng::with_seed(7);
    let rows = G::GEOMETRY.features() - G::GEOMETRY.first_feature() + Network::EXTRA_ROWS;
    let weights: Vec<_> = (0..rows * width).map(|_| rng.i16(-90..=90)).collect();
    Network::new(G::GEOMETRY, width, &weights)
}

pub fn threats_seen_by<G: Nnue>(colour: Colour, sfen: &str) -> Vec<ThreatFeature> {
    let position = G::from_text(sfen, Notation::Usi, Default::default()).unwrap();
    let mut features = Vec::new();
    position.threat_features(Plain, |side, feature| {
        features.extend((side == colour).then_some(feature))
    });
    features.sort();
    features
}

fn fresh_score<G: Nnue>(network: Option<&Network>, position: &G) -> Score {
    AccumulatorStack::new(network).evaluate(Plain, position, 0)
}

/// Wanders up and down a tree as a search does, scoring only some of the nodes.
fn check_following<G: Nnue>(width: usize) {
    let network = random_network::<G>(width);
    for set in available_sets() {
        let mut rng = fastrand::Rng::with_seed(8);
        let mut accumulators = AccumulatorStack::<G>::new(Some(&network));
        let mut line = vec![G::start(G::Rules::default())];
        for _ in 0..1500 {
            let (ply, mut next) = (line.len() - 1, line[line.len() - 1]);
            let moves = next.moves();
            let noisy = moves.iter().filter(|&&mv| next.is_noisy(mv) && rng.bool()).count() > 0;
            let choices: Vec<_> =
                moves.into_iter().filter(|&mv| next.is_noisy(mv) == noisy).collect();
            let can_go_on = ply + 1 < MAX_PLY && next.decided().is_none();
            match rng.choice(choices).filter(|_| can_go_on && rng.u8(..5) > 0) {
                None => line.truncate(line.len().saturating_sub(rng.usize(1..4)).max(1)),
                Some(_) if rng.u8(..16) == 0 && !next.in_check(Plain) => {
                    next.apply_null(Plain);
                    accumulators.push_null(ply);
                    line.push(next);
                }
                Some(mv) => {
                    accumulators.push(ply, next.apply(Plain, mv));
                    line.push(next);
                }
            }
            if rng.u8(..4) == 0 {
                let (ply, position) = (line.len() - 1, &line[line.len() - 1]);
                let score = dispatch!(set, isa => accumulators.evaluate(isa, position, ply));
                assert_eq!(score, fresh_score(Some(&network), position), "{}", position.diagram());
            }
        }
    }
}

#[test]
fn following_moves_gives_the_score_of_a_fresh_start_on_every_instruction_set() {
    for width in [LANES, 2 * LANES, 3 * LANES] {
        check_following::<Shogi>(width);
        check_following::<Chu>(width);
    }
}

#[test]
fn colours_and_mirror_images_score_alike() {
    let score = |sfen| {
        fresh_score(None, &Shogi::from_text(sfen, Notation::Usi, Default::default()).unwrap())
    };
    let original = score("1k7/2s6/9/9/4p4/9/6P2/6G2/7K1 b Rbp 1");
    assert_eq!(score("7k1/6s2/9/9/4p4/9/2P6/2G6/1K7 b Rbp 1"), original);
    assert_eq!(score("1k7/2g6/2p6/9/4P4/9/9/6S2/7K1 w BPr 1"), original);
}

fn check_embedded<G: Nnue>(piece: char) {
    let start = G::start(G::Rules::default());
    assert!(G::embedded().suits::<G>() && fresh_score(None, &start).abs() < 300);
    for (letter, loser) in [(piece, Colour::Gote), (piece.to_ascii_uppercase(), Colour::Sente)] {
        // The piece stands between others on its rank, so a digit can take its place.
        let sfen = start.to_text(Notation::Usi).replacen(letter, "1", 1);
        let score =
            fresh_score(None, &G::from_text(&sfen, Notation::Usi, Default::default()).unwrap());
        assert!([-score, score][loser] > 200, "{sfen}: {score}");
    }
}

#[test]
fn the_embedded_networks_find_the_start_level_and_miss_a_piece() {
    check_embedded::<Shogi>('g');
    check_embedded::<Chu>('n');
}

#[test]
fn a_file_is_read_back_whole_or_refused() {
    let network = random_network::<Shogi>(2 * LANES);
    let bytes = network.to_bytes();
    assert_eq!(bytes[..16], *b"ShishiNN\x01\0\x09\0\x69\x1d\x40\0");
    assert_eq!(
        Network::from_bytes(&bytes, &[Shogi::GEOMETRY]).unwrap().weights(),
        network.weights()
    );

    let fault = |bytes: &[u8]| Network::from_bytes(bytes, &[Shogi::GEOMETRY]).err().unwrap();
    let with_flipped = |at: usize| {
        let mut bytes = bytes.clone();
        bytes[at] ^= 2;
        fault(&bytes)
    };
    assert!(matches!(fault(b""), Fault::Foreign));
    assert!(matches!(with_flipped(0), Fault::Foreign));
    assert!(matches!(with_flipped(8), Fault::Version(3)));
    assert!(matches!(with_flipped(10), Fault::Game(11)));
    for at in [12, 14] {
        assert!(matches!(with_flipped(at), Fault::Shape { .. }));
    }
    assert!(matches!(with_flipped(5000), Fault::Checksum));
    assert!(matches!(fault(&bytes[..5000]), Fault::Length(length) if length == bytes.len()));
}

/// Sums the scores two plies on from each position, by a file of version 1 with arbitrary weights.
fn version_1_total<G: Nnue>(board_size: u16, rows: u16, sfens: [&str; 2]) -> i64 {
    let width: u16 = 32;
    let weight = |index: u32| i16::from(crc32fast::hash(&index.to_le_bytes()) as i8);
    let indices = 0..u32::from(rows) * u32::from(width);
    let weights: Vec<_> = indices.flat_map(|index| weight(index).to_le_bytes()).collect();
    let shape = [1, board_size, rows, width].map(u16::to_le_bytes).concat();
    let checksum = crc32fast::hash(&weights).to_le_bytes();
    let bytes = [&b"ShishiNN"[..], &shape, &checksum, &weights].concat();
    let network = Network::from_bytes(&bytes, &[G::GEOMETRY]).unwrap();

    let children = |position: G| position.moves().into_iter().map(move |mv| position.after(mv));
    let roots = sfens.map(|sfen| G::from_text(sfen, Notation::Usi, Default::default()).unwrap());
    let leaves = roots.into_iter().flat_map(children).flat_map(children);
    leaves.map(|leaf| i64::from(fresh_score(Some(&network), &leaf))).sum()
}

/// Other totals would mean that users' networks are misread: that takes a new version.
#[test]
fn the_rows_of_a_version_1_network_keep_their_meaning() {
    let shogi = [
        "1r2k2+P1/8l/l1s3+Nsp/p1ppp1pg1/1p3p1nP/P1PlP1PB1/SP3P3/2KG1S1G1/LN7 b BPrgnp 85",
        "+R5sGl/1S4g2/1p1k1p1p1/p2b4p/2NppsLP1/P2n5/1P1NPPP1P/1G2R3L/L3K2+b1 w NPgs3p 100",
    ];
    let chu = [
        "lfc1gekgs1fl/a2stxotc2a/mvr1dqndb2m/pppp1pp1p+B1p/3ip2p1b2/11N/12/3IP3I3/\
         PPPP1TPPPP+hP/MVR1D2DHR1M/A2OT1X1GB1A/LFCSGKE1SCFL b - 43",
        "l3g1kg4/ac3tet4/m11/5r2p3/pvp4f4/3n8/4p1N5/PpF2P2P2+L/M11/1V4D5/A3TOXT4/L3GKEG4 b - 261",
    ];
    let totals = [version_1_total::<Shogi>(9, 7529, shogi), version_1_total::<Chu>(12, 26805, chu)];
    assert_eq!(totals, [7_993_035, 3_216_105]);
}
