//! The signs of chu. Each side sees what threatens it, and how much room it has.

use super::signs::{MOST_SIGNS, Sign, Topic};
use crate::base::{Colour, Isa};
use crate::chu::{Bitboard, Chu, Class, Cover, Piece, STATES, Square, Targets};
use crate::game::Game;

/// A piece under attack: whose turn it is, its role, its guards, the cheapest attacker, whether a
/// lion is two steps away or one, whether there are more attackers, and whether it has a safe step.
const ATTACKED: Topic = Topic::first(&[2, Piece::ROLES, 3, 5, 3, 2, 2]);
/// A square under attack near the king: its ring, whether a lion attacks it, whether it has several
/// attackers, its guards, what stands on it, and its rank and distance aside from the king.
const PRESSED: Topic = ATTACKED.next(&[2, 2, 2, 3, 3, 5, 3]);
/// Whose turn it is, whether a lion is attacked, the lions' safe squares in threes, and how many of
/// those are in the enemy's camp.
const LION_ROOM: Topic = PRESSED.next(&[2, 2, 8, 4]);
/// Whose turn it is, the loose pieces that an enemy lion can safely come to attack, and the pieces
/// above a pawn that it can come next to.
const PREY: Topic = LION_ROOM.next(&[2, 5, 5]);
/// Whose turn it is, and whether a pawn can advance with support to attack a lion, a slider and a
/// stepper.
const PAWN_THREATS: Topic = PREY.next(&[2, 2, 2, 2]);
/// The pieces above a pawn that nothing guards, in fours and ones.
const LOOSE: Topic = PAWN_THREATS.next(&[4, 4]);
/// A third of the board, from the enemy's camp back, and the squares there that it attacks more
/// often than the enemy does, in eights and twos.
const GROUND: Topic = LOOSE.next(&[3, 7, 4]);

pub const TOPICS: [Topic; 7] = [ATTACKED, PRESSED, LION_ROOM, PREY, PAWN_THREATS, LOOSE, GROUND];

/// Leaves room for the other signs. Only a set-up with more than an army could have more.
const MOST_ATTACKED: usize = MOST_SIGNS - 31;

#[inline(always)]
pub fn read<I: Isa>(isa: I, position: &Chu, mut see: impl FnMut(Colour, Sign)) {
    let cover = &Cover::new(isa, position);
    let (sente, gote) = (Colour::Sente, Colour::Gote);
    let once = [cover.first.squares(isa, sente, 1), cover.first.squares(isa, gote, 1)];
    let safe = [
        Bitboard::ALL & !(position.army(sente) | once[gote]),
        Bitboard::ALL & !(position.army(gote) | once[sente]),
    ];
    let outlook = Outlook {
        position,
        cover,
        once,
        flights: [Targets::new(safe[sente]), Targets::new(safe[gote])],
        twice: [cover.second.squares(isa, sente, 1), cover.second.squares(isa, gote, 1)],
        lion_room: [
            cover.lions.squares(isa, sente, 1) & safe[sente],
            cover.lions.squares(isa, gote, 1) & safe[gote],
        ],
    };
    outlook.read(Colour::Sente, &mut see);
    outlook.read(Colour::Gote, &mut see);
}

/// The sets are by colour.
struct Outlook<'a> {
    position: &'a Chu,
    cover: &'a Cover,
    once: [Bitboard; 2],
    twice: [Bitboard; 2],
    /// Neither the side's own nor attacked.
    flights: [Targets; 2],
    lion_room: [Bitboard; 2],
}

