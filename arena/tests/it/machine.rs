//! A trouble of the machine's is never put on a student, and confinement changes no result.

use crate::support::compile::untidy;
use crate::support::*;

/// The run must go on and give what it gives without the limit, or else stop and name it.
#[track_caller]
fn assert_fair_under(lab: &Lab, limit: &str, run: &str) -> bool {
    let run = format!("arena --tournament class --seed 1 --format json {run}");
    let ran = lab.shell(&format!("ulimit {limit}; {run}"));
    let has_finished = ran.status == Some(0);
    if has_finished {
        assert_eq!(ran.json(), lab.shell(&run).json(), "{limit}");
    } else {
        ran.fails(1, &format!("ulimit {}", &limit[..2]));
    }
    has_finished
}

#[test]
fn a_limit_on_cpu_time_convicts_nobody() {
    let lab = Lab::with(&SHIPPED[..2]);
    // Its worker needs over twice the limit, and the arena far less.
    lab.add(&untidy(&["SHOOT=work_for(0.0002)"]), "x.so");
    assert_fair_under(&lab, "-t 2", "--games 12000 --jobs 1");
    lab.shell("ulimit -t 1; arena --tournament hero bully crazy --games 1e11")
        .fails(1, "ulimit -t, which is 1 s");
}

#[test]
fn a_limit_on_open_files_drops_nobody() {
    let lab = Lab::new();
    let plugin = std::fs::read(untidy(&[])).unwrap();
    (0..300).for_each(|index| {
        lab.write(format!("class/s{index}.so"), [&plugin[..], format!("{index}").as_bytes()].concat())
    });
    assert!(!assert_fair_under(&lab, "-n 256", "--games 1"));
    lab.shell("rm class/s[12]??.so class/s[2-9]?.so").succeeds();
    for limit in ["-n 20", "-n 30", "-n 45", "-n 70"] {
        assert_fair_under(&lab, limit, "--games 1");
    }
    assert!(assert_fair_under(&lab, "-Sn 20", "--games 1"), "a soft limit can be raised");
}

#[test]
fn limits_on_memory_stack_and_file_size_are_named() {
    let lab = Lab::with(&SHIPPED[..2]);
    lab.add(&untidy(&["ENTER=if (games == 1) sink = malloc(300 << 20), *sink = 1, recurse(4000)"]), "x.so");
    for limit in ["-v 40000", "-v 100000", "-v 250000", "-d 100000", "-s 2000", "-s 256", "-f 1", "-f 100"] {
        assert!(!assert_fair_under(&lab, limit, "--games 1000 --out out"), "{limit}");
    }
    assert!(assert_fair_under(&lab, "-v 4000000", "--games 1000"));
}

#[test]
fn an_entry_that_checks_its_allocations_is_not_blamed_for_a_limit() {
    let lab = Lab::with(&SHIPPED[..2]);
    for otherwise in ["puts(\"no memory\"), exit(1)", "return TRUEL_AIR"] {
        lab.add(&untidy(&[&format!("SHOOT=if (!sink && !(sink = malloc(300 << 20))) {otherwise}")]), "x.so");
        assert!(!assert_fair_under(&lab, "-v 250000", "--games 1000 --jobs 1"), "{otherwise}");
    }
    lab.shell("ulimit -f 8; arena check class/x.so")
        .fails(1, "can't read x.so, since this machine has no room");
}

#[test]
fn everyday_library_calls_give_the_same_under_confinement() {
    let lab = Lab::new();
    lab.add(&compile::plugin("everyday.cpp", &[]), "x.so");
    let printed = |flags| {
        let ran = lab.arena(&format!("play class/x.so hero hero --games 2 --jobs 1 {flags}")).succeeds();
        ran.err.lines().filter(|line| line.starts_with("  | ")).collect::<Vec<_>>().join("\n")
    };
    assert_has(&printed(""), "grown 1");
    assert_eq!(printed(""), printed("--no-confinement"));
    assert!(!lab.arena("check class/x.so").succeeds().out.contains("denied"));
}

