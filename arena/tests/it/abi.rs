//! A released plugin loads for ever, and the header agrees with the crate.

use std::mem::offset_of;

use plugin_api::abi::truel::{TruelAnswer, TruelCalls, TruelFields, TruelQuestion};
use plugin_api::abi::{Batch, Failure, PluginTable, Record, States, Ticket, custom, duel, maze, peter};

use crate::support::*;

/// An Avenger is a retaliator, so under that name it must give the same standings.
fn assert_is_a_retaliator(plugin: &std::path::Path) {
    let lab = Lab::new();
    let flags = "hero crazy --seed 3 --games 5000";
    lab.add(plugin, "retaliator.so");
    let results = lab.json(&format!("tournament class {flags}"));
    assert_eq!(standing(&results, "retaliator")["author"], "Your Name");
    assert_eq!(results["tallies"], lab.json(&format!("tournament builtin:retaliator {flags}"))["tallies"]);
}

#[test]
fn avengers_play_from_the_current_api_and_from_every_frozen_one() {
    for api in &compile::apis() {
        assert_is_a_retaliator(&compile::rust("avenger", api, ""));
        let include = format!("-I{api}/include");
        assert_is_a_retaliator(&compile::plugin(
            "avenger.c",
            &[&include, "-std=c99", "-s", "-fvisibility=hidden"],
        ));
    }
}

#[test]
fn the_header_has_the_crates_generator() {
    let lab = Lab::new();
    let flags = "hero bully --seed 3 --games 5000";
    lab.add(&compile::shooter("A", "arena_random_below(rng, both ? 2 : 1) ? last : first"), "crazy.so");
    let builtin = lab.json(&format!("tournament builtin:crazy {flags}"));
    assert_eq!(lab.json(&format!("tournament class {flags}"))["tallies"], builtin["tallies"]);
}

macro_rules! same_layout {
    ($($c:literal $prefix:literal $rust:ty { $($field:ident)* })*) => {
        [$(
            format!("sizeof({}) == {} && __alignof__({0}) == {}", $c, size_of::<$rust>(), align_of::<$rust>()),
            $(format!("offsetof({}, {}{}) == {}", $c, $prefix, stringify!($field), offset_of!($rust, $field)),)*
        )*]
    };
}

/// For a Rust type that lies inside a C one, so many bytes from its start.
macro_rules! same_offsets {
    ($($c:literal $start:literal $rust:ty { $($field:ident)* })*) => {
        [$($(format!("offsetof({}, {}) == {} + {}", $c, stringify!($field), $start, offset_of!($rust, $field)),)*)*]
    };
}

#[test]
fn the_header_has_the_crates_layouts_in_c_and_cpp() {
    let claims = same_layout! {
        "ArenaRng" "" plugin_api::Rng {}
        "ArenaTicket" "" Ticket { slot seat rng }
        "ArenaFailure" "" Failure { len text }
        "ArenaBatch" "" Batch<u8, u8> { len questions question_stride answers answer_stride states progress failure reserved }
        "ArenaStates" "" States { size align leave }
        "ArenaPluginTable" "" PluginTable { revision reserved extension truel }
        "ArenaRecord" "" Record { magic revision flags game author crate_name reserved }
        "TruelStatus" "private_" TruelFields { marksmanship bullets alive rule shot_at reserved }
        "ArenaTruelQuestion" "" TruelQuestion { ticket status }
        "ArenaTruelAnswer" "" TruelAnswer { target drew }
        "ArenaTruelCalls" "" TruelCalls { states enter_game shoot }
        "ArenaExtensionCalls" "" maze::MazeCalls { states }
        "ArenaMazeQuestion" "" maze::MazeQuestion { ticket }
        "ArenaMazeAnswer" "" maze::MazeAnswer { drew }
        "ArenaDuelQuestion" "" duel::DuelQuestion { ticket }
        "ArenaDuelAnswer" "" duel::DuelAnswer { branch drew leaves_read }
        "ArenaPeterQuestion" "" peter::PeterQuestion { ticket status }
        "ArenaPeterAnswer" "" peter::PeterAnswer { hand position drew reserved }
        "ArenaStrategyQuestion" "" custom::StrategyQuestion { ticket legal_count legal_start }
        "ArenaStrategyAnswer" "" custom::StrategyAnswer { chosen drew }
    };
    let inner = same_offsets! {
        "ArenaMazeQuestion" 16 maze::MazeFields { rows columns spare last_index last_direction player_count goal won reserved players }
        "MazeState" 0 maze::MazeFields { rows columns spare last_index last_direction player_count players }
        "MazeChoice" 0 maze::MazeAnswer { index direction degrees destination }
        "ArenaDuelQuestion" 16 duel::DuelFields { depth branches level node least greatest leaf_count reserved }
        "PeterStatus" 0 peter::PeterFields { hand hand_sizes players me drawer giver laid_down draw_count out_after }
    };
    let checks = claims
        .iter()
        .chain(&inner)
        .enumerate()
        .map(|(index, claim)| format!("typedef char check{index}[{claim} ? 1 : -1];\n"));
    let lab = Lab::new();
    lab.write("layout.c", include_str!("../plugins/avenger.c").to_owned() + &checks.collect::<String>());
    let flags = format!(
        "-fsyntax-only -Wall -Wextra -Wno-unused-parameter -pedantic -Werror -I '{}/plugin-api/include'",
        repository().display()
    );
    for compiler in
        ["cc -std=c99", "cc -std=c17", "c++ -x c++ -std=c++11", "c++ -x c++ -std=c++17 -fno-exceptions"]
    {
        lab.shell(&format!("{compiler} {flags} layout.c")).succeeds();
    }
}
