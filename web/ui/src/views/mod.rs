//! The tabs.

mod compare;
mod explore;
mod files;
mod lessons;
mod train;

pub use compare::Compare;
pub use explore::explore;
pub use files::Files;
pub use lessons::lessons;
pub use train::Train;
