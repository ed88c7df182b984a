//! Progress on standard error: a bar on a terminal, and occasional plain lines in a log.

use std::sync::atomic::{AtomicU64, Ordering};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use crate::terminal;

const SECONDS_BETWEEN_LINES: u64 = 15;

/// The progress of one job. The bar goes away when this is dropped.
pub struct Progress {
    bar: ProgressBar,
    /// When the last plain line was written, in seconds from the start.
    last_line: AtomicU64,
}

impl Progress {
    /// A job of `total` steps. With a total of 0, which means unknown, the steps are only counted.
    pub fn new(label: &str, total: usize) -> Self {
        let template = match total {
            0 => "{prefix} {spinner} {human_pos}",
            _ => "{prefix} {wide_bar} {percent:>3}%  ETA {eta}",
        };
        let bar = ProgressBar::new(total as u64)
            .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
            .with_prefix(terminal::printable(label).into_owned())
            .with_finish(ProgressFinish::AndClear);
        Self {
            bar,
            last_line: AtomicU64::new(0),
        }
    }

    /// Counts `steps` more as done.
    pub fn advance(&self, steps: usize) {
        self.bar.inc(steps as u64);
        let now = self.bar.elapsed().as_secs();
        let due = self.last_line.load(Ordering::Relaxed) + SECONDS_BETWEEN_LINES;
        if now >= due && self.bar.is_hidden() {
            self.last_line.store(now, Ordering::Relaxed);
            terminal::note(&self.plain_line());
        }
    }

    /// Writes a line that stays, above the bar.
    pub fn log(&self, message: &str) {
        self.bar.suspend(|| terminal::note(message));
    }

    /// Removes the bar.
    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }

    fn plain_line(&self) -> String {
        let (label, done) = (self.bar.prefix(), self.bar.position());
        match self.bar.length() {
            Some(total @ 1..) => {
                let percent = 100 * done.min(total) / total;
                format!("{label}: {percent}%, ETA {}", HumanDuration(self.bar.eta()))
            }
            _ => format!("{label}: {}", HumanCount(done)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_line_has_the_share_done_and_an_eta() {
        let progress = Progress::new("Training", 8);
        progress.advance(2);
        assert!(progress.plain_line().starts_with("Training: 25%, ETA "));
    }
}
