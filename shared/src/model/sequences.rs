//! Batches of sequences without padding.

use std::ops::Range;
use std::sync::Arc;

/// How the rows of a matrix divide into sequences that lie end to end. The lengths do the work
/// of a padding mask: no position outside a sequence exists, so none is read or computed.
#[derive(Clone, Debug)]
pub struct Sequences {
    bounds: Arc<[usize]>,
}

impl Sequences {
    /// Sequences of these lengths, each at least 1.
    pub fn from_lengths(lengths: impl IntoIterator<Item = usize>) -> Self {
        let ends = lengths.into_iter().scan(0, |end, length| {
            *end += length;
            Some(*end)
        });
        Self {
            bounds: std::iter::once(0).chain(ends).collect(),
        }
    }

    /// One sequence for each row.
    pub fn singles(count: usize) -> Self {
        Self {
            bounds: (0..=count).collect(),
        }
    }

    /// The number of sequences.
    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The number of rows in all of them.
    pub fn positions(&self) -> usize {
        self.bounds[self.count()]
    }

    /// Where each sequence begins, and then where the last ends.
    #[cfg(feature = "gpu")]
    pub fn bounds(&self) -> &[usize] {
        &self.bounds
    }

    /// The rows of one sequence.
    pub fn span(&self, sequence: usize) -> Range<usize> {
        self.bounds[sequence]..self.bounds[sequence + 1]
    }

    /// The rows of each sequence.
    pub fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        self.bounds.windows(2).map(|pair| pair[0]..pair[1])
    }

    /// The length of the longest.
    pub fn longest(&self) -> usize {
        self.spans().map(|span| span.len()).max().unwrap_or(0)
    }

    /// For each row, the sequence that holds it.
    pub fn owners(&self) -> Vec<usize> {
        self.spans()
            .enumerate()
            .flat_map(|(sequence, span)| span.map(move |_| sequence))
            .collect()
    }
}

/// For each query of an attention step, the rows of a memory that it may attend to.
#[derive(Clone, Debug)]
pub struct Reach {
    rows: Arc<[usize]>,
    queries: Sequences,
    width: usize,
}

impl Reach {
    /// Attention weights will have `width` columns, of which each query uses the first few.
    pub fn new<R: IntoIterator<Item = usize>>(
        queries: impl IntoIterator<Item = R>,
        width: usize,
    ) -> Self {
        let mut rows = Vec::new();
        let queries = Sequences::from_lengths(queries.into_iter().map(|reached| {
            let before = rows.len();
            rows.extend(reached);
            rows.len() - before
        }));
        Self {
            rows: rows.into(),
            queries,
            width,
        }
    }

    /// The shape of the attention weights, `[queries, width]`.
    pub fn shape(&self) -> [usize; 2] {
        [self.queries.count(), self.width]
    }

    /// The rows within reach of one query.
    pub fn of(&self, query: usize) -> &[usize] {
        &self.rows[self.queries.span(query)]
    }

    /// The row behind each attention weight, query by query, and `None` for padding.
    pub fn padded(&self) -> impl Iterator<Item = Option<usize>> {
        (0..self.queries.count()).flat_map(move |query| {
            (0..self.width).map(move |column| self.of(query).get(column).copied())
        })
    }
}
