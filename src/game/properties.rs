//! Seeded property tests that every game must pass.

use std::collections::{BTreeSet, HashSet};

use super::{MoveOrdering, Notation, PieceSquare, Square, stage};
use crate::base::isa::{Plain, available_sets, dispatch};
use crate::base::{Colour, MoveList, MoveWord};

const PLIES: usize = 40;

/// The positions of a short game from each start, half of whose moves are noisy.
pub fn random_positions<G: MoveOrdering>(starts: &[G]) -> Vec<G> {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut positions = Vec::new();
    for &(mut position) in starts {
        for _ in 0..PLIES {
            positions.push(position);
            let noisy = moves_of::<G, { stage::NOISY }>(&position);
            let moves = if noisy.is_empty() || rng.bool() { position.moves() } else { noisy };
            match rng.choice(moves).map(|mv| position.after(mv)) {
                Some(next) if next.decided().is_none() => position = next,
                _ => break,
            }
        }
    }
    positions
}

/// `rebuild` makes the same position from scratch.
pub fn check_all<G: MoveOrdering>(starts: &[G], rebuild: impl Fn(&G) -> G) {
    let mut rng = fastrand::Rng::with_seed(5);
    let positions = random_positions(starts);
    for (index, position) in positions.iter().enumerate() {
        let (sfen, fresh) = (position.to_text(Notation::Usi), rebuild(position));
        assert_eq!(
            (position.key(), position.board_key()),
            (fresh.key(), fresh.board_key()),
            "{sfen}"
        );
        assert_eq!((fresh.moves(), fresh.to_text(Notation::Usi)), (position.moves(), sfen.clone()));
        stages_divide_the_moves(position, &sfen);
        instruction_sets_agree(position, &sfen);
        the_ordering_context_is_true_to_the_moves(position, &sfen);
        changes_lead_from_one_to_the_other(&positions[rng.usize(..positions.len())], position);
        if index % 16 == 0 {
            legality_agrees_with_the_generator(position, &sfen);
            notation_round_trips(position, &sfen);
            dirty_pieces_tell_the_change(position, &sfen);
            surroundings_have_a_bit_for_each_near_piece(position, &sfen);
            damaged_text_is_survived(position, &mut rng);
        }
    }
}

fn moves_of<G: MoveOrdering, const STAGES: u8>(position: &G) -> Vec<G::Move> {
    let mut moves = Vec::new();
    position.generate::<STAGES, _>(Plain, &mut moves);
    moves
}

fn sorted_words<M: MoveWord>(moves: &[M]) -> Vec<u16> {
    let mut words: Vec<_> = moves.iter().map(|mv| mv.word()).collect();
    words.sort_unstable();
    words
}

fn stages_divide_the_moves<G: MoveOrdering>(position: &G, sfen: &str) {
    let noisy = moves_of::<G, { stage::NOISY }>(position);
    let quiet = moves_of::<G, { stage::QUIET }>(position);
    let unlikely = moves_of::<G, { stage::UNLIKELY }>(position);
    assert!(noisy.iter().all(|&mv| position.is_noisy(mv)), "{sfen}");
    assert!(quiet.iter().all(|&mv| !position.is_noisy(mv)), "{sfen}");
    let staged = sorted_words(&[noisy, quiet, unlikely].concat());
    assert!(staged.windows(2).all(|pair| pair[0] != pair[1]), "{sfen}");
    assert_eq!(staged, sorted_words(&position.moves()), "{sfen}");
}

fn instruction_sets_agree<G: MoveOrdering>(position: &G, sfen: &str) {
    let moves = position.moves();
    let judge = |set| {
        dispatch!(set, isa => {
            let mut list = MoveList::new();
            position.generate::<{ stage::ALL }, _>(isa, &mut list.writer());
            assert_eq!(*list, *moves, "{sfen}");
            list.clear();
            position.generate::<{ stage::NOISY }, _>(isa, &mut list.writer());
            assert_eq!(*list, *moves_of::<G, { stage::NOISY }>(position), "{sfen}");
            let in_check = position.in_check(isa);
            let mut verdicts = vec![[in_check; 2]];
            for &mv in &moves {
                verdicts.push([position.is_safe(isa, mv, in_check), position.see_ge(isa, mv, 0)]);
            }
            verdicts
        })
    };
    let verdicts: Vec<_> = available_sets().map(judge).collect();
    assert!(verdicts.windows(2).all(|pair| pair[0] == pair[1]), "{sfen}");
}

fn the_ordering_context_is_true_to_the_moves<G: MoveOrdering>(position: &G, sfen: &str) {
    if position.in_check(Plain) {
        return;
    }
    let Some(context) = position.ordering_context(Plain) else { return };
    // The root rates unlikely moves too.
    for mv in position.moves().into_iter().filter(|&mv| !position.is_noisy(mv)) {
        assert!(
            position.move_features(&context, mv).iter().all(|&feature| feature < G::MOVE_FEATURES),
            "{sfen}"
        );
        assert!(position.evident_loss(&context, mv) >= 0, "{sfen}");
    }
    for mv in moves_of::<G, { stage::QUIET }>(position) {
        assert!(position.move_places(mv).iter().all(|&place| place < G::MOVE_PLACES), "{sfen}");
        let is_lost = !position.see_ge(Plain, mv, 0);
        assert!(!(is_lost && G::is_out_of_reach(&context, mv)), "{sfen}");
    }
}

