//! Keeps what the encoder made of recent forms, since a text repeats most of its words.
//!
//! The CPU's kernels give a form the same numbers in any batch, so the cache changes no result.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use burn::tensor::{Device, Tensor};
use lru::LruCache;

use super::forms::{Form, Forms};
use super::input::MAX_WORD;
use super::kernels::with_rows;
use super::memory::Source;
use super::sequences::Sequences;
use super::tensors::matrix;

/// The most numbers to keep: 16 MB, or about 2,500 English forms of the default model.
const CAPACITY: usize = 4 << 20;

/// Threads share one.
pub struct FormCache(Mutex<Shelf>);

struct Shelf {
    entries: LruCache<Box<str>, Arc<Entry>, foldhash::fast::RandomState>,
    numbers: usize,
}

struct Entry {
    source: Arc<Source>,
    /// The annotations, and then the form's vector.
    rows: Vec<f32>,
}

impl Default for FormCache {
    fn default() -> Self {
        Self(Mutex::new(Shelf {
            entries: LruCache::unbounded_with_hasher(Default::default()),
            numbers: 0,
        }))
    }
}

impl FormCache {
    /// The forms' encodings, of which `read` makes those that are not kept. It computes on the CPU.
    pub fn get(&self, forms: &[Form], read: impl FnOnce(&[Form]) -> Forms) -> Forms {
        let mut shelf = self.lock();
        let kept: Vec<_> = (forms.iter())
            .map(|form| shelf.entries.get(form.text).cloned())
            .collect();
        drop(shelf);

        let missing = forms.iter().zip(&kept).filter(|(_, kept)| kept.is_none());
        let missing: Vec<Form> = missing.map(|(&form, _)| form).collect();
        let new = match missing.is_empty() {
            true => Vec::new(),
            false => split(read(&missing)),
        };
        self.lock().keep(&missing, &new);

        let mut new = new.into_iter();
        let entries = kept
            .into_iter()
            .filter_map(|kept| kept.or_else(|| new.next()));
        join(&entries.collect::<Vec<_>>())
    }

    fn lock(&self) -> MutexGuard<'_, Shelf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shelf {
    fn keep(&mut self, forms: &[Form], entries: &[Arc<Entry>]) {
        // The text of an endless form would take up room that is not counted.
        let is_short = |form: &Form| form.text.len() <= MAX_WORD * char::MAX_LEN_UTF8;
        for (form, entry) in forms.iter().zip(entries).filter(|(form, _)| is_short(form)) {
            // Another thread may have read the form meanwhile.
            if self.entries.put(form.text.into(), entry.clone()).is_none() {
                self.numbers += entry.rows.len();
            }
        }
        while self.numbers > CAPACITY
            && let Some((_, oldest)) = self.entries.pop_lru()
        {
            self.numbers -= oldest.rows.len();
        }
    }
}

fn split(forms: Forms) -> Vec<Arc<Entry>> {
    with_rows(
        [forms.annotations, forms.vectors],
        |[annotations, vectors]| {
            let entry = |(form, source)| {
                let span = forms.sequences.span(form);
                let mut rows = Vec::with_capacity((span.len() + 1) * vectors.width);
                span.for_each(|position| rows.extend_from_slice(annotations.row(position)));
                rows.extend_from_slice(vectors.row(form));
                Arc::new(Entry { source, rows })
            };
            forms.sources.into_iter().enumerate().map(entry).collect()
        },
    )
}

fn join(entries: &[Arc<Entry>]) -> Forms {
    let sequences = Sequences::from_lengths(entries.iter().map(|entry| entry.source.pieces.len()));
    let width = entries[0].rows.len() / (sequences.span(0).len() + 1);
    let stack = |height: usize, part: fn(&[f32], usize) -> &[f32]| -> Tensor<2> {
        let mut values = Vec::with_capacity(height * width);
        for Entry { rows, .. } in entries.iter().map(Arc::as_ref) {
            values.extend_from_slice(part(rows, rows.len() - width));
        }
        matrix(values, [height, width], &Device::flex())
    };
    Forms {
        sources: entries.iter().map(|entry| entry.source.clone()).collect(),
        annotations: stack(sequences.positions(), |rows, last| &rows[..last]),
        vectors: stack(entries.len(), |rows, last| &rows[last..]),
        sequences,
    }
}

#[cfg(test)]
mod tests {
    use super::super::memory::Piece;
    use super::*;

    /// Gets forms of one piece each, whose every number is their own, and gives those it read.
    fn fetch(cache: &FormCache, numbers: &[u8]) -> Vec<u8> {
        const WIDTH: usize = CAPACITY / 6;
        let fill = |numbers: &[u8]| {
            let values = numbers
                .iter()
                .flat_map(|&number| vec![f32::from(number); WIDTH]);
            matrix(values.collect(), [numbers.len(), WIDTH], &Device::flex())
        };
        let texts: Vec<String> = numbers.iter().map(u8::to_string).collect();
        let forms: Vec<Form> = (texts.iter())
            .map(|text| Form {
                text,
                own_tag: None,
            })
            .collect();
        let mut read = Vec::new();
        let found = cache.get(&forms, |missing| {
            read.extend(missing.iter().map(|form| form.text.parse::<u8>().unwrap()));
            let source = Source {
                pieces: vec![Piece::Character('a')],
                ..Source::default()
            };
            Forms {
                sources: std::iter::repeat_n(Arc::new(source), read.len()).collect(),
                sequences: Sequences::singles(read.len()),
                annotations: fill(&read),
                vectors: -fill(&read),
            }
        });
        assert!(found.annotations.into_data() == fill(numbers).into_data());
        assert!(found.vectors.into_data() == (-fill(numbers)).into_data());
        read
    }

    #[test]
    fn it_keeps_the_most_recent_forms_that_fit() {
        // Each form takes a third of the room.
        let cache = FormCache::default();
        assert_eq!(fetch(&cache, &[1, 2, 3]), [1, 2, 3]);
        assert_eq!(fetch(&cache, &[3, 4, 1]), [4]);
        assert_eq!(fetch(&cache, &[1, 2, 4]), [2]);
        assert_eq!(fetch(&cache, &[3]), [3]);
    }
}
