//! One student's versions as work to do, and whose turn it is. It is pure.
//!
//! A student has one job at a time, and the one who has waited longest since their last is next. So however much one
//! student sends, the others wait for at most one job of theirs.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::limits::{KEPT_VERSIONS, Usage};
use crate::classroom::login::Login;
use crate::classroom::server::{Kind, Status, Version};

/// A job that has run this long no longer keeps another from starting, since it may be an endless build.
const LONG_JOB: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Step {
    /// The build, and then a submission's check or a try's score.
    First,
    /// The other of those two, and the games to watch. It runs only while nobody waits for a first step.
    FollowUp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Job {
    /// The version's.
    pub number: u64,
    pub step: Step,
}

/// A job that failed through no fault of the upload's, as far as is known.
pub(super) struct Setback {
    pub failed_at: Timestamp,
    pub retry_at: Instant,
    pub reason: String,
    /// How often it has failed in a row.
    pub failures: u32,
}

/// All that is in memory of one student.
#[derive(Default)]
pub(super) struct Activity {
    /// From the oldest to the newest.
    pub versions: Vec<Version>,
    pub last_number: u64,
    /// With when it began.
    pub running: Option<(Job, Instant)>,
    /// When their last job ended.
    pub last_served: Option<Instant>,
    /// By the version's number.
    pub setbacks: HashMap<u64, Setback>,
    pub submissions: Usage,
    pub tries: Usage,
    pub requests: Usage,
    pub transfers: usize,
}

impl Activity {
    pub fn new(versions: Vec<Version>) -> Self {
        Self { last_number: versions.last().map_or(0, |last| last.number), versions, ..Self::default() }
    }

    pub fn version(&self, number: u64) -> Option<&Version> {
        self.versions.iter().rfind(|version| version.number == number)
    }

    pub fn waiting(&self) -> impl DoubleEndedIterator<Item = &Version> {
        self.versions.iter().filter(|version| version.is(Kind::Submission, Status::Waiting))
    }

    /// What is left to do, from the most urgent. A try matters only while it is the newest upload.
    pub fn jobs(&self) -> impl Iterator<Item = Job> {
        let newest = self.versions.last();
        let draft = newest.filter(|version| version.is(Kind::Try, Status::Waiting));
        let submissions =
            self.versions.iter().rev().filter(|version| version.kind == Kind::Submission).take(KEPT_VERSIONS);
        let first = self
            .waiting()
            .rev()
            .chain(draft)
            .map(|version| Job { number: version.number, step: Step::First });
        let followed = newest
            .filter(|version| version.kind == Kind::Try)
            .into_iter()
            .chain(submissions)
            .filter(|version| version.has_follow_up);
        first.chain(followed.map(|version| Job { number: version.number, step: Step::FollowUp }))
    }

    fn next_job(&self, now: Instant) -> Option<Job> {
        self.jobs().find(|job| self.setbacks.get(&job.number).is_none_or(|setback| setback.retry_at <= now))
    }

    /// Whether more is to come of this version.
    pub fn is_busy(&self, number: u64) -> bool {
        self.running.map(|(job, _)| job).into_iter().chain(self.jobs()).any(|job| job.number == number)
    }

    /// Whether the student would rather have something else done than this version, which has a job running.
    pub fn has_moved_on_from(&self, number: u64, now: Instant) -> bool {
        let must_finish = self.waiting().any(|version| version.number == number);
        !must_finish && self.next_job(now).is_some_and(|job| job.number != number && job.step == Step::First)
    }
}

/// The job to start now, if there is one and the machine has room for it. `slots` is how many it runs side by side.
pub(super) fn next_turn(
    class: &HashMap<Login, Activity>,
    slots: usize,
    now: Instant,
) -> Option<(Login, Job)> {
    let running: Vec<(Job, Instant)> = class.values().filter_map(|activity| activity.running).collect();
    let idle = class.iter().filter(|(_, activity)| activity.running.is_none());
    let (job, login, _) = idle
        .filter_map(|(login, activity)| Some((activity.next_job(now)?, login, activity)))
        .min_by_key(|(job, _, activity)| {
            let arrived = activity.version(job.number).map(|version| version.arrived);
            (job.step, activity.last_served, arrived)
        })?;
    let first = running.iter().filter(|(job, _)| job.step == Step::First);
    let recent = first.clone().filter(|(_, began)| now - *began < LONG_JOB).count();
    let has_room = match job.step {
        Step::First => recent < slots && first.count() < 3 * slots,
        Step::FollowUp => recent + running.len() - first.count() < slots,
    };
    has_room.then(|| (login.clone(), job))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `s` and `t` are a submission and a try that wait, and `S` and `T` are accepted ones with a follow-up to do.
    fn activity(story: &str) -> Activity {
        let version = |(number, letter): (usize, char)| Version {
            id: String::new(),
            number: number as u64,
            kind: if "sS".contains(letter) { Kind::Submission } else { Kind::Try },
            file: String::new(),
            arrived: Timestamp::UNIX_EPOCH,
            sha256: String::new(),
            bytes: 0,
            status: if letter.is_lowercase() { Status::Waiting } else { Status::Accepted },
            message: String::new(),
            plugin: None,
            score: None,
            has_follow_up: letter.is_uppercase(),
        };
        Activity::new(story.chars().enumerate().map(version).collect())
    }

    #[test]
    fn every_submission_is_judged_and_only_the_newest_try() {
        let jobs = |story| activity(story).jobs().map(|job| (job.number, job.step)).collect::<Vec<_>>();
        assert_eq!(jobs("stst"), [(2, Step::First), (0, Step::First), (3, Step::First)]);
        assert_eq!(jobs("ts"), [(1, Step::First)]);
        assert_eq!(jobs("SSTT"), [3, 1, 0].map(|number| (number, Step::FollowUp)));
        let has_moved_on = |story| activity(story).has_moved_on_from(0, Instant::now());
        assert_eq!(["st", "tt", "St", "t", "S"].map(has_moved_on), [false, true, true, false, false]);
    }

    #[test]
    fn a_flood_and_endless_builds_keep_nobody_waiting_for_long() {
        let now = Instant::now();
        let build = Some((Job { number: 0, step: Step::First }, now));
        let class = HashMap::from([
            (Login::new("flood"), Activity { last_served: Some(now), ..activity("ssssssss") }),
            (Login::new("endless"), Activity { running: build, ..activity("ss") }),
            (Login::new("done"), activity("S")),
            (Login::new("quiet"), activity("t")),
        ]);
        let next = |slots, after| next_turn(&class, slots, now + after).map(|(login, _)| login.to_string());
        assert_eq!(next(2, Duration::ZERO).as_deref(), Some("quiet"));
        assert_eq!(next(1, Duration::ZERO), None);
        assert_eq!(next(1, LONG_JOB).as_deref(), Some("quiet"));
    }
}
