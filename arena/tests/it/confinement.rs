//! What a plugin can and can't do. It aims only at files, sockets and processes that these tests make.

use std::io::Read;
use std::net::TcpListener;
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use libc::{SYS_landlock_create_ruleset, SYS_seccomp};

use crate::support::*;

/// How many ways out `escape.c` tries.
const ATTEMPTS: usize = 19;

/// The ways out that worked, and all that the arena said.
fn escapes(lab: &Lab, uid: u32, prefix: &str, flags: &str) -> (Vec<String>, String) {
    lab.shell("rm -rf home; mkdir -m 777 home; echo essay > home/homework; touch home/spare").succeeds();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let _unix = UnixListener::bind(lab.path("home/socket")).unwrap();
    lab.add(&compile::cc("victim.c", &[]), "../victim.new");
    lab.shell(&format!("install -m 755 victim.new victim; chown -R {uid} home")).succeeds();
    let as_account = |program: &str| {
        let mut command = lab.program(program);
        command.uid(uid).env("SECRET", "1");
        command
    };
    let mut victim = as_account("./victim").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    victim.stdout.as_mut().unwrap().read_exact(&mut [0; 6]).unwrap();

    let folder = format!("-DFOLDER={:?}", lab.path("home"));
    let port = format!("-DPORT={}", tcp.local_addr().unwrap().port());
    let pid = format!("-DVICTIM={}", victim.id());
    lab.add(&compile::plugin("escape.c", &[&folder, &port, &pid, "-pthread"]), "escape.so");
    let script = format!("{prefix} bin/arena play class/escape.so hero hero {flags}");
    let said = Ran::of(as_account("bash").args(["-c", &script])).succeeds().err;
    victim.wait().unwrap();
    assert_eq!(said.matches(":open").count() + said.matches(":shut").count(), ATTEMPTS, "{said}");
    (
        said.lines()
            .filter_map(|line| Some(line.strip_prefix("  | ")?.strip_suffix(":open")?.to_owned()))
            .collect(),
        said,
    )
}

const OPEN_WITHOUT_LANDLOCK: [&str; 4] = ["read", "environment", "arguments", "memory"];

/// The ways out that work in spite of the confinement. Without it, all of them must work.
fn ways_left_open(lab: &Lab, uid: u32) -> Vec<String> {
    assert_eq!(escapes(lab, uid, "", "--no-confinement").0.len(), ATTEMPTS);
    let (open, _) = escapes(lab, uid, "", "");
    assert_eq!(lab.read("home/homework"), "essay\n");
    open
}

#[track_caller]
fn assert_only_reads(open: &[String]) {
    assert!(open.iter().all(|way| OPEN_WITHOUT_LANDLOCK.contains(&&**way)), "{open:?}");
}

#[test]
#[ignore = "needs Landlock"]
fn every_way_out_works_without_confinement_and_none_with_it() {
    assert_eq!(ways_left_open(&Lab::new(), rustix::process::geteuid().as_raw()), [""; 0]);
}

#[test]
#[ignore = "needs root and Landlock"]
fn confinement_needs_no_root() {
    assert_eq!(ways_left_open(&Lab::with_accounts(&[]), 60_001), [""; 0]);
}

#[test]
fn on_any_kernel_a_plugin_can_at_most_read() {
    assert_only_reads(&ways_left_open(&Lab::new(), rustix::process::geteuid().as_raw()));
}

#[test]
#[ignore = "needs root"]
fn on_any_kernel_an_ordinary_accounts_plugin_can_at_most_read() {
    assert_only_reads(&ways_left_open(&Lab::with_accounts(&[]), 60_001));
}

/// As [`escapes`], on a kernel that seems to lack these two system calls.
fn escapes_without(first: libc::c_long, second: libc::c_long) -> (Vec<String>, String) {
    let wrapper = compile::cc("old_kernel.c", &[&format!("-DFIRST={first}"), &format!("-DSECOND={second}")]);
    escapes(&Lab::new(), rustix::process::geteuid().as_raw(), &format!("{wrapper:?}"), "")
}

#[test]
fn missing_landlock_is_named_with_what_it_leaves_open() {
    let (open, said) = escapes_without(SYS_landlock_create_ruleset, SYS_landlock_create_ruleset);
    assert_has(&said, "warning: this kernel has no Landlock, so plugins can read your files");
    assert!(open.contains(&"read".into()));
    assert_only_reads(&open);
    assert_has(&escapes_without(SYS_landlock_create_ruleset, SYS_seccomp).1, "neither Landlock nor seccomp");
}

#[test]
#[ignore = "needs Landlock"]
fn missing_seccomp_is_named_with_what_it_leaves_open() {
    let (open, said) = escapes_without(SYS_seccomp, SYS_seccomp);
    assert_has(&said, "warning: this kernel has no seccomp, so plugins can open sockets");
    assert!(
        open.contains(&"tcp".into()) && !open.contains(&"read".into()) && !open.contains(&"write".into())
    );
}

#[test]
fn ordinary_code_works() {
    let lab = Lab::new();
    lab.add(&compile::plugin("ordinary.cpp", &[]), "cpp.so");
    lab.add(
        &compile::rust("ordinary", "plugin-api", "features = [\"rand\"]\n[dependencies]\nrand = \"0.10\""),
        "rust.so",
    );
    let ran = lab.arena("play class/cpp.so class/rust.so pacifist --games 200 --format json");
    assert_has(&ran.err, "cpp printed:\n  | all is well");
    assert_has(&ran.err, "rust printed:\n  | all is well");
    assert!(some_items(&ran.json()["seats"]).iter().all(|seat| seat["score"] == 1.0));
}

#[test]
fn nothing_outlives_a_killed_host() {
    let lab = Lab::with(&SHIPPED[..3]);
    lab.add(&compile::misfit("loops", "SHOOT", &["-DBELOW=0.0001"]), "loops.so");
    assert_workers_die_with_host(
        lab.command("--tournament class --games 1e11 --time-limit 999 --average-limit none --out out"),
    );
    assert_eq!(lab.shell("find tmp out class -name '.*' -o -path 'tmp/*'").succeeds().out, "");
}
