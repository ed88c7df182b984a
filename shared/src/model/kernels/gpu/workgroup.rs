//! What the threads of a workgroup do together.
//!
//! These functions take and give vectors of up to [`THREADS`] elements, of which thread `i` holds
//! element `i`. Every thread must call them, since they wait for each other. What a thread past
//! the end of a vector holds is ignored.

use cubecl::prelude::*;

use super::block::Grid;

/// The size of every workgroup.
pub const THREADS: usize = 256;
/// Its square root.
pub const SIDE: usize = 16;
/// WebGPU's limit on workgroups along one axis.
const LONGEST_AXIS: usize = 65_535;

/// A score that gets no share of a softmax.
pub const HOPELESS: f32 = -1e9;

/// Four numbers that are loaded and multiplied together.
pub type Quad = Vector<f32, Const<4>>;

/// At least this many workgroups. A kernel must let the few extra ones go.
pub fn spread(workgroups: usize) -> CubeCount {
    let rows = workgroups.div_ceil(LONGEST_AXIS).max(1);
    CubeCount::new_2d(workgroups.div_ceil(rows) as u32, rows as u32)
}

/// This thread's number in its workgroup.
#[cube]
pub fn thread() -> usize {
    UNIT_POS as usize
}

/// Its number in the whole launch.
#[cube]
pub fn element() -> usize {
    CUBE_POS * THREADS + thread()
}

#[cube]
pub fn quad(first: f32, second: f32, third: f32, fourth: f32) -> Quad {
    let mut quad = Quad::new(first);
    quad.insert(1usize, second);
    quad.insert(2usize, third);
    quad.insert(3usize, fourth);
    quad
}

/// A driver's own `tanh` may keep only eleven bits, or overflow to NaN.
#[cube]
pub fn tanh(x: f32) -> f32 {
    1.0 - 2.0 / (f32::exp(2.0 * clamp(x, -15.0, 15.0)) + 1.0)
}

#[cube]
pub fn sigmoid(x: f32) -> f32 {
    1.0 / (f32::exp(-clamp(x, -30.0, 30.0)) + 1.0)
}

/// Where up to three matrices of one shape lie in a buffer. Their rows are contiguous.
#[derive(CubeType, CubeLaunch)]
pub struct Matrices {
    pub height: usize,
    pub width: usize,
    pub offset: usize,
    /// From one row to the next.
    pub down: usize,
    /// From one matrix to the next.
    pub apart: usize,
}

#[cube]
impl Matrices {
    /// As much of each as a workgroup spans, from this corner on.
    pub fn tile(&self, row: usize, column: usize) -> Matrices {
        Matrices {
            height: min(self.height - row, THREADS),
            width: min(self.width - column, THREADS),
            offset: self.offset + row * self.down + column,
            down: self.down,
            apart: self.apart,
        }
    }
}

/// Shared memory. Each function posts its operands, waits, posts partial results and waits again,
/// so no thread can overwrite what a slower one has yet to read.
#[derive(CubeType)]
pub struct Workgroup {
    operands: Shared<[Quad]>,
    partials: Shared<[Quad]>,
    values: Shared<[f32]>,
    sums: Shared<[f32]>,
}

#[cube]
impl Workgroup {
    pub fn new() -> Workgroup {
        Workgroup {
            operands: Shared::<[Quad]>::new_slice(THREADS),
            partials: Shared::<[Quad]>::new_slice(THREADS),
            values: Shared::<[f32]>::new_slice(THREADS),
            sums: Shared::<[f32]>::new_slice(THREADS),
        }
    }

    /// Multiplies each of the first `count` vectors by its matrix. Neighbouring threads read
    /// neighbouring columns, and where the matrices are narrow, teams share out the rows.
    pub fn multiply(
        &mut self,
        vectors: Quad,
        buffer: &[f32],
        matrices: &Matrices,
        #[comptime] count: usize,
    ) -> Quad {
        self.operands[thread()] = select(thread() < matrices.height, vectors, Quad::new(0.0));
        self.multiply_posted(buffer, matrices, count, false)
    }

    /// The same where all the matrices take one vector, which needs half the loads.
    pub fn multiply_one(
        &mut self,
        vector: f32,
        buffer: &[f32],
        matrices: &Matrices,
        #[comptime] count: usize,
    ) -> Quad {
        self.values[thread()] = select(thread() < matrices.height, vector, 0.0);
        self.multiply_posted(buffer, matrices, count, true)
    }

