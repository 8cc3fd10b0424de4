//! The benchmarks of `make bench`, in sections that its arguments can pick. `docs/speed.md` has the method and the figures.

mod analysis;
mod baselines;
mod builds;
mod engine;
mod faults;
mod languages;
mod marks;
mod maze;
mod measure;
mod own_game;
mod serve;
mod slow;
mod student;
mod watch;

const SECTIONS: &[(&str, fn())] = &[
    ("baselines", engine::baselines),
    ("classes", engine::classes),
    ("waiting", engine::waiting),
    ("memory", engine::memory),
    ("languages", languages::java_and_python),
    ("own-game", own_game::dilemma),
    ("faults", faults::cost),
    ("slow", slow::beside_a_slow_entry),
    ("watch", watch::leaderboard),
    ("serve", serve::class_server),
    ("maze", maze::speed),
    ("games", engine::other_games),
    ("analysis", analysis::waiting),
    ("marks", marks::courses),
    ("student", student::path),
];

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if words.first().is_some_and(|word| word == "--bot") {
        return baselines::serve(words[1].parse().unwrap());
    }
    // Release 1.0 has no class server.
    if words != ["serve"] {
        builds::build_release();
    }
    for (name, section) in
        SECTIONS.iter().filter(|(name, _)| words.is_empty() || words.iter().any(|word| word == name))
    {
        builds::print_heading(name);
        section();
    }
}
