//! Starts a helper for each job as its turn comes, and keeps what the helper finds. It writes the versions' records.

use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::helper::{Helper, News};
use super::judge::{JudgeOrder, Judged};
use super::queue::{Job, Setback, Step, next_turn};
use super::state::ClassServer;
use crate::classroom::login::Login;
use crate::classroom::server::{Kind, Status, Version};
use crate::runtimes::tools::io_message;

/// A job ages, and a setback passes, without anything waking the thread.
const LOOK_EVERY: Duration = Duration::from_millis(250);
const RETRY_AFTER: Duration = Duration::from_secs(15);
/// The builds and the games have limits of their own, which end a job long before this.
const LONGEST_JOB: Duration = Duration::from_secs(300);
/// A follow-up that has failed so often is given up. A verdict never is, since only the machine may be at fault.
const MOST_FOLLOW_UPS: u32 = 3;
/// The upload itself may be what ends its helper, so each such failure doubles the wait, up to so many times.
const MOST_DOUBLINGS: u32 = 8;
/// With less room than this, a build may have failed for want of it.
const ROOM_TO_BUILD: u64 = 16 << 20;

/// Why a job didn't get to its end.
enum Stop {
    /// Its student has sent something newer.
    MovedOn,
    Crashed,
    /// With the cause and the fix.
    Failed(String),
}

impl ClassServer {
    pub(super) fn start_jobs(self: &Arc<Self>) -> ! {
        let slots = std::thread::available_parallelism().map_or(1, usize::from).clamp(2, 4);
        let mut state = self.state();
        loop {
            if let Some((login, job)) = next_turn(&state.students, slots, Instant::now()) {
                let (server, student) = (self.clone(), login.clone());
                if std::thread::Builder::new().spawn(move || server.run_job(&student, job)).is_ok() {
                    state.activity(&login).running = Some((job, Instant::now()));
                    continue;
                }
            }
            state = self.has_work.wait_timeout(state, LOOK_EVERY).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn run_job(&self, login: &Login, job: Job) {
        let version = self.state().activity(login).version(job.number).cloned();
        if let Some(mut version) = version {
            let outcome = self.judge(login, job, &mut version);
            self.finish(login, job, outcome);
        }
        self.remove_old_versions(login);
        let mut state = self.state();
        let activity = state.activity(login);
        (activity.running, activity.last_served) = (None, Some(Instant::now()));
        self.has_work.notify_one();
    }

    fn judge(&self, login: &Login, job: Job, version: &mut Version) -> Result<(), Stop> {
        let order = JudgeOrder {
            class: self.folder.class.clone(),
            version: version.clone(),
            files: self.files_of(login, version),
            step: job.step,
            settings_text: self.terms().settings_text.clone(),
            rivals: self.rivals_of(login),
        };
        let helper = Helper::start(&order, &self.folder.scratch()).map_err(Stop::Failed)?;
        let began = Instant::now();
        // A build is never cut off, or a flood of drafts could start compilers faster than they end.
        let mut is_built = job.step == Step::FollowUp;
        loop {
            match helper.next() {
                News::Event(Judged::Built(plugin)) => (is_built, version.plugin) = (true, Some(plugin)),
                News::Event(Judged::Scored(score)) => {
                    version.score = Some(score);
                    if job.step == Step::FollowUp {
                        self.keep(login, version).map_err(Stop::Failed)?;
                    }
                }
                News::Event(Judged::Verdict { status, message, has_follow_up }) => {
                    if status == Status::Refused && self.folder.free_bytes() < ROOM_TO_BUILD {
                        return Err(Stop::Failed("the disk is nearly full; free some space".into()));
                    }
                    version.plugin.take_if(|_| status == Status::Refused);
                    *version = Version { status, message, has_follow_up, ..version.clone() };
                    self.keep(login, version).map_err(Stop::Failed)?;
                }
                News::Quiet if began.elapsed() > LONGEST_JOB => return Err(Stop::Crashed),
                News::Quiet
                    if is_built
                        && self.state().activity(login).has_moved_on_from(job.number, Instant::now()) =>
                {
                    return Err(Stop::MovedOn);
                }
                News::Quiet => {}
                News::Finished => return Ok(()),
                News::Failed(reason) => return Err(Stop::Failed(reason)),
                News::Crashed => return Err(Stop::Crashed),
            }
        }
    }

    /// Leaves the version so that the same job doesn't start again at once.
    fn finish(&self, login: &Login, job: Job, outcome: Result<(), Stop>) {
        let mut state = self.state();
        let activity = state.activity(login);
        let Some(mut version) = activity.version(job.number).cloned() else { return };
        let failures = 1 + activity.setbacks.get(&job.number).map_or(0, |setback| setback.failures);
        drop(state);
        let doublings =
            if matches!(outcome, Err(Stop::Crashed)) { (failures - 1).min(MOST_DOUBLINGS) } else { 0 };
        let kept = match (outcome, job.step) {
            (Err(Stop::MovedOn), _) => Ok(()),
            (_, Step::First) if version.status != Status::Waiting => Ok(()),
            (outcome, Step::FollowUp) if outcome.is_ok() || failures >= MOST_FOLLOW_UPS => {
                version.has_follow_up = false;
                version.plugin.take_if(|_| version.kind == Kind::Try);
                self.keep(login, &version)
            }
            (Err(Stop::Failed(reason)), _) => Err(reason),
            _ => Err("the process that checked it was killed, or never came to an end".to_owned()),
        };
        if version.plugin.is_none() {
            // It may never have been built.
            let _ = std::fs::remove_file(self.files_of(login, &version).plugin());
        }
        let Err(reason) = kept else {
            return drop(self.state().activity(login).setbacks.remove(&job.number));
        };
        let retry_at = Instant::now() + RETRY_AFTER * (1 << doublings);
        let setback = Setback { failed_at: Timestamp::now(), retry_at, reason: reason.clone(), failures };
        let earlier = self.state().activity(login).setbacks.insert(job.number, setback);
        if earlier.is_none_or(|earlier| earlier.reason != reason) {
            self.frontend.warn(&format!("an upload of {login}'s has to wait: {reason}"));
        }
    }

    /// A submission's verdict goes into the class folder first. So whoever hears that it is accepted finds it there.
    fn keep(&self, login: &Login, version: &Version) -> Result<(), String> {
        let is_verdict = self.state().activity(login).waiting().any(|own| own.number == version.number);
        let mut class_files = is_verdict.then(|| self.files());
        class_files.iter_mut().try_for_each(|files| self.update_folder(files, Some((login, version))))?;
        let files = self.files_of(login, version);
        files.update(version).map_err(|error| io_message("write to", &files.folder, &error))?;
        self.state().put(login, version.clone());
        Ok(())
    }
}
