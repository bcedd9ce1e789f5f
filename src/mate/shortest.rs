//! Finds a mate, and then ever shorter ones.

use super::dfpn::{Dfpn, RootResult};
use super::problem::Problem;
use super::pv::{self, Pv, TABLE_ONLY};
use super::result::{INFINITE_PLIES, MAX_PLIES, Plies};
use super::tt::SearchId;
use crate::game::Mating;

/// The nodes that the main search spends before the iterative deepening gets its first share.
const FIRST_BUDGET: u64 = 20_000;
/// Iterative deepening from the shortest length gets one node in this many.
const DEEPENING_SHARE: u64 = 16;
/// A pass that shortens the line from its end gets about one node in this many.
const REFINING_SHARE: u64 = 4;

/// It is proved that there is none.
pub struct NoMate;

/// The shortest mate found before a stop. `on_mate` hears of each new one, and says whether to look
/// for a shorter.
pub fn search<G: Mating>(
    dfpn: &mut Dfpn<G>,
    problem: &Problem<G>,
    mut on_mate: impl FnMut(&mut Dfpn<G>, &Pv<G::Move>) -> bool,
) -> Result<Option<Pv<G::Move>>, NoMate> {
    let (root, mut best) = (&problem.position, None::<Pv<G::Move>>);
    // A shorter mate than the best so far has a length in `lower..upper`. The main search lowers
    // the upper bound. It can overlook a short mate for long, so iterative deepening raises the
    // lower one.
    let mut lower = Plies::from(root.side() == problem.attacker);
    let mut upper = MAX_PLIES + 1 + lower;
    // A length that holds whichever drops are futile, once a mate is proved.
    let mut full_plies = None::<Plies>;
    let mut deepening_nodes = 0;
    while !dfpn.is_stopped() {
        let nodes = dfpn.nodes();
        let owed = (nodes / DEEPENING_SHARE).saturating_sub(deepening_nodes);
        let deepens = nodes >= FIRST_BUDGET && owed > 0 && lower.saturating_add(2) < upper;
        let answer = if lower >= upper {
            None
        } else if deepens {
            let answer = dfpn.attempt(root, lower, SearchId::of_limit(lower), 2 * owed + 1);
            deepening_nodes += dfpn.nodes() - nodes;
            Some(answer)
        } else {
            Some(dfpn.attempt(root, upper - 2, SearchId::MAIN, FIRST_BUDGET.max(nodes)))
        };
        let budget = match answer {
            None => u64::MAX,
            Some(RootResult::Disproven { plies: INFINITE_PLIES }) if full_plies.is_none() => {
                return Err(NoMate);
            }
            Some(RootResult::Disproven { plies }) => {
                lower = plies.saturating_add(2);
                continue;
            }
            Some(RootResult::Proven { proof, .. }) => {
                upper = proof.plies;
                let known = full_plies.unwrap_or(INFINITE_PLIES);
                full_plies = Some(known.min(proof.full_plies));
                TABLE_ONLY
            }
            Some(RootResult::Unknown) if deepens || full_plies.is_none() => continue,
            Some(RootResult::Unknown) => nodes / (REFINING_SHARE * u64::from(upper)) + 1,
        };
        if let Some(pv) = full_plies.and_then(|limit| pv::extract(dfpn, problem, limit, budget)) {
            upper = upper.min(pv.moves.len() as Plies);
            if best.as_ref().is_none_or(|best| pv.improves_on(best))
                && pv::never_repeats(problem, &pv.moves)
            {
                let is_new = best.as_ref().is_none_or(|best| best.moves != pv.moves);
                let pv = best.insert(pv);
                if is_new && !on_mate(dfpn, pv) || pv.is_exact {
                    break;
                }
            }
        }
        if budget == u64::MAX {
            break;
        }
    }
    Ok(best)
}