#[test]
fn check_names_what_was_denied_and_so_does_the_crash_that_follows() {
    let lab = Lab::new();
    let file = lab.path("notes");
    let thread =
        "pthread_t thread; if (pthread_create(&thread, NULL, rest, NULL) == 0) pthread_join(thread, NULL)";
    for (habit, attempt) in [
        (format!("ENTER={thread}"), "tried to start a thread, which is denied"),
        (format!("ENTER=sink = (char *)fopen({file:?}, \"w\")"), "tried to write a file, which is denied"),
        (format!("ENTER=sink = (char *)fopen({file:?}, \"r\")"), "tried to read a file, which is denied"),
        (
            "ENTER=sink = (char *)fopen(\"/usr/share/no-words\", \"r\")".into(),
            "tried to read a file, which is denied",
        ),
    ] {
        lab.add(&untidy(&[&habit]), "x.so");
        assert_eq!(lab.arena("check class/x.so").succeeds().after("warning: "), attempt);
    }
    lab.add(&untidy(&[&format!("SHOOT=fputs(\"shot\", fopen({file:?}, \"w\"))")]), "x.so");
    let ran = lab.arena("check class/x.so");
    assert_has(ran.after("fault: "), "tried to write a file, which is denied (print instead");
    assert!(ran.status == Some(1) && !file.exists());
}

#[test]
fn a_large_thread_local_gets_cures_that_work() {
    let lab = Lab::new();
    let build = |storage: &str, flags: &[&str]| {
        let table = format!("-DDECLARE=static {storage} volatile char table[1 << 20]");
        lab.add(&compile::plugin("untidy.c", &[&[&*table, "-DSHOOT=table[me] = 1"], flags].concat()), "x.so");
        lab.arena("check class/x.so")
    };
    let refused = build("_Thread_local", &["-ftls-model=initial-exec"]);
    assert_has(
        refused.after("left out: "),
        "make it an ordinary static, or build without -ftls-model=initial-exec",
    );
    build("", &["-ftls-model=initial-exec"]).succeeds();
    build("_Thread_local", &[]).succeeds();
}

#[test]
fn a_newer_cpp_library_gets_a_cure_that_works() {
    let lab = Lab::new();
    // This stands for another compiler's library, which has a function in a newer version than the system's has.
    lab.write("newer.c", "void newer(void) {}");
    lab.write("newer.map", "GLIBCXX_3.4.99 { newer; };");
    let build = format!(
        "cc -shared -fPIC -O2 -I{:?} {:?} '-DDECLARE=void newer(void)' '-DENTER=newer()' -o class/x.so -L. -lstdc++",
        repository().join("plugin-api/include"),
        compile::source("untidy.c")
    );
    lab.shell("cc -c -fPIC newer.c && ar rc libstdc++.a newer.o").succeeds();
    lab.shell("cc -shared newer.o -Wl,--version-script=newer.map,-soname=libstdc++.so.6 -o libstdc++.so")
        .succeeds();
    let refused = lab.shell(&format!("{build} && arena check class/x.so"));
    assert_has(refused.after("left out: "), "(GLIBCXX_3.4.99)");
    assert_has(refused.after("build it with "), "-static-libstdc++ -static-libgcc");
    let cured = build.replacen("cc", "c++ -x c -static-libstdc++ -static-libgcc", 1).replace(" -lstdc++", "");
    lab.shell(&format!("{cured} && arena check class/x.so")).succeeds();
}

#[test]
fn a_cpp_project_brings_its_own_library() {
    let lab = Lab::new();
    lab.arena("new mine --lang c --author Tester --class class").succeeds();
    std::fs::copy(compile::source("hoarder.cpp"), lab.path("mine/strategy.cpp")).unwrap();
    lab.shell("cd mine && rm strategy.c && arena submit").succeeds();
    let needed = lab.shell("readelf -d class/*.so").succeeds().out;
    assert!(needed.contains("libc.so") && !needed.contains("libstdc++"), "{needed}");
}

#[test]
fn a_build_for_musl_is_refused_at_once() {
    let lab = Lab::new();
    let says = |library: &str| {
        let script = repository().join("arena/build.rs");
        let target = format!("CARGO_CFG_TARGET_OS=linux CARGO_CFG_TARGET_ENV={library}");
        lab.shell(&format!("[ -e build ] || rustc --edition 2024 {script:?} && {target} ./build"))
            .succeeds()
            .out
    };
    assert_has(&says("musl"), "cargo::error=the arena needs Linux with glibc");
    assert!(!says("gnu").contains("cargo::error"));
}

#[test]
fn a_huge_input_to_a_maze_harness_is_refused_in_little_memory() {
    let lab = Lab::new();
    for item in ["{\"\":0},", "0,", "[[]],"] {
        lab.write("input", format!("[{}0]", item.repeat((16 << 20) / item.len() - 1)));
        // Ten times the input is all the data that it may have.
        lab.shell("ulimit -d 163840; arena maze xboard < input").fails(1, "over 200,000 items");
    }
}
