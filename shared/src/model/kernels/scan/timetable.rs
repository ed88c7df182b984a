//! The order in which a scan does its work.

use std::cmp::Reverse;
use std::ops::Range;

use super::Direction;
use crate::model::sequences::Sequences;

/// The sequences go longest first, in groups. Those of a group that are still running at any
/// step are then its first few, and advance together.
#[derive(Debug, Default)]
pub struct Timetable {
    /// The sequence in each lane.
    pub order: Vec<usize>,
    /// The position that is read in each slot.
    pub positions: Vec<usize>,
    pub steps: Vec<Step>,
}

/// One step of one group.
#[derive(Clone, Debug)]
pub struct Step {
    /// The lanes that are running.
    pub lanes: Range<usize>,
    /// One for each of them.
    pub slots: Range<usize>,
    /// The first slot of the group's step before, unless this is its first.
    pub previous: Option<usize>,
}

impl Timetable {
    pub fn new(sequences: &Sequences, direction: Direction, group: usize) -> Self {
        let mut order: Vec<usize> = (0..sequences.count()).collect();
        order.sort_by_key(|&sequence| Reverse(sequences.span(sequence).len()));
        let (mut positions, mut steps) = (Vec::with_capacity(sequences.positions()), Vec::new());
        for (first_lane, members) in (0..order.len()).step_by(group).zip(order.chunks(group)) {
            let mut previous = None;
            for step in 0..sequences.span(members[0]).len() {
                let running = members
                    .iter()
                    .map(|&sequence| sequences.span(sequence))
                    .take_while(|span| step < span.len());
                let first_slot = positions.len();
                positions.extend(running.map(|span| match direction {
                    Direction::LeftToRight => span.start + step,
                    Direction::RightToLeft => span.end - 1 - step,
                }));
                let slots = first_slot..positions.len();
                steps.push(Step {
                    lanes: first_lane..first_lane + slots.len(),
                    slots,
                    previous: previous.replace(first_slot),
                });
            }
        }
        Self {
            order,
            positions,
            steps,
        }
    }
}