    fn multiply_posted(
        &mut self,
        buffer: &[f32],
        matrices: &Matrices,
        #[comptime] count: usize,
        #[comptime] is_one: bool,
    ) -> Quad {
        let (height, width) = (matrices.height, matrices.width);
        sync_cube();
        let teams = min(THREADS / width, 8usize);
        let (team, column) = (thread() / width, thread() % width);
        let mut sum = Quad::new(0.0);
        if team < teams {
            // Four rows at a time keep several loads under way.
            for first in range_stepped(4 * team, height, 4 * teams) {
                #[unroll]
                for row in 0..4usize {
                    let at =
                        matrices.offset + min(first + row, height - 1) * matrices.down + column;
                    let mut weights = Quad::new(0.0);
                    #[unroll]
                    for matrix in 0..count {
                        weights.insert(matrix, buffer[at + matrix * matrices.apart]);
                    }
                    if is_one {
                        sum += Quad::new(self.values[first + row]) * weights;
                    } else {
                        sum += self.operands[first + row] * weights;
                    }
                }
            }
        }
        self.partials[thread()] = sum;
        sync_cube();
        let mut product = Quad::new(0.0);
        if team == 0 {
            for other in 0..teams {
                product += self.partials[other * width + column];
            }
        }
        product
    }

    /// The product of one vector and one matrix.
    pub fn transform(&mut self, vector: f32, buffer: &[f32], matrix: &Matrices) -> f32 {
        let product = self.multiply_one(vector, buffer, matrix, 1usize);
        product.extract(0usize)
    }

    /// Scores `count` keys against a query: `Σ scale · tanh(query + key)` if additive, and else
    /// their dot product. A team of neighbouring threads reads each key, the one that [`key`]
    /// names, from `row` of `keys` and `first` on.
    #[allow(clippy::too_many_arguments)]
    pub fn score(
        &mut self,
        query: f32,
        scale: f32,
        keys: &Grid,
        row: usize,
        first: usize,
        count: usize,
        #[comptime] is_additive: bool,
    ) -> f32 {
        self.operands[thread()] = quad(query, scale, 0.0, 0.0);
        sync_cube();
        let size = team_size(count);
        let mut sum = 0.0f32;
        if thread() < count * size {
            for column in range_stepped(thread() % size, min(keys.width - first, THREADS), size) {
                let (operands, key) = (self.operands[column], keys.get(row, first + column));
                if is_additive {
                    sum += operands.extract(1usize) * tanh(operands.extract(0usize) + key);
                } else {
                    sum += operands.extract(0usize) * key;
                }
            }
        }
        self.sums[thread()] = sum;
        sync_cube();
        let mut score = 0.0f32;
        if thread() < count {
            for member in 0..size {
                score += self.sums[thread() * size + member];
            }
        }
        score
    }

    /// The sum of what all threads hold, or with `is_maximum` the highest.
    fn reduce(&mut self, value: f32, #[comptime] is_maximum: bool) -> f32 {
        self.values[thread()] = value;
        sync_cube();
        if thread() < SIDE {
            self.sums[thread()] = fold(&self.values, thread(), SIDE, is_maximum);
        }
        sync_cube();
        fold(&self.sums, 0usize, 1usize, is_maximum)
    }

    pub fn total(&mut self, value: f32) -> f32 {
        self.reduce(value, false)
    }

    pub fn highest(&mut self, value: f32) -> f32 {
        self.reduce(value, true)
    }

    /// Lets every thread [`read`](Self::read) the whole vector, until the next call of any kind.
    pub fn post(&mut self, value: f32) {
        sync_cube();
        self.sums[thread()] = value;
        sync_cube();
    }

    pub fn read(&self, index: usize) -> f32 {
        self.sums[index]
    }
}

#[cube]
fn fold(values: &Shared<[f32]>, first: usize, step: usize, #[comptime] is_maximum: bool) -> f32 {
    let mut result = values[first];
    #[unroll]
    for index in 1..SIDE {
        if is_maximum {
            result = max(result, values[first + index * step]);
        } else {
            result += values[first + index * step];
        }
    }
    result
}

#[cube]
fn team_size(keys: usize) -> usize {
    min(THREADS / max(keys, 1usize), SIDE)
}

/// Which of `count` keys this thread helps to [score](Workgroup::score).
#[cube]
pub fn key(count: usize) -> usize {
    min(thread() / team_size(count), max(count, 1usize) - 1)
}
