//! What particular clients and opponents need, and how each is recognised. Nothing else in the
//! protocols or the engine depends on who is at the other end.

use std::time::Duration;

use super::dialect::Dialect;
use crate::engine::{Constraints, Declaration};
use crate::game::Reason;

/// All that the programs at the other end need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Needs {
    pub play: Constraints,
    /// The main time of `go ponder` has the byoyomi in it.
    pub ponder_time_includes_byoyomi: bool,
    /// An illegal first move that only passes the turn, and must not be objected to.
    pub dummy_move: Option<&'static str>,
    /// Wins that it would be a forfeit to claim.
    pub disputed_wins: &'static [Reason],
    /// Phrases that no line may contain.
    pub fatal_phrases: &'static [&'static str],
}

/// A pattern for a line: its first word, and then how some later words begin, in order.
type Pattern = &'static str;

struct Profile {
    dialect: Dialect,
    /// Runs of successive lines, any of which identifies it. With none, it is always assumed.
    signatures: &'static [&'static [Pattern]],
    /// A line that shows, for good, that this is another program.
    never_sends: Option<Pattern>,
    /// A line after which it has to be recognised again.
    leaves_at: Option<Pattern>,
    needs: fn(&mut Needs),
}

const fn any_client_of(dialect: Dialect) -> Profile {
    Profile { dialect, signatures: &[], never_sends: None, leaves_at: None, needs: |_| {} }
}

/// It names the game only after `isready`, goes straight on to play, and always gives a time.
const LISHOGI_BOT: Profile = Profile {
    signatures: &[
        &["isready", "setoption USI_Variant", "position moves", "go movetime"],
        &["isready", "setoption USI_Variant", "position moves", "go btime wtime"],
    ],
    never_sends: Some("usinewgame"),
    needs: |needs| {
        // It posts whatever follows `bestmove` as a move, and stalls when the server refuses that.
        needs.play.may_resign = false;
        needs.play.declaration = Declaration::Awarded;
        // Between bots, the server holds each move for 750 ms. The rest is for the network, since
        // the bot's own allowance vanishes when it rounds a negative time up to 0.
        needs.play.surcharge = Duration::from_millis(900);
        // In byoyomi the server shows the period as the main time. The bot takes it off again,
        // except when it ponders.
        needs.ponder_time_includes_byoyomi = true;
    },
    ..any_client_of(Dialect::Usi)
};

/// UCI has no word for resigning or declaring, and cutechess-cli takes one for an illegal move.
const CUTECHESS_UCI: Profile = Profile {
    needs: |needs| {
        needs.play.may_resign = false;
        needs.play.declaration = Declaration::Ignored;
        // Its `st` has no margin unless the user sets one.
        needs.play.enforces_move_time = true;
    },
    ..any_client_of(Dialect::Uci)
};

/// It has no board to click on, and gives gote the first move by a move from chess.
const CUTECHESS_XBOARD: Profile = Profile {
    signatures: &[&["rejected highlight"], &["variant shogi", "force", "b2b3"]],
    needs: |needs| {
        // It scores a declaration as a false claim.
        needs.play.declaration = Declaration::Ignored;
        needs.dummy_move = Some("b2b3");
    },
    ..any_client_of(Dialect::XBoard)
};

/// XBoard and WinBoard do not say whether their referee is on.
const XBOARD: Profile = Profile {
    needs: |needs| {
        needs.play.has_xboard_graph = true;
        needs.play.referee.self_check_forfeits = true;
        needs.play.referee.stalemate_draws = true;
        needs.play.referee.disputes_counter_strikes = true;
        // The referee knows neither bare kings nor banned repetitions.
        needs.disputed_wins = &[Reason::BareKing, Reason::Perpetual, Reason::NoMove];
        // It takes these for a shell's complaint, and drops the engine.
        needs.fatal_phrases = &[
            "not found",
            "No such file",
            "Permission denied",
            "can't alloc",
            "unknown host",
            "No remote directory",
        ];
    },
    ..any_client_of(Dialect::XBoard)
};

/// An opponent whose `Promote on entry` is on by default, and that refuses any other promotion.
const HACHU: Profile = Profile {
    signatures: &[&["name HaChu"]],
    leaves_at: Some("new"),
    needs: |needs| needs.play.presumes_promote_on_entry = true,
    ..any_client_of(Dialect::XBoard)
};

