//! Lazy SMP: threads search the same root, and help each other through the transposition table.

use std::sync::Arc;

use super::mates::MateSearch;
use super::playable::Playable;
use super::report::{PvLine, Report};
use super::request::Request;
use super::threads::{Helper, ThreadData, has_room_for};
use super::time::Control;
use super::time::TimeManager;
use super::tt::TranspositionTable;
use super::vote::elect;
use super::worker::Worker;
use crate::base::isa::Plain;
use crate::base::{ResourceError, Score};
use crate::mate::MateFinder;
use crate::nnue::{AccumulatorStack, Network};

const DEFAULT_HASH_MEGABYTES: usize = 16;

/// What lasts from move to move: the transposition table, the histories and the helper threads.
pub struct Searcher {
    tt: Arc<TranspositionTable>,
    megabytes: usize,
    data: Option<ThreadData>,
    mate_finder: MateFinder,
    network: Option<Arc<Network>>,
    helpers: Vec<Helper>,
    /// Nothing has been searched since the last clearing.
    is_fresh: bool,
}

impl Searcher {
    /// One thread and a small table.
    pub fn new() -> Self {
        Self {
            tt: table(DEFAULT_HASH_MEGABYTES).expect("out of memory"),
            megabytes: DEFAULT_HASH_MEGABYTES,
            data: None,
            mate_finder: MateFinder::new().expect("out of memory"),
            network: None,
            helpers: Vec::new(),
            is_fresh: true,
        }
    }

    /// Readies so many threads for a game, the caller's among them, so that the first search need
    /// not do that on its clock. On an error, no more threads stay than there were.
    pub fn prepare<G: Playable>(&mut self, threads: usize) -> Result<(), ResourceError> {
        G::embedded();
        let before = self.helpers.len();
        self.start_threads::<G>(threads).inspect_err(|_| self.helpers.truncate(before))
    }

    fn start_threads<G: Playable>(&mut self, threads: usize) -> Result<(), ResourceError> {
        let ensure = |holds: bool| holds.then_some(()).ok_or(ResourceError::ThreadMemory(threads));
        self.helpers.truncate(threads.saturating_sub(1));
        ensure(ThreadData::fit::<G>(&mut self.data).is_some())?;
        for index in 0..threads.saturating_sub(1) {
            if index == self.helpers.len() {
                ensure(has_room_for(index + 1))?;
                self.helpers.push(Helper::spawn()?);
            }
            let fits = self.helpers[index].run(|data| ThreadData::fit::<G>(data).is_some());
            ensure(fits.recv() == Ok(true))?;
        }
        ensure(self.helpers.is_empty() || has_room_for(threads))
    }

    /// On an error, the table keeps its size. It is emptied either way.
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), ResourceError> {
        // The old table goes first, since there may not be room for two.
        self.tt = table(0)?;
        let fitting = table(megabytes).ok().filter(|_| has_room_for(self.helpers.len() + 1));
        let Some(tt) = fitting else {
            self.tt = table(self.megabytes)?;
            return Err(ResourceError::Memory(megabytes));
        };
        (self.tt, self.megabytes) = (tt, megabytes);
        Ok(())
    }

    /// The network takes the place of the embedded one for its game. Earlier searches are forgotten.
    pub fn set_network(&mut self, network: Option<Arc<Network>>) {
        self.network = network;
        self.clear();
    }

    /// The network's opinion of a position, with no search.
    pub fn evaluate<G: Playable>(&self, position: &G) -> Score {
        AccumulatorStack::new(self.network.as_deref()).evaluate(Plain, position, 0)
    }

    /// Searches each of a node's moves to `depth`, and gives the scores that are within `margin` of
    /// the best.
    #[cfg(any(test, feature = "tune"))]
    pub fn score_moves<G: Playable>(
        &mut self,
        node: &super::SampledNode<G>,
        depth: i32,
        margin: Score,
    ) -> Vec<Option<Score>> {
        self.is_fresh = false;
        self.tt.begin_search();
        let moves = node.moves.iter().map(|&(mv, _)| mv).collect();
        let game = crate::game::GameLine::new(node.position);
        let (request, control) = (Request::among(game, moves, Default::default()), Control::new());
        let data = ThreadData::fit::<G>(&mut self.data).expect("out of memory");
        Worker::new(&request, &control, None, &self.tt, self.network.as_deref(), data)
            .score_root_moves(depth, margin)
    }

    /// Forgets all earlier searches. The threads share the work.
    pub fn clear(&mut self) {
        if std::mem::replace(&mut self.is_fresh, true) {
            return;
        }
        let parts = self.helpers.len() + 1;
        let clear_part = |part| {
            let tt = Arc::clone(&self.tt);
            move |data: &mut Option<ThreadData>| {
                tt.clear(part, parts);
                data.iter_mut().for_each(ThreadData::clear);
            }
        };
        let helpers = self.helpers.iter().zip(1..);
        let pending: Vec<_> = helpers.map(|(helper, part)| helper.run(clear_part(part))).collect();
        clear_part(0)(&mut self.data);
        self.mate_finder.clear();
        pending.into_iter().for_each(|done| _ = done.recv());
    }

    /// Searches on this thread and the helpers. `on_report` hears of each iteration but the last,
    /// which is the result. The result has a line if the request has a move.
    pub fn search<G: Playable>(
        &mut self,
        request: Request<G>,
        control: &Arc<Control>,
        on_report: &mut dyn FnMut(&Report<G::Move>),
    ) -> Report<G::Move> {
        self.is_fresh = false;
        self.tt.begin_search();
        control.begin();
        let request = Arc::new(request);
        let start = |helper: &Helper| {
            let (request, control) = (Arc::clone(&request), Arc::clone(control));
            let (tt, network) = (Arc::clone(&self.tt), self.network.clone());
            helper.run(move |data| {
                let data = ThreadData::fit::<G>(data)?;
                let mut worker =
                    Worker::new(&request, &control, None, &tt, network.as_deref(), data);
                Some(worker.iterative_deepening(&mut |_| {}))
            })
        };
        let pending: Vec<_> = self.helpers.iter().map(start).collect();

        let timer =
            TimeManager::new(request.limits, request.game.position().ply(), G::TYPICAL_PLIES);
        let data = ThreadData::fit::<G>(&mut self.data).expect("out of memory");
        let network = self.network.as_deref();
        let mut worker = Worker::new(&request, control, Some(timer), &self.tt, network, data);
        worker.mate_search = request.uses_solver.then(|| MateSearch::new(&mut self.mate_finder));
        let mut answers = vec![worker.iterative_deepening(on_report)];
        control.finish();
        let is_sound = |lines: &Vec<PvLine<G::Move>>| {
            lines.first().is_none_or(|line| !worker.refuted.contains(&line.moves[0]))
        };
        answers.extend(pending.into_iter().filter_map(|lines| lines.recv().ok()?).filter(is_sound));
        // Only the main thread is sure to have all the lines, at the depth asked for.
        let is_open = request.multi_pv <= 1 && request.limits.depth.is_none();
        let voters = answers.iter().take_while(|_| is_open);
        let elected = elect(&voters.map_while(|lines| lines.first()).collect::<Vec<_>>());
        worker.report(answers.swap_remove(elected))
    }
}

fn table(megabytes: usize) -> Result<Arc<TranspositionTable>, ResourceError> {
    TranspositionTable::new(megabytes).map(Arc::new).ok_or(ResourceError::Memory(megabytes))
}