impl Outlook<'_> {
    #[inline(always)]
    fn read(&self, us: Colour, see: &mut impl FnMut(Colour, Sign)) {
        let Self { position, once, twice, flights, lion_room, .. } = self;
        let (them, turn, army) = (!us, usize::from(us != position.side()), position.army(us));
        if (army & once[them]).len() as usize <= MOST_ATTACKED {
            (army & once[them]).each(
                #[inline(always)]
                |square| see(us, self.attacked(us, turn, square, &flights[us])),
            );
        }
        if let Some(king) = position.king(us) {
            (Bitboard::surroundings(king) & once[them]).each(
                #[inline(always)]
                |square| see(us, self.pressed(us, king, square)),
            );
        }

        let count = |squares: Bitboard, most: u32| squares.len().min(most) as usize;
        let lions = position.pieces(us, Class::Lion);
        if !lions.is_empty() {
            let (attacked, room) = (count(lions & once[them], 1), count(lion_room[us], 21));
            let inside = lion_room[us].len_in_third(us, 0).min(3);
            see(us, LION_ROOM.sign([turn, attacked, room.div_ceil(3), inside]));
        }
        let (loose, officers) = (army & !once[us], army & !position.pieces(us, Class::Pawn));
        if !lion_room[them].is_empty() {
            let near = lion_room[them].widened();
            see(us, PREY.sign([turn, count(near.widened() & loose, 4), count(near & officers, 4)]));
        }
        let pushes = position.pieces(them, Class::Pawn).backward(us) & !position.army(them);
        let targets = (pushes & twice[them]).backward(us);
        let threat = |class| usize::from(!(targets & position.pieces(us, class)).is_empty());
        let threats = [turn, threat(Class::Lion), threat(Class::Slider), threat(Class::Stepper)];
        see(us, PAWN_THREATS.sign(threats));
        see(us, LOOSE.numbered(count(loose & officers, 15)));

        let ground = once[us] & !once[them] | twice[us] & !twice[them];
        for third in 0..3 {
            see(us, GROUND.numbered(28 * third + ground.len_in_third(us, third) / 2));
        }
    }

    #[inline(always)]
    fn attacked(&self, us: Colour, turn: usize, square: Square, flights: &Targets) -> Sign {
        let piece = self.position.piece_on(square);
        let state = (turn * Piece::ROLES + piece.role()) * STATES + self.cover.state(us, square);
        ATTACKED.numbered(2 * state + usize::from(flights.are_a_step_from(piece, square)))
    }

    #[inline(always)]
    fn pressed(&self, us: Colour, king: Square, square: Square) -> Sign {
        let Self { position, cover, .. } = self;
        let occupant = position.piece_on(square);
        PRESSED.sign([
            king.distance(square) - 1,
            usize::from(cover.lions.half(!us, square) & 1),
            cover.attackers(!us, square) - 1,
            cover.attackers(us, square),
            usize::from(occupant.is_some()) + usize::from(occupant.belongs_to(!us)),
            square.ranks_ahead(us) + 2 - king.ranks_ahead(us),
            square.column().abs_diff(king.column()),
        ])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::Plain;
    use crate::game::Notation;

    fn seen_by(colour: Colour, sfen: &str) -> Vec<Sign> {
        let position = Chu::from_text(sfen, Notation::Usi, Default::default()).unwrap();
        let mut signs = Vec::new();
        read(Plain, &position, |side, sign| signs.extend((side == colour).then_some(sign)));
        signs.sort();
        signs
    }

    #[test]
    fn a_side_sees_each_threat_whatever_its_colour_and_wing() {
        // A pawn attacks the lance, the lion stands two steps from the copper, and a lance bears on
        // the king's corner.
        let signs = seen_by(Colour::Sente, "l10k/12/12/12/8n3/12/8C3/4p7/4L7/12/G11/1K10 b - 1");
        let role = |name| Piece::from_name(name).unwrap().role();
        let expected = [
            ATTACKED.sign([0, role("C"), 0, 1, 1, 0, 1]),
            ATTACKED.sign([0, role("G"), 1, 3, 0, 0, 1]),
            ATTACKED.sign([0, role("L"), 0, 4, 0, 0, 1]),
            PRESSED.sign([0, 0, 0, 1, 1, 1, 1]),
            PRESSED.sign([1, 0, 0, 1, 0, 0, 1]),
            PREY.sign([0, 2, 1]),
            PAWN_THREATS.sign([0; 4]),
            LOOSE.sign([0, 3]),
            GROUND.sign([0, 0, 0]),
            GROUND.sign([1, 0, 1]),
            GROUND.sign([2, 0, 2]),
        ];
        assert_eq!(signs, expected);
        assert_eq!(
            seen_by(Colour::Sente, "k10l/12/12/12/3n8/12/3C8/7p4/7L4/12/11G/10K1 b - 1"),
            signs
        );
        assert_eq!(
            seen_by(Colour::Gote, "10k1/11g/12/7l4/7P4/3c8/12/3N8/12/12/12/K10L w - 1"),
            signs
        );
    }

    #[test]
    fn a_full_board_of_attacked_pieces_stays_within_the_limit() {
        let ranks = ["NnNnNnNnNnNn"; 11].join("/");
        let signs = seen_by(Colour::Sente, &format!("{ranks}/KnNnNnNnNnNk b - 1"));
        assert!(signs.len() <= MOST_SIGNS);
    }
}
