//! Whatever may lie in a class folder.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::process::Stdio;

use crate::support::*;

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old).unwrap();
    [&bytes[..at], new, &bytes[at + new.len()..]].concat()
}

/// Adds one bad file of each kind, and returns what each one's reason must say.
pub fn add_bad_files(lab: &Lab) -> Vec<(&'static str, &'static str)> {
    let read = |path| fs::read(path).unwrap();
    let good = read(compile::plugin("shooter.c", &["-DTARGET=rand()"]));
    let other_processor = if cfg!(target_arch = "aarch64") { 62 } else { 183 };
    lab.add(&compile::plugin("victim.c", &["-Wl,-soname,libmissing.so"]), "../libmissing.so");
    let missing = lab.path("libmissing.so").display().to_string();
    let written = [
        ("empty.so", vec![], "empty; copy it again"),
        ("half.so", good[..good.len() / 2].to_vec(), "cut short"),
        ("zeros.so", vec![0; 9000], "cut short"),
        ("mac.dylib", b"\xcf\xfa\xed\xfe\x0c\0\0\x01".to_vec(), "built for macOS; build it on Linux"),
        ("windows.dll", b"MZ\x90\0".to_vec(), "built for Windows"),
        ("arm.so", [&good[..18], &[other_processor], &good[19..]].concat(), "another processor"),
        ("glibc.so", replaced(&good, b"GLIBC_2.", b"GLIBC_9."), "newer glibc"),
        (
            "needy.so",
            read(compile::plugin("shooter.c", &["-Wl,--no-as-needed", &missing])),
            "needs the library libmissing.so",
        ),
        (
            "unlinked.so",
            read(compile::plugin("shooter.c", &["-DTARGET=({ int plan(void); plan(); })"])),
            "uses plan, which is defined nowhere",
        ),
        ("libx.rlib", b"!<arch>\nlib.rmeta/".to_vec(), "cdylib"),
        ("object.o", read(compile::cc("shooter.c", &["-c"])), "an object file"),
        ("program", read(compile::cc("victim.c", &[])), "an executable program"),
        ("Mine.class", b"\xca\xfe\xba\xbe\0\0\0\x3d".to_vec(), "cut short"),
        ("lib.rs", read(compile::source("avenger.rs")), "source code; compile it"),
        ("library.so", read(lab.path("libmissing.so")), "exports no strategy"),
        ("chess.so", replaced(&good, b"truel\0\0\0\0", b"chess"), "another game, 'chess'"),
        ("newer.so", replaced(&good, b"arena-p\0\x01", b"arena-p\0\x63"), "newer plugin API"),
        ("misnamed.txt", good, "doesn't end in .so; rename it"),
    ];
    let made = [
        ("libx.a", "ar rc libx.a object.o", "a static library"),
        ("all.tgz", "tar czf all.tgz lib.rs", "an archive"),
        ("dangling.so", "ln -s nowhere dangling.so", "leads nowhere"),
        ("loop.so", "ln -s loop.so loop.so", "leads nowhere"),
        ("fifo.so", "mkfifo fifo.so", "a FIFO"),
        ("device.so", "ln -s /dev/zero device.so", "a device"),
        ("folder.so", "mkdir folder.so", "a folder"),
        ("huge.so", "cp half.so huge.so; truncate -s 100G huge.so", "larger than the limit of 64 MiB"),
    ];
    written.iter().for_each(|(name, bytes, _)| lab.write(format!("class/{name}"), bytes));
    made.iter().for_each(|(_, script, _)| drop(lab.shell(&format!("cd class; {script}")).succeeds()));
    written
        .iter()
        .map(|&(name, _, cause)| (name, cause))
        .chain(made.map(|(name, _, cause)| (name, cause)))
        .collect()
}

#[test]
fn each_bad_file_is_left_out_with_its_fix() {
    let lab = Lab::with(&SHIPPED[..3]);
    let expected = add_bad_files(&lab);
    for clutter in [".hidden.so", "hero.so~", "#lib.rs#", "README", "README.md", "libhero.d"] {
        lab.write(format!("class/{clutter}"), "x");
    }
    let results = lab.json("--tournament class --games 1");
    for (file, cause) in &expected {
        assert_has(reason(&results, file), cause);
        assert_has(reason(&results, file), "; ");
    }
    assert_eq!((names(&results).len(), items(&results["left_out"]).len()), (3, expected.len()));
}

#[test]
fn odd_names_play_and_are_told_apart() {
    let lab = Lab::new();
    let files: [&[u8]; 8] = [
        b"X.SO",
        b"y.so.1",
        b"a b.so",
        "é.so".as_bytes(),
        b"\xe9.so",
        b"hero.so",
        b"libhero.so",
        b"libby.so",
    ];
    files.iter().for_each(|name| lab.add(&compile::shipped("hero"), OsStr::from_bytes(name)));
    let results = lab.json("--tournament class --games 1");
    assert_eq!(names(&results), ["X", "\\xe9", "a b", "hero.so", "libby", "libhero.so", "y", "é"]);
}

#[test]
#[ignore = "needs root"]
fn an_ordinary_account_is_told_what_it_cannot_read_or_trust() {
    let lab = Lab::with_accounts(&SHIPPED[..4]);
    lab.chmod("class/pacifist.so", 0o600);
    std::os::unix::fs::symlink("hero.so", lab.path("class/stolen.so")).unwrap();
    lab.chown("class/stolen.so", 60_002);
    let results = lab.arena_as(60_001, "--tournament class --games 1 --format json").json();
    assert_has(reason(&results, "pacifist.so"), "chmod a+r");
    assert_has(reason(&results, "stolen.so"), "isn't its owner's");
    assert_eq!(names(&results), ["bully", "crazy", "hero"]);
}

#[test]
fn files_that_change_in_mid_run_change_nothing() {
    let lab = Lab::with(&SHIPPED[..3]);
    // Its crashes start every worker again, so each plugin is loaded anew long after the start.
    lab.add(&compile::misfit("aborts", "SHOOT", &["-DBELOW=0.0001"]), "rare.so");
    let command = "--tournament class --games 500000 --seed 1 --max-crashes 999 --format json";
    let expected = lab.arena(command).json();
    assert!(number(&standing(&expected, "rare")["faults"]) > 5.0);
    let host = lab.command(command).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    eventually(|| children(host.id()).pop());
    lab.shell("cp class/crazy.so class/hero.so; : > class/bully.so; rm class/rare.so").succeeds();
    assert_eq!(Ran::from(host).json(), expected);
}

#[test]
fn three_hundred_entries_need_no_more_than_1024_descriptors() {
    let lab = Lab::new();
    let plugin = fs::read(compile::shooter("author000", "best")).unwrap();
    for index in 0..300 {
        lab.write(
            format!("class/s{index}.so"),
            replaced(&plugin, b"author000", format!("author{index:03}").as_bytes()),
        );
    }
    let results =
        lab.shell("ulimit -n 1024; arena --tournament class --games 30000 --jobs 8 --format json").json();
    assert_eq!(names(&results).len(), 300);
}
