//! `make bench`. `docs/speed.md` has the method and the figures.

mod bench;
mod engine;
mod faults;
mod maze;
mod student;
mod watch;
mod yardstick;

const SECTIONS: &[(&str, fn())] = &[
    ("baselines", engine::baselines),
    ("classes", engine::classes),
    ("waiting", engine::waiting),
    ("memory", engine::memory),
    ("faults", faults::cost),
    ("watch", watch::leaderboard),
    ("maze", maze::speed),
    ("student", student::path),
];

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if words.first().is_some_and(|word| word == "--bot") {
        return yardstick::serve(words[1].parse().unwrap());
    }
    for (name, section) in
        SECTIONS.iter().filter(|(name, _)| words.is_empty() || words.iter().any(|word| word == name))
    {
        println!("{name}");
        section();
    }
}
