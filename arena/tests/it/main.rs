//! Tests of the real `arena` program, with compiled plugins. One binary keeps the build quick.

mod abi;
mod command_line;
mod confinement;
mod fair_play;
mod faults;
mod files;
mod output;
mod scores;
mod settings_file;
mod support;
