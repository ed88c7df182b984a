//! Sums of rows. What a CPU would scatter, a GPU collects: each output lists its own terms.

use cubecl::prelude::*;

use super::Block;
use super::block::Grid;
use super::workgroup::{SIDE, THREADS, thread};

/// For each of some owners, a list of `[row, column]` entries, on the GPU. The table holds where
/// each owner's rows begin and where the last end, then the rows, and then as many columns.
pub struct Lists {
    pub table: Block,
    pub owners: usize,
    longest: usize,
}

impl Lists {
    /// Sorts `(owner, entry)` pairs by owner, and sends them to the GPU of `beside`.
    pub fn new(
        owners: usize,
        entries: impl Iterator<Item = (usize, [usize; 2])> + Clone,
        beside: &Block,
    ) -> Self {
        let mut table = vec![0; owners + 1];
        entries.clone().for_each(|(owner, _)| table[owner + 1] += 1);
        let longest = table.iter().copied().max().unwrap_or(0);
        table[0] = owners + 1;
        (0..owners).for_each(|owner| table[owner + 1] += table[owner]);
        let (mut next, count) = (table.clone(), table[owners] - table[0]);
        table.resize(table[owners] + count, 0);
        for (owner, [row, column]) in entries {
            (table[next[owner]], table[next[owner] + count]) = (row, column);
            next[owner] += 1;
        }
        Self {
            table: beside.upload(table),
            owners,
            longest,
        }
    }
}

/// The column of the entry whose row is at `entry` in the table of some [`Lists`].
#[cube]
pub fn column_of(table: &[u32], owners: usize, entry: usize) -> usize {
    table[entry + (table[owners] - table[0]) as usize] as usize
}

/// Attention weights, one for each entry of some [`Lists`].
#[derive(CubeType, CubeLaunch)]
pub struct Weights {
    grid: Grid,
    /// Whether the owners are the queries. If not, they are the memory's rows, and list queries.
    are_by_query: u32,
}

#[cube]
impl Weights {
    pub fn get(&self, owner: usize, listed: usize, column: usize) -> f32 {
        self.grid
            .get(select(self.are_by_query == 1, owner, listed), column)
    }
}

impl Block {
    /// The block as [`Weights`].
    pub fn weights(&self, are_by_query: bool) -> WeightsLaunch {
        WeightsLaunch::new(self.grid(), are_by_query.into())
    }
}

/// Without lists, the input is a stack of matrices of the output's shape, and those are summed.
#[cube(launch_unchecked)]
fn collect_rows(
    input: &Grid,
    lists: ComptimeOption<&[u32]>,
    weights: ComptimeOption<&Weights>,
    output: &mut Grid,
    teams: usize,
) {
    let size = THREADS / teams;
    let (team, element) = (thread() / size, CUBE_POS * size + thread() % size);
    let (owner, column) = (element / output.width, element % output.width);
    let mut sum = 0.0f32;
    if owner < output.height {
        #[comptime]
        match lists {
            ComptimeOption::Some(table) => {
                for entry in range_stepped(
                    table[owner] as usize + team,
                    table[owner + 1] as usize,
                    teams,
                ) {
                    let row = table[entry] as usize;
                    let mut term = input.get(row, column);
                    #[comptime]
                    if let ComptimeOption::Some(weights) = weights {
                        term *= weights.get(owner, row, column_of(table, output.height, entry));
                    }
                    sum += term;
                }
            }
            ComptimeOption::None => {
                let height = output.height;
                for row in range_stepped(team * height + owner, input.height, teams * height) {
                    sum += input.get(row, column);
                }
            }
        }
    }
    let mut partials = Shared::<[f32]>::new_slice(THREADS);
    partials[thread()] = sum;
    sync_cube();
    if team == 0 && owner < output.height {
        for other in 1..teams {
            sum += partials[other * size + thread()];
        }
        output.set(owner, column, sum);
    }
}

fn collect(input: &Block, lists: Option<&Lists>, weights: Option<WeightsLaunch>, output: &Block) {
    let terms = lists.map_or(input.height / output.height, |lists| lists.longest);
    // A long sum is shared among several threads.
    let teams = if terms > 4 * SIDE { SIDE } else { 1 };
    launch!(
        collect_rows,
        output,
        (output.height * output.width).div_ceil(THREADS / teams),
        input.grid(),
        lists.map(|lists| lists.table.buffer()).into(),
        weights.into(),
        output.grid(),
        teams,
    );
}

/// For each owner, the sum of the rows that it lists.
pub fn sum_rows(input: &Block, lists: &Lists, weights: Option<WeightsLaunch>) -> Block {
    let output = input.empty(lists.owners, input.width);
    collect(input, Some(lists), weights, &output);
    output
}

/// Fills `output` with the sum of a stack of matrices of its shape.
pub fn sum_stack(stack: &Block, output: &Block) {
    collect(stack, None, None, output);
}

/// The sum of all rows, `[1, width]`.
pub fn sum_all_rows(input: &Block) -> Block {
    let output = input.empty(1, input.width);
    sum_stack(input, &output);
    output
}