fn surroundings_have_a_bit_for_each_near_piece<G: MoveOrdering>(position: &G, sfen: &str) {
    for mv in position.moves() {
        let (next, to) = (position.after(mv), G::unpack_move(mv).to());
        let count = |colour| {
            let squares = (0..G::SIZE * G::SIZE)
                .map(|n| Square::from_cell((n / G::SIZE, n % G::SIZE), G::SIZE));
            let near = squares.filter(|square| matches!(square.distance(to), 1 | 2));
            near.filter_map(|square| next.piece_at(square)).filter(|it| it.colour == colour).count()
        };
        let bits = next.surroundings(mv).map(|bits| bits.count_ones() as usize);
        assert_eq!(bits, Colour::BOTH.map(count), "{sfen}");
    }
}

fn changes_lead_from_one_to_the_other<G: MoveOrdering>(earlier: &G, later: &G) {
    let mut piece_squares: BTreeSet<_> = earlier.piece_squares().collect();
    later.changes_since(earlier, |piece_square, arrives| {
        assert!(if arrives {
            piece_squares.insert(piece_square)
        } else {
            piece_squares.remove(&piece_square)
        });
    });
    assert_eq!(piece_squares, later.piece_squares().collect());
}

fn legality_agrees_with_the_generator<G: MoveOrdering>(position: &G, sfen: &str) {
    let all: HashSet<_> = position.moves().into_iter().collect();
    let accepted: HashSet<_> =
        (0..=u16::MAX).map(G::Move::from_word).filter(|&mv| position.is_legal(Plain, mv)).collect();
    let searched = moves_of::<G, { stage::NOISY | stage::QUIET }>(position);
    assert!(accepted.is_subset(&all), "{sfen}");
    assert!(searched.iter().all(|mv| accepted.contains(mv)), "{sfen}");
    for mv in all {
        assert!(
            position.history_index(mv) < G::HISTORY_INDICES
                && position.continuation_index(mv) < G::CONTINUATION_INDICES
        );
    }
}

fn notation_round_trips<G: MoveOrdering>(position: &G, sfen: &str) {
    let fen = position.to_text(Notation::XBoard);
    let reread = G::from_text(&fen, Notation::XBoard, G::Rules::default()).unwrap();
    assert_eq!(reread.board_key(), position.board_key(), "{fen}");
    for mv in position.moves() {
        let reread = |notation| position.parse_move(&position.move_text(mv, notation), notation);
        assert_eq!(reread(Notation::Usi), Ok(mv), "{sfen}");
        // XBoard has fewer spellings.
        let same = reread(Notation::XBoard).map(|same| position.after(same).key());
        assert_eq!(same, Ok(position.after(mv).key()), "{sfen}");
    }
}

fn dirty_pieces_tell_the_change<G: MoveOrdering>(position: &G, sfen: &str) {
    let with = |position: &G, more: &[PieceSquare]| {
        let more = more.iter().copied().filter(|&piece_square| piece_square != PieceSquare::NONE);
        let mut piece_squares: Vec<_> = position.piece_squares().chain(more).collect();
        piece_squares.sort_unstable();
        piece_squares
    };
    assert!(
        position
            .piece_squares()
            .all(|piece_square| (1..G::PIECE_SQUARES).contains(&piece_square.index()))
    );
    for mv in position.moves() {
        let mut next = *position;
        let dirty = next.apply(Plain, mv);
        assert_eq!(with(position, &dirty.added), with(&next, &dirty.removed), "{sfen}");
    }
}

/// Whatever a parser accepts must be playable.
fn damaged_text_is_survived<G: MoveOrdering>(position: &G, rng: &mut fastrand::Rng) {
    let alphabet: Vec<char> = "0123456789abcfklnprKLNPR+-*@=,/[] 獅\0".chars().collect();
    let mut damage = |text: String| {
        let mut letters: Vec<char> = text.chars().collect();
        let at = rng.usize(..letters.len());
        let replacement: Vec<_> =
            (0..rng.u8(..3)).map(|_| alphabet[rng.usize(..alphabet.len())]).collect();
        letters.splice(at..at + rng.usize(..2), replacement);
        letters.into_iter().collect::<String>()
    };
    for mv in position.moves().into_iter().take(20) {
        for notation in [Notation::Usi, Notation::XBoard] {
            let text = damage(position.to_text(notation));
            if let Ok(other) = G::from_text(&text, notation, G::Rules::default()) {
                stages_divide_the_moves(&other, &text);
            }
            let text = damage(position.move_text(mv, notation));
            if let Ok(read) = position.parse_move(&text, notation) {
                let key = position.after(read).key();
                assert!(
                    position.moves().iter().any(|&mv| position.after(mv).key() == key),
                    "{text}"
                );
            }
        }
    }
}
