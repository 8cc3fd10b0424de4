//! Tests of the real `arena` program, with compiled plugins. One binary keeps the build quick.

mod abi;
mod batching;
mod changing;
mod check;
#[cfg(feature = "spoilers")]
mod coach;
mod collect;
mod command_line;
mod compare;
mod confinement;
mod duel;
mod every_game;
mod evolve;
mod fair_play;
mod faults;
mod files;
mod guidance;
mod guilt;
mod late_work;
mod long_runs;
mod machine;
mod marks;
mod maze;
mod maze_network;
mod output;
mod peter;
mod pinned;
mod prompts;
mod replay;
mod report;
mod room;
mod rubric;
mod scores;
mod settings_file;
mod slow;
mod small_game;
#[cfg(feature = "spoilers")]
mod solve;
mod stored;
mod student;
mod support;
mod watch;
mod whose;