const PROFILES: &[Profile] = &[LISHOGI_BOT, CUTECHESS_UCI, CUTECHESS_XBOARD, XBOARD, HACHU];

/// Tells from a conversation's lines who is at the other end.
pub struct Recogniser {
    candidates: Vec<PossibleClient>,
}

struct PossibleClient {
    profile: &'static Profile,
    /// For each signature, how many of its lines have just come.
    matched: Vec<usize>,
    is_present: bool,
}

impl Recogniser {
    pub fn new(dialect: Dialect) -> Self {
        let profiles = PROFILES.iter().filter(|profile| profile.dialect == dialect);
        let candidates = profiles.map(|profile| PossibleClient {
            profile,
            matched: vec![0; profile.signatures.len()],
            is_present: profile.signatures.is_empty(),
        });
        Self { candidates: candidates.collect() }
    }

    pub fn needs(&self) -> Needs {
        let mut needs = Needs {
            play: Constraints::default(),
            ponder_time_includes_byoyomi: false,
            dummy_move: None,
            disputed_wins: &[],
            fatal_phrases: &[],
        };
        for candidate in self.candidates.iter().filter(|candidate| candidate.is_present) {
            (candidate.profile.needs)(&mut needs);
        }
        needs
    }

    /// The needs from this line on, if it changes them.
    pub fn hear(&mut self, line: &str) -> Option<Needs> {
        let before = self.needs();
        let fits_line = |pattern: Pattern| fits(pattern, line);
        self.candidates.retain(|candidate| !candidate.profile.never_sends.is_some_and(fits_line));
        for PossibleClient { profile, matched, is_present } in &mut self.candidates {
            *is_present &= !profile.leaves_at.is_some_and(fits_line);
            for (signature, matched) in profile.signatures.iter().zip(matched) {
                let goes_on = signature.get(*matched).copied().is_some_and(fits_line);
                *matched =
                    if goes_on { *matched + 1 } else { usize::from(fits_line(signature[0])) };
                *is_present |= *matched == signature.len();
            }
        }
        Some(self.needs()).filter(|&needs| needs != before)
    }
}

fn fits(pattern: Pattern, line: &str) -> bool {
    let (mut wanted, mut words) = (pattern.split(' '), line.split(' '));
    let begins = |word: &str, start: &str| {
        word.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
    };
    wanted.next() == words.next() && wanted.all(|start| words.any(|word| begins(word, start)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(dialect: Dialect, lines: &str) -> Constraints {
        let mut recogniser = Recogniser::new(dialect);
        let first = recogniser.needs();
        lines.split("; ").fold(first, |needs, line| recogniser.hear(line).unwrap_or(needs)).play
    }

    #[test]
    fn lishogi_bot_is_known_by_its_first_go_and_no_gui_is_taken_for_it() {
        let is_bot = |lines: String| !after(Dialect::Usi, &lines).surcharge.is_zero();
        let variant = "setoption name USI_Variant value shogi";
        let timed = "position startpos moves 7g7f; go btime 0 wtime 0 byoyomi 5000";
        let untimed = "position startpos moves; go movetime 1000";
        assert!(is_bot(format!("usi; isready; {variant}; {timed}")));
        assert!(is_bot(format!("usi; isready; {variant}; {untimed}; {timed}")));

        assert!(!is_bot(format!("usi; {variant}; isready; usinewgame; {timed}")));
        assert!(!is_bot(format!("usi; {variant}; isready; {timed}")));
        assert!(!is_bot(format!("usi; isready; {variant}; isready; {timed}")));
        assert!(!is_bot(format!("usi; usinewgame; isready; {variant}; {timed}")));
        assert!(!is_bot(format!("usi; isready; {variant}; position startpos moves; go depth 9")));
    }

    #[test]
    fn hachu_is_known_by_name_for_one_game() {
        let is_hachu = |lines| after(Dialect::XBoard, lines).presumes_promote_on_entry;
        assert!(is_hachu("new; name HaChu 0.21") && is_hachu("new; name hachu.exe; go"));
        assert!(!is_hachu("new; name Sjaak II") && !is_hachu("name HaChu 0.21; new"));
    }
}
