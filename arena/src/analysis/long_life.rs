//! Plays many games in one worker, for `check`, to see what time does to an entry. It starts workers.

use crate::engine::{AnyClient, Contest, Fault, Halt, Job, Lineup, Script, Until};
use crate::games::Outcomes;
use crate::runtimes::Loader;

/// It plays this many times as many games as a referee has in flight, unless the entry's seconds run out first.
const LENGTH: usize = 16;
const MOST_SECONDS: f64 = 1.0;
/// A heap grows in steps, so less growth than this shows nothing.
const LEAST_GROWTH: u64 = 128 << 10;
/// A virtual machine grows by some MiB as it compiles, and its heap's steps are too large to see several of them.
const LEAST_GROWTH_OF_MACHINE: u64 = 24 << 20;

#[derive(Default)]
pub(super) struct Aging {
    /// The bytes that its memory grows by in each game, if it keeps growing.
    pub leak: Option<u64>,
    /// After how many games it was seen to answer its sample differently.
    pub changed_after: Option<usize>,
}

/// `subject` is in `lineup`. `sample` has some questions, and a digest of the answers that it gave when it was new.
pub(super) fn age(
    contest: &Contest<'_>,
    lineup: Lineup,
    subject: usize,
    sample: Option<&(Script, u64)>,
) -> Result<Aging, Halt> {
    let format = contest.game.format();
    let matches = (LENGTH * format.in_flight / format.match_size()).max(3) as u64;
    let mut referee = contest.referee(format.seats);
    referee.keep_apart(subject);
    let mut played = 0;
    let mut warm_up = 0.0;
    let mut stages = Vec::new();
    for stage in 1..=3 {
        let seconds = || contest.conduct[subject].meter.read().seconds;
        // One match at a time, or the memory would also grow with the number of games at once.
        loop {
            let job = Job::matches(format, lineup, played..played + 1);
            referee.play(Until::Over, &mut OneJob(Some(job)))?;
            warm_up = if played == 0 { seconds() } else { warm_up };
            played += 1;
            if 3 * played >= stage * matches || 3.0 * (seconds() - warm_up) >= stage as f64 * MOST_SECONDS {
                break;
            }
        }
        stages.push((played * format.match_size() as u64, referee.usage()[subject].memory));
    }
    let ((first_games, first_memory), (games, memory)) = (stages[0], stages[2]);
    let loader = contest.entries[subject].runtime().map(|runtime| &runtime.loader);
    let keeps_growing = match loader {
        Some(Loader::Machine { .. }) => memory >= first_memory + LEAST_GROWTH_OF_MACHINE,
        _ => stages.windows(2).all(|pair| pair[1].1 >= pair[0].1 + LEAST_GROWTH),
    };
    let has_changed = sample.is_some_and(|(script, answers)| {
        referee.answers_to(subject, script).is_some_and(|now| now != *answers)
    });
    Ok(Aging {
        leak: keeps_growing.then(|| (memory - first_memory) / (games - first_games)),
        changed_after: has_changed.then_some(games as usize),
    })
}

struct OneJob(Option<Job>);

impl AnyClient for OneJob {
    fn next_job(&mut self) -> Option<Job> {
        self.0.take()
    }

    fn job_done(&mut self, _job: &Job, _outcomes: Outcomes<'_>, _faults: &[Fault]) {}
}
