//! The well-known castles and attacking formations, which self-play would seldom find by itself.

use fastrand::Rng;

use super::{Move, Square};
use crate::base::Colour;
use crate::game;

/// Where the rook fights, with the formations that suit that. Each is sente's moves in USI's
/// notation.
struct Strategy {
    attacks: &'static [&'static str],
    castles: &'static [&'static str],
}

const STATIC_ROOK: Strategy = Strategy {
    attacks: &[
        "2g2f 2f2e 3i3h 3h2g 2g2f 1g1f", // Climbing silver
        "2g2f 2f2e 3i4h 3g3f 4h3g 3g4f", // Rapid advancing silver
        "2g2f 3i3h 4g4f 3h4g 3g3f 2i3g 4g5f 4i4h 2h2i 2f2e 1g1f", // Reclining silver
        "2g2f 3i4h 5g5f 4h5g 2f2e 3g3f", // Central silver
        "3i4h 4g4f 4h4g 4g5f 2h4h 3g3f 2i3g", // Right fourth-file rook
        "2g2f 2f2e 3i3h 2h2f 3g3f 2i3g 1g1f", // Floating rook
    ],
    castles: &[
        "7g7f 7i6h 6h7g 6i7h 5g5f 5i6i 4i5h 6g6f 5h6g 8h7i 7i6h 6i7i 7i8h", // Yagura
        "7g7f 6g6f 7i6h 6h6g 6i7h 5i6i 4i5h 8h7g 6i7i",                     // Gangi
        "7g7f 6i7h 8h2b+ 7i8h 8h7g 5i6h 9g9f 6g6f 6h7i",                    // Bishop exchange
        "7g7f 5i6h 6h7h 4i5h 5g5f 9g9f",                                    // Boat
        "7g7f 5i6h 6h7h 7i6h 6i7i 4i5i",                                    // Elmo
        "7g7f 5i6h 7i7h 6h7i 4i5h 8h7g 7i8h 8g8f 7h8g 6i7h",                // Left mino, crowned
        "7g7f 5i6h 6h7h 8h7g 7h8h 9i9h 8h9i 7i8h 6i7i 4i5h 6g6f 5h6g",      // Anaguma
        "7g7f 5i6h 6h7h 8h6f 8i7g 7h8i 7i8h 6i7h 4i5h 5h6h",                // Millennium
        "6i7h 5i5h 7g7f 9g9f 7i6h",                                         // Central house
        "6i7h 3i3h 4g4f 3h4g 3g3f 2i3g 2h2i 5i4h 4i5h",                     // Right king
    ],
};

const RANGING_ROOK: Strategy = Strategy {
    attacks: &[
        "7g7f 6g6f 2h6h 7i7h 8h7g 7h6g",           // Fourth file
        "7g7f 6g6f 2h7h 8h7g 7i6h 5g5f 6h5g",      // Third file
        "7g7f 7f7e 2h7h 6g6f 7h7f 8i7g 9g9f 8h9g", // Ishida
        "7g7f 5g5f 2h5h 5f5e 8h7g 7i6h 6h5g 5g6f", // Central
        "7g7f 8h7g 2h8h 7i6h 6g6f 6h6g 8g8f",      // Opposing
    ],
    castles: &[
        "5i4h 4h3h 3h2h 3i3h 6i5h 1g1f", // Mino
        "5i4h 4h3h 3h2h 3i3h 6i5h 1g1f 4g4f 5h4g 3g3f 2i3g 2g2f 3h2g 4i3h", // Silver crown
        "5i4h 4h3h 3h2h 1i1h 2h1i 3i2h 4i3i 6i5h 5h4h 4h3h", // Anaguma
        "5i4h 4h3h 6i5h 4i4h 3i2h 1g1f", // Twin gold
    ],
};

/// The attack's first moves come before the castle's, or the king would be in the rook's way.
const FIRST_MOVES: usize = 3;

/// The moves of an attack and a castle, shuffled together so that each keeps its order.
pub fn plan(colour: Colour, rng: &mut Rng) -> Vec<Move> {
    let strategy = if rng.usize(..3) == 0 { &RANGING_ROOK } else { &STATIC_ROOK };
    let [attack, castle] = [strategy.attacks, strategy.castles]
        .map(|formations| moves(formations[rng.usize(..formations.len())], colour));
    let (mut plan, mut place) = (attack.clone(), FIRST_MOVES);
    for mv in castle.into_iter().filter(|mv| !attack.contains(mv)) {
        place += usize::from(place < plan.len() && rng.bool());
        plan.insert(place, mv);
        place += 1;
    }
    plan
}

fn moves(formation: &str, colour: Colour) -> Vec<Move> {
    let square = |square| Some(Square::packed(square)?.seen_by(colour));
    let read = |text: &str| {
        let mv: game::Move = text.parse().ok()?;
        Some(Move::new(square(mv.from()?)?, square(mv.to())?, mv.promotes()))
    };
    formation.split(' ').map(|text| read(text).expect("a formation has only board moves")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::Plain;
    use crate::game::{Game, Notation, Searchable};
    use crate::shogi::{Rules, Shogi};

    /// The other side has only opened its bishop's diagonal, and passes.
    fn built(formations: &[&str], colour: Colour) -> Shogi {
        let mut position = Shogi::start(Rules::default());
        let play = |position: &mut Shogi, colour, mv| {
            if position.side() != colour {
                position.apply_null(Plain);
            }
            assert!(position.moves().contains(&mv), "{formations:?}: {mv:?}");
            *position = position.after(mv);
        };
        play(&mut position, !colour, moves("7g7f", !colour)[0]);
        for mv in formations.iter().flat_map(|formation| moves(formation, colour)) {
            play(&mut position, colour, mv);
        }
        position
    }

    #[test]
    fn every_formation_can_be_built_by_either_side() {
        for colour in Colour::BOTH {
            for formation in
                [STATIC_ROOK.attacks, STATIC_ROOK.castles, RANGING_ROOK.attacks].concat()
            {
                built(&[formation], colour);
            }
            for castle in RANGING_ROOK.castles {
                built(&[RANGING_ROOK.attacks[0], castle], colour);
            }
        }
    }

    #[test]
    fn gote_builds_the_mino_on_its_own_right() {
        let position = built(&[RANGING_ROOK.attacks[0], RANGING_ROOK.castles[0]], Colour::Gote);
        let sfen = position.to_text(Notation::Usi);
        assert!(sfen.starts_with("ln1g3nl/1ks1gr3/1ppppsbpp/p4pp2/"), "{sfen}");
    }
}
