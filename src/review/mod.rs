//! Judges every move of a game, and reports it as an annotated record or a web page.
//!
//! ```
//! use shishi::record::{Overrides, Records, Style};
//! use shishi::review::{Effort, Judge, Mark, Review, page};
//! use shishi::{Engine, StopSignal};
//!
//! let (mut engine, stop) = (Engine::new(), StopSignal::default());
//! let text = "position startpos moves 7g7f 3c3d 8h3c+";
//! for record in Records::from_text(text, Overrides::default())? {
//!     let mut review = Review::new(record?);
//!     let judge = Judge::new(&review.record, Effort::Nodes(2000), &stop);
//!     for (index, judgement) in review.judgements.iter_mut().enumerate() {
//!         *judgement = judge.judge(&mut engine, index)?;
//!     }
//!     assert_eq!(review.judgements[2].as_ref().unwrap().mark(), Some(Mark::Blunder));
//!     assert!(page(&[review], Style::Western).contains("B-3c+"));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod annotation;
mod appraisal;
mod effort;
mod game_review;
mod judge;
mod judgement;
mod page;
pub(crate) mod page_data;

pub use effort::Effort;
pub use game_review::Review;
pub use judge::Judge;
pub use judgement::{Continuation, Judgement, Mark, MateFault};
pub use page::page;
