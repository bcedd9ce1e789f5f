//! Move generation. A piece's moves are a set of slots of its [star], which the sink expands into
//! moves all at once.

use super::bitboard::Bitboard;
use super::moves::Move;
use super::piece::Piece;
use super::piece_moves::{PieceMoves, each_mover};
use super::piece_table::Class;
use super::position::Chu;
use super::rules::PromotionFacts;
use super::square::{Direction, Square};
use super::star::{self, RotatedBitboards, Slots};
use crate::base::{Colour, Isa, MoveWord, Sink};
use crate::game::stage::{NOISY, QUIET, UNLIKELY};

/// Moves whose words are `base + i * stride`, for each bit `i` of `moves`.
#[derive(Clone, Copy)]
struct MoveSet {
    moves: u64,
    /// The bits of `moves` that capture. Its other bits mean nothing.
    captures: u64,
    base: u16,
    stride: u16,
}

/// Gives the moves of `STAGES` to a sink.
struct Generator<'a, I, S, const STAGES: u8> {
    isa: I,
    position: &'a Chu,
    us: Colour,
    ours: &'a RotatedBitboards,
    theirs: &'a RotatedBitboards,
    /// A non-lion has just taken a lion, so some captures may be forbidden.
    lion_was_taken: bool,
    sink: &'a mut S,
}

/// All bits or none.
#[inline(always)]
pub(super) fn all_if(condition: bool) -> u64 {
    if condition { !0 } else { 0 }
}

#[inline(always)]
pub(super) fn generate<const STAGES: u8, I: Isa, S: Sink<Move>>(
    isa: I,
    position: &Chu,
    sink: &mut S,
) {
    let us = position.side;
    let mut generator = Generator::<I, S, STAGES> {
        isa,
        position,
        us,
        ours: &position.lines[us],
        theirs: &position.lines[!us],
        lion_was_taken: position.lion_taken != Square::NONE,
        sink,
    };
    generator.pawns();
    generator.steppers();
    generator.sliders();
    generator.double_movers();
}

