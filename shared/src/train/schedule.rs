//! How the tasks share the training.

use std::fmt;
use std::str::FromStr;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::predict::Task;
use crate::random::Generator;

/// Written `joint:0.5`, `joint:1:0.1:1`, `alternate:10:1` or `alternate:10:1:1`. Three numbers
/// are for the lemma, auto-encoding and the part of speech. `:decay:50` may follow any of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Schedule {
    /// Every step has the loss `α · lemma + (1 − α) · auxiliary`, the latter split evenly.
    Joint(f32),
    /// Every step has the sum of the tasks' losses with these weights.
    Weighted([f32; 3]),
    /// Each step trains one task, drawn with these odds.
    Alternate([f32; 3]),
    /// Starts as that schedule, but the auxiliary tasks' shares halve in this many epochs, again
    /// and again. The lemma takes what they lose.
    Decaying(Box<Schedule>, f32),
}

impl Schedule {
    /// The weight of each task's loss, or its odds of being drawn, after this many epochs.
    pub(super) fn shares(&self, tasks: &[Task], epochs: f32) -> Vec<(Task, f32)> {
        let auxiliaries = tasks.iter().filter(|&&task| task != Task::Lemma).count();
        let share = |task: Task| match *self {
            _ if tasks.len() == 1 => 1.0,
            Self::Joint(alpha) if task == Task::Lemma => alpha,
            Self::Joint(alpha) => (1.0 - alpha) / auxiliaries as f32,
            Self::Weighted(shares) | Self::Alternate(shares) => shares[task as usize],
            Self::Decaying(ref start, half_life) => {
                let start = start.shares(tasks, epochs);
                let kept = 0.5_f32.powf(epochs / half_life);
                let own = |&(other, share): &(Task, f32)| match (task, other) {
                    (Task::Lemma, Task::Lemma) => share,
                    (Task::Lemma, _) => share * (1.0 - kept),
                    _ => share * kept * f32::from(other == task),
                };
                start.iter().map(own).sum()
            }
        };
        tasks.iter().map(|&task| (task, share(task))).collect()
    }

    fn alternates(&self) -> bool {
        match self {
            Self::Decaying(start, _) => start.alternates(),
            _ => matches!(self, Self::Alternate(_)),
        }
    }

    /// The tasks of the next step, with the weights of their losses.
    pub(super) fn draw(
        &self,
        tasks: &[Task],
        epochs: f32,
        random: &mut Generator,
    ) -> Vec<(Task, f32)> {
        let shares = self.shares(tasks, epochs);
        if !self.alternates() {
            return shares;
        }
        let mut point = random.random::<f32>() * shares.iter().map(|(_, odds)| odds).sum::<f32>();
        let drawn = shares.iter().find(|(_, odds)| {
            point -= odds;
            point < 0.0
        });
        vec![(drawn.unwrap_or(&shares[0]).0, 1.0)]
    }
}

impl FromStr for Schedule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((start, epochs)) = text.split_once(":decay:") {
            let half_life = epochs
                .parse()
                .ok()
                .filter(|epochs: &f32| epochs.is_finite() && *epochs > 0.0);
            let half_life = half_life.ok_or_else(|| format!("{text:?} is not a schedule: after decay: comes the number of epochs in which the auxiliary share halves"))?;
            return Ok(Self::Decaying(Box::new(start.parse()?), half_life));
        }
        let mut parts = text.split(':');
        let kind = parts.next();
        let numbers: Option<Vec<f32>> = parts
            .map(|part| {
                part.parse()
                    .ok()
                    .filter(|number: &f32| number.is_finite() && *number > 0.0)
            })
            .collect();
        match (kind, numbers.as_deref()) {
            (Some("joint"), Some(&[alpha])) if alpha < 1.0 => Ok(Self::Joint(alpha)),
            (Some("joint"), Some(&[lemma, autoencode, pos])) => {
                Ok(Self::Weighted([lemma, autoencode, pos]))
            }
            (Some("alternate"), Some(&[lemma, auxiliary])) => {
                Ok(Self::Alternate([lemma, auxiliary, auxiliary]))
            }
            (Some("alternate"), Some(&[lemma, autoencode, pos])) => {
                Ok(Self::Alternate([lemma, autoencode, pos]))
            }
            _ => Err(format!(
                "{text:?} is not a schedule: write joint:α with α between 0 and 1, or joint:1:0.1:1, alternate:10:1 or \
                 alternate:10:1:1 with positive numbers (to leave a task out, name the others as the tasks)"
            )),
        }
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Decaying(start, half_life) => write!(formatter, "{start}:decay:{half_life}"),
            Self::Joint(alpha) => write!(formatter, "joint:{alpha}"),
            Self::Weighted([lemma, autoencode, pos]) => {
                write!(formatter, "joint:{lemma}:{autoencode}:{pos}")
            }
            Self::Alternate([lemma, autoencode, pos]) => {
                write!(formatter, "alternate:{lemma}:{autoencode}:{pos}")
            }
        }
    }
}

impl TryFrom<String> for Schedule {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Schedule> for String {
    fn from(schedule: Schedule) -> Self {
        schedule.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::generator;

    const ALL: [Task; 3] = [Task::Lemma, Task::Autoencode, Task::Pos];

    #[test]
    fn joint_training_splits_the_rest_between_the_auxiliary_tasks() {
        let schedule: Schedule = "joint:0.5".parse().unwrap();
        assert_eq!(
            schedule.shares(&ALL, 0.0),
            [
                (Task::Lemma, 0.5),
                (Task::Autoencode, 0.25),
                (Task::Pos, 0.25)
            ]
        );
        assert_eq!(
            schedule.shares(&[Task::Lemma, Task::Pos], 0.0),
            [(Task::Lemma, 0.5), (Task::Pos, 0.5)]
        );
        assert_eq!(schedule.shares(&[Task::Lemma], 0.0), [(Task::Lemma, 1.0)]);
    }

    #[test]
    fn alternating_training_keeps_its_ratio() {
        let (schedule, mut random) = (
            "alternate:7:2:1".parse::<Schedule>().unwrap(),
            generator(&[1]),
        );
        let mut counts = [0_i32; 3];
        (0..10_000).for_each(|_| counts[schedule.draw(&ALL, 0.0, &mut random)[0].0 as usize] += 1);
        assert!(
            counts
                .iter()
                .zip([7000, 2000, 1000])
                .all(|(count, expected)| (count - expected).abs() < 150),
            "{counts:?}"
        );
    }

    #[test]
    fn a_decaying_share_goes_to_the_lemma() {
        let schedule: Schedule = "alternate:4:8:4:decay:10".parse().unwrap();
        let shares = |epochs| {
            Vec::from_iter(
                schedule
                    .shares(&ALL, epochs)
                    .iter()
                    .map(|&(_, share)| share),
            )
        };
        assert_eq!(
            [0.0, 10.0, 20.0].map(shares),
            [[4.0, 8.0, 4.0], [10.0, 4.0, 2.0], [13.0, 2.0, 1.0]]
        );
        assert_eq!(schedule.draw(&ALL, 0.0, &mut generator(&[1])).len(), 1);
        assert_eq!(schedule.to_string(), "alternate:4:8:4:decay:10");
    }

    #[test]
    fn nonsense_is_refused() {
        for text in [
            "joint",
            "joint:1.5",
            "joint:nan",
            "alternate:10",
            "alternate:1:0",
            "both:1:1",
            "joint:0.5:decay:0",
            "joint:0.5:decay:2:decay:2",
        ] {
            assert!(text.parse::<Schedule>().is_err(), "{text}");
        }
    }
}
