//! Spreads batches over the threads, and hands their results on in order.
//!
//! Each thread reads a batch, works on it and writes whatever is next in line, so that the
//! number of threads is the number of busy cores.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

/// The results that wait for an earlier one, and where they go.
struct Line<T, F> {
    waiting: BTreeMap<usize, Result<T>>,
    next: usize,
    consume: F,
}

impl<T, F: FnMut(T) -> Result<()>> Line<T, F> {
    fn join(&mut self, place: usize, result: Result<T>) -> Result<()> {
        self.waiting.insert(place, result);
        // After an error `next` stays where it is, so nothing more is consumed.
        while let Some(result) = self.waiting.remove(&self.next) {
            (self.consume)(result?)?;
            self.next += 1;
        }
        Ok(())
    }
}

/// Gives `consume` the result of `work` on each item, in order, up to the first error.
pub fn map_in_order<I, T: Send>(
    items: impl Iterator<Item = Result<I>> + Send,
    work: impl Fn(I) -> Result<T> + Sync,
    consume: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let threads = rayon::current_num_threads();
    let items = Mutex::new(Some(items.enumerate()));
    let has_stopped = AtomicBool::new(false);
    let take = || {
        let mut items = lock(&items);
        let item = items
            .as_mut()
            .filter(|_| !has_stopped.load(Relaxed))?
            .next();
        // Reading on after an error could wait for ever on a pipe.
        items.take_if(|_| !matches!(item, Some((_, Ok(_)))));
        item
    };
    let line = Mutex::new(Line {
        waiting: BTreeMap::new(),
        next: 0,
        consume,
    });
    let moved = Condvar::new();
    let serve = || -> Result<()> {
        while let Some((place, item)) = take() {
            let result = item.and_then(&work);
            let mut line = lock(&line);
            line.join(place, result)?;
            moved.notify_all();
            // One slow batch must not let the others fill the memory.
            drop(moved.wait_while(line, |line| {
                line.waiting.len() > threads && !has_stopped.load(Relaxed)
            }));
        }
        Ok(())
    };
    let outcomes = rayon::broadcast(|_| {
        let outcome = catch_unwind(AssertUnwindSafe(serve));
        if !matches!(outcome, Ok(Ok(()))) {
            // Under the lock, or a thread that is about to wait could miss it.
            let _line = lock(&line);
            has_stopped.store(true, Relaxed);
            moved.notify_all();
        }
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    });
    outcomes.into_iter().collect()
}

/// A panic in one thread is passed on by the pool, so the others need only come to an end.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use anyhow::ensure;

    use super::*;

    fn consumed(items: impl Iterator<Item = u64> + Send, bad: u64) -> (Vec<u64>, Result<()>) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build();
        let work = |item| {
            std::thread::sleep(std::time::Duration::from_micros(item % 7 * 100));
            ensure!(item < bad, "item {item}");
            Ok(item)
        };
        let mut results = Vec::new();
        let consume = |item| {
            results.push(item);
            Ok(())
        };
        let outcome = (pool.unwrap()).install(|| map_in_order(items.map(Ok), work, consume));
        (results, outcome)
    }

    #[test]
    fn results_come_in_order() {
        let (results, outcome) = consumed(0..100, u64::MAX);
        assert!(outcome.is_ok());
        assert_eq!(results, Vec::from_iter(0..100));
    }

    #[test]
    fn the_first_error_ends_an_endless_input() {
        let (results, outcome) = consumed(0.., 40);
        assert_eq!(outcome.unwrap_err().to_string(), "item 40");
        assert_eq!(results, Vec::from_iter(0..40));
    }
}
