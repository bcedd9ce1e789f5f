//! The short cuts for checks and defences obey the lion rules, in every rule set and amendment.

use super::*;
use crate::game::board_text::board_field;

/// `lishogi`, and `classic` with each choice of amendments.
fn random_rules(rng: &mut fastrand::Rng) -> chu::Rules {
    let set = if rng.u8(..4) == 0 { RuleSet::Lishogi } else { RuleSet::Classic };
    chu::Rules { set, promote_on_entry: rng.bool(), okazaki: rng.bool(), allow_repeats: rng.bool() }
}

/// A king hemmed into a corner of either camp. A quarter of these follow the capture of a lion.
fn lion_corner(rng: &mut fastrand::Rng) -> Chu {
    let names: Vec<_> = "N N N +O +O O O O +H +H +D +D H D P I E +E K G R".split(' ').collect();
    let (mut board, top) = (vec![None; 144], if rng.u8(..4) == 0 { 7 } else { 0 });
    let (rows, columns) = (rng.usize(3..=5), rng.usize(3..=5));
    for _ in 0..rng.usize(3..12) {
        let name = names[rng.usize(..names.len())];
        let name = if rng.bool() { name.to_owned() } else { name.to_lowercase() };
        board[(top + rng.usize(..rows)) * 12 + rng.usize(..columns)] = Some(name);
    }
    board[(top + rng.usize(..2)) * 12 + rng.usize(..2)] = Some("k".to_owned());
    let lion_field = match rng.u8(..4) {
        0 => format!(
            "{}{}",
            12 - rng.usize(..columns),
            char::from(b'a' + (top + rng.usize(..rows)) as u8)
        ),
        _ => "-".to_owned(),
    };
    let sfen = format!("{} b {lion_field} 1", board_field(&board, 12));
    Chu::from_text(&sfen, Notation::Usi, random_rules(rng)).unwrap()
}

/// Also tries the defences to each check that takes a lion, which a random walk seldom picks.
fn compare_mates_in_one(positions: &[Chu]) {
    let (mut mates, mut quick_mates, mut banned_flights) = (0, 0, 0);
    for position in positions {
        let sfen = position.to_text(Notation::Usi);
        let is_mate = Exhaustive::default().shortest(position, 1).is_some();
        let found = position.exact_mate_in_one(Plain, &mut || false).ok();
        assert_eq!(found.is_some(), is_mate, "{sfen}");
        let quick = (!position.in_check(Plain)).then(|| position.mate_in_one(Plain)).flatten();
        found.into_iter().chain(quick).for_each(|mv| assert_mating_line(position, &[mv]));
        mates += usize::from(is_mate);
        quick_mates += usize::from(quick.is_some());
        position.checks(Plain, &mut |check| {
            if position.victims(check.mv).iter().any(|victim| victim.is_lion()) {
                let checked = position.after(check.mv);
                let legal = checked.all_defences();
                banned_flights += usize::from(has_banned_flight(&checked));
                checked.defences(Plain, &mut |it| assert!(legal.contains(&it.mv), "{sfen}"));
            }
        });
    }
    assert!(mates > positions.len() / 20 && quick_mates > 0, "{mates} {quick_mates}");
    assert!(banned_flights > 0, "the sample lacks the case that matters most");
}

/// Whether the king stands next to an unprotected lion that it may not take.
fn has_banned_flight(checked: &Chu) -> bool {
    let (Some(king), attacker) = (checked.king(checked.side()), !checked.side()) else {
        return false;
    };
    checked.pieces(attacker, chu::Class::Lion).any(|lion| {
        lion.distance(king) == 1
            && !checked.is_attacked(Plain, lion, attacker)
            && !checked.moves().iter().any(|mv| (mv.from(), mv.to()) == (king, lion))
    })
}

fn compare_all(count: usize) {
    let corners = sample(count, lion_corner);
    compare_mates_in_one(&corners);
    compare_lists(&corners[..count / 10], cannot_matter);
    let counts = compare(&corners[..count / 20], 3, 2);
    assert!(counts.within_depth > count / 200 && counts.no_mate > count / 400, "{counts:?}");
    println!("{counts:?}");
}

#[test]
fn lion_corners_agree_with_the_exhaustive_search() {
    compare_all(2000);
}

#[test]
#[ignore = "takes minutes"]
fn many_lion_corners_agree_with_the_exhaustive_search() {
    compare_all(200_000);
}