impl<I: Isa, S: Sink<Move>, const STAGES: u8> Generator<'_, I, S, STAGES> {
    #[inline(always)]
    fn pawns(&mut self) {
        const fn ranks(count: usize) -> [Bitboard; 2] {
            [
                Bitboard::farthest_ranks(Colour::Sente, count),
                Bitboard::farthest_ranks(Colour::Gote, count),
            ]
        }
        // Every set here is of the squares that the pawns start from.
        let (position, us) = (self.position, self.us);
        let blocked = position.colours[us].backward(us) | const { &ranks(1) }[us];
        let pawns = position.pieces(us, Class::Pawn) & !blocked;
        let captures = position.colours[!us].backward(us);
        let pawn = Piece::pawn(us);
        for word in 0..3 {
            if pawns.0[word] == 0 {
                continue;
            }
            let first = Move::direct(Square::from_index(64 * word), star::PAWN_SLOT[us], false);
            let set = MoveSet {
                moves: pawns.0[word],
                captures: captures.0[word],
                base: first.word(),
                stride: 1,
            };
            let set = self.apply_lion_rules(set, self.lion_was_taken);
            let ends_in_zone = const { &ranks(5) }[us].0[word];
            if set.moves & ends_in_zone == 0 {
                self.emit(set);
                continue;
            }
            let deferred = position.deferred[us].index();
            let promotion_facts = PromotionFacts {
                starts_in_zone: const { &ranks(4) }[us].0[word],
                ends_in_zone,
                captures: set.captures,
                deferred: u64::from(deferred / 64 == word) << (deferred % 64),
                stuck: const { &ranks(2) }[us].0[word],
            };
            self.emit_with_promotions(pawn, set, promotion_facts);
        }
    }

    #[inline(always)]
    fn steppers(&mut self) {
        let (position, us) = (self.position, self.us);
        let mut steppers =
            position.colours[us] & (position.class(Class::Stepper) | position.class(Class::Royal));
        if STAGES == NOISY {
            // Only a stepper near an enemy or the zone can capture or promote.
            const NEAR_ZONE: [Bitboard; 2] = [
                Bitboard::farthest_ranks(Colour::Sente, 6),
                Bitboard::farthest_ranks(Colour::Gote, 6),
            ];
            steppers = steppers & (position.colours[!us].dilated().dilated() | NEAR_ZONE[us]);
        }
        self.single_movers::<false>(steppers);
    }

    #[inline(always)]
    fn sliders(&mut self) {
        self.single_movers::<true>(self.position.pieces(self.us, Class::Slider));
    }

    #[inline(always)]
    fn single_movers<const SLIDE: bool>(&mut self, pieces: Bitboard) {
        let (isa, position) = (self.isa, self.position);
        each_mover::<SLIDE, STAGES, I>(
            isa,
            position,
            pieces,
            #[inline(always)]
            |piece| self.direct_moves(piece),
        );
    }

    #[inline(always)]
    fn direct_moves(&mut self, piece_moves: PieceMoves) {
        let PieceMoves { from, moves, enemies } = piece_moves;
        let base = Move::direct(from, 0, false).word();
        let set = MoveSet { moves, captures: enemies, base, stride: Move::PATH_STRIDE };
        let set = self.apply_lion_rules(set, self.lion_was_taken);
        if piece_moves.touches(star::ZONE[self.us])
            && let piece = self.position.piece_on(from)
            && piece.can_promote()
        {
            self.emit_with_promotions(piece, set, self.position.promotion_facts(from, enemies));
        } else {
            self.emit(set);
        }
    }

    /// Lions, falcons and eagles.
    #[inline(always)]
    fn double_movers(&mut self) {
        let (position, us) = (self.position, self.us);
        let mut may_pass = true;
        for from in
            position.colours[us] & (position.class(Class::Lion) | position.class(Class::Raptor))
        {
            let piece = position.piece_on(from);
            let (mut friends, mut enemies) = (self.ours.star(from), self.theirs.star(from));
            let mut may_be_banned = self.lion_was_taken;
            if piece.is_lion() {
                friends |= self.ours.knight_slots(from);
                enemies |= self.theirs.knight_slots(from);
                may_be_banned =
                    position.pieces(!us, Class::Lion).any(|enemy| enemy.distance(from) == 2);
            }
            let direct = MoveSet {
                moves: position.attacks_from(from) & !friends,
                captures: enemies,
                base: Move::direct(from, 0, false).word(),
                stride: Move::PATH_STRIDE,
            };
            self.emit(self.apply_lion_rules(direct, may_be_banned));

            let first_steps = piece.gait().double & star::neighbours(from);
            let capturing_steps = first_steps & self.theirs.around(from);
            if STAGES & NOISY != 0 && capturing_steps != 0 {
                let set = self
                    .apply_lion_rules(self.two_steps(piece, from, capturing_steps), may_be_banned);
                self.push(set, set.moves, 0);
            }
            let empty = first_steps & !capturing_steps & !self.ours.around(from);
            if STAGES != NOISY && empty != 0 {
                let out = Direction::from_index(empty.trailing_zeros() as usize);
                let pass = Move::two_steps(from, out, out.opposite());
                if STAGES & QUIET != 0 && may_pass {
                    self.sink.push(pass);
                }
                // lishogi counts each way of spelling a direct move or a pass as a move.
                if STAGES & UNLIKELY != 0 && position.rules.is_lishogi() {
                    let set =
                        self.apply_lion_rules(self.two_steps(piece, from, empty), may_be_banned);
                    self.push(set, set.moves & !(u64::from(may_pass) << pass.path()), 0);
                }
                may_pass = false;
            }
        }
    }

    /// Every second step after each of `first_steps`.
    #[inline(always)]
    fn two_steps(&self, piece: Piece, from: Square, first_steps: u8) -> MoveSet {
        let mut moves = 0;
        for first in Direction::each(first_steps) {
            let via = from.step(first);
            let turns = if piece.is_lion() { !0 } else { first.bit() };
            let onward = turns & star::neighbours(via) & !self.ours.around(via);
            moves |= u64::from(onward | first.opposite().bit()) << (8 * first.index());
        }
        let origin = Direction::from_index(0);
        let base = Move::two_steps(from, origin, origin).word();
        MoveSet { moves, captures: !0, base, stride: Move::PATH_STRIDE }
    }

    /// Drops the captures that the lion rules forbid. The caller clears `may_be_banned` where it
    /// knows that there are none.
    #[inline(always)]
    fn apply_lion_rules(&self, mut set: MoveSet, may_be_banned: bool) -> MoveSet {
        if may_be_banned && set.moves & set.captures != 0 {
            std::hint::cold_path();
            let (isa, position) = (self.isa, self.position);
            set.moves ^= isa.enter(
                #[inline(always)]
                move || {
                    let mut forbidden = 0;
                    for bit in star::each(set.moves & set.captures) {
                        let mv = Move::from_word(set.base + bit as u16 * set.stride);
                        forbidden |= u64::from(!position.lion_rules_allow(isa, mv)) << bit;
                    }
                    forbidden
                },
            );
        }
        set
    }

    #[inline(always)]
    fn emit(&mut self, set: MoveSet) {
        self.push(set, set.moves & Self::wanted(set.captures, 0), 0);
    }

    #[inline(always)]
    fn emit_with_promotions(
        &mut self,
        piece: Piece,
        set: MoveSet,
        promotion_facts: PromotionFacts,
    ) {
        let (may_promote, may_decline) = self.position.rules.promotion_choices(promotion_facts);
        if STAGES & NOISY != 0 {
            self.push(set, set.moves & may_promote, Move::PROMOTES);
        }
        let pointless = may_promote & all_if(piece.gains_every_move());
        self.push(set, set.moves & may_decline & Self::wanted(set.captures, pointless), 0);
    }

    /// Which of the moves that do not promote belong to `STAGES`. `pointless` marks those that
    /// decline a promotion for no gain.
    #[inline(always)]
    fn wanted(captures: u64, pointless: u64) -> u64 {
        let searched =
            all_if(STAGES & NOISY != 0) & captures | all_if(STAGES & QUIET != 0) & !captures;
        searched & !pointless | all_if(STAGES & UNLIKELY != 0) & pointless
    }

    #[inline(always)]
    fn push(&mut self, set: MoveSet, moves: u64, flags: u16) {
        // Most pieces have quiet moves and few have others, so either way the branch predicts.
        if STAGES & QUIET != 0 || moves != 0 {
            self.sink.push_set(self.isa, moves, set.base | flags, set.stride);
        }
    }
}

impl Chu {
    /// The facts that decide promotion, for each direct move from `from`.
    #[inline(always)]
    pub(super) fn promotion_facts(&self, from: Square, captures: Slots) -> PromotionFacts {
        PromotionFacts {
            starts_in_zone: all_if(from.is_in_zone(self.side)),
            ends_in_zone: star::ZONE[self.side],
            captures,
            deferred: all_if(self.deferred[self.side] == from),
            stuck: star::LAST_RANK[self.side] & all_if(self.piece_on(from).is_pawn_or_lance()),
        }
    }
}
