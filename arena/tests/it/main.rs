//! Tests of the real `arena` program, with compiled plugins. One binary keeps the build quick.

mod abi;
mod check;
mod command_line;
mod compare;
mod confinement;
mod duel;
mod every_game;
mod fair_play;
mod faults;
mod files;
mod maze;
mod maze_network;
mod output;
mod peter;
mod prompts;
mod replay;
mod scores;
mod settings_file;
mod student;
mod support;
