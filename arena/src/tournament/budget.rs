//! How many workers may live at a time, and how many threads can have theirs. It reads the machine's limits.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use crate::entries::Entry;
use crate::games::Format;
use crate::linux::{memory_allowance, process};

/// The most workers over all threads, unless there are more entries than that.
const MOST_WORKERS: usize = 1024;
/// Workers take no more than this for the sake of further threads, however large the machine is. Others may be using it.
const MOST_BYTES_FOR_THREADS: u64 = 6 << 30;
/// A game that keeps this many in flight has calls that cost far less than starting a worker.
const QUICK_GAME: usize = 512;

/// By a plugin's hash: the bytes that its worker held at the end of its trial. Every later contest of this process needs them.
static WORKER_BYTES: Mutex<BTreeMap<String, u64>> = Mutex::new(BTreeMap::new());

pub(super) fn note_worker_bytes(entry: &Entry, bytes: u64) {
    if let Some(file) = entry.file() {
        WORKER_BYTES.lock().unwrap_or_else(PoisonError::into_inner).insert(file.hash.clone(), bytes);
    }
}

/// The most worker processes at a time for these entries, over all threads.
pub(crate) fn worker_budget(entries: &[Entry]) -> usize {
    let known = WORKER_BYTES.lock().unwrap_or_else(PoisonError::into_inner);
    let bytes = entries.iter().filter_map(|entry| known.get(&entry.file()?.hash)).sum();
    process_budget(entries.len()).min(fitting_in(memory_allowance::bytes(), entries.len(), bytes))
}

/// The same for so many entries, before their memory is known.
pub(super) fn process_budget(entries: usize) -> usize {
    // Each entry holds a descriptor, and so does each worker.
    let descriptors = process::raise_file_limit().saturating_sub(entries + 64) * 9 / 10;
    MOST_WORKERS.max(entries).min(descriptors).min(process::process_limit() / 2)
}

/// How many workers fit in the `allowance`, if one for each entry takes `bytes` in all. They get half of it. But to retire
/// workers and start them again is many times as slow as to play on fewer threads, so the first of each entry get nearly all.
fn fitting_in(allowance: u64, entries: usize, bytes: u64) -> usize {
    let sets = allowance as f64 / bytes as f64;
    let for_threads = (allowance / 2).min(MOST_BYTES_FOR_THREADS) as f64 / bytes as f64;
    (entries as f64 * for_threads.max((sets * 7.0 / 8.0).min(1.0))) as usize
}

/// A referee that lacks a worker for each entry spends its time replacing them, unless calls are slow.
pub(super) fn most_threads(budget: usize, entries: usize, format: &Format) -> usize {
    budget / if format.in_flight >= QUICK_GAME { entries } else { entries.min(4 * format.seats) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{Game, Options, Purpose, maze::Maze, truel::Truel};

    #[test]
    fn a_large_field_of_a_quick_game_gets_fewer_threads_and_keeps_its_workers() {
        let truel = Truel::configure(&Options::new(), Purpose::Tournament).unwrap();
        let maze = Maze::configure(&Options::new(), Purpose::Tournament).unwrap();
        assert_eq!([60, 300, 1000].map(|entries| most_threads(1024, entries, truel.format())), [17, 3, 1]);
        assert_eq!(most_threads(1024, 1000, maze.format()), 64);
    }

    #[test]
    fn heavy_workers_cost_threads_first_and_are_retired_last() {
        let fitting = |entries: usize| fitting_in(8 << 30, entries, entries as u64 * (32 << 20));
        assert_eq!([32, 128, 200, 224, 256].map(fitting), [128, 128, 200, 224, 224]);
        assert_eq!(fitting_in(64 << 30, 300, 300 * (20 << 20)), 307);
        assert_eq!(fitting_in(8 << 30, 3, 0), usize::MAX);
    }
}
