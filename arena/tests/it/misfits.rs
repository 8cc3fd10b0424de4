//! The twins, in Java and in Python, of the plugins that misbehave in `faults`, `guilt` and `confinement`.
//! Neither language has destructors that are sure to run, and Java can't reach the shared memory.

use std::io::Read;
use std::net::TcpListener;
use std::process::Stdio;

use serde_json::json;

use crate::support::habits::*;
use crate::support::*;

const LIMITS: &str = "--time-limit 0.4 --blocked-limit 0.4 --memory-limit 64";
const JAVAS_TOOLS: &str = "static java.util.List<Object> kept = new java.util.ArrayList<>(); \
    static int deeper(int depth) { return deeper(depth + 1) + 1; } \
    static void nap(long time) { try { Thread.sleep(time); } catch (InterruptedException e) {} } \
    static void poke() { try { java.lang.reflect.Field field = Class.forName(\"sun.misc.Unsafe\").getDeclaredField(\"theUnsafe\"); \
        field.setAccessible(true); Object unsafe = field.get(null); \
        unsafe.getClass().getMethod(\"putInt\", long.class, int.class).invoke(unsafe, 0L, 1); } catch (Exception e) {} }";
const PYTHONS_TOOLS: &str = "import ctypes, os, sys, time\nkept = []\ndef deeper(): deeper()";

/// Each fault that ends a worker: its name, its code in Java and in Python, and what its report says in each.
const FATAL: [[&str; 5]; 8] = [
    ["aborts", "Runtime.getRuntime().halt(4);", "os.abort()", "called exit(4)", "aborted"],
    ["segfaults", "poke();", "ctypes.string_at(0)", "aborted", "segmentation fault"],
    ["exits", "System.exit(3);", "os._exit(3)", "called exit(3)", "called exit(3)"],
    ["loops", "while (kept != null) {}", "while True: pass", "ran for over 400 ms", "ran for over 400 ms"],
    [
        "sleeps",
        "nap(1000000);",
        "time.sleep(1000)",
        "was blocked for over 400 ms",
        "was blocked for over 400 ms",
    ],
    [
        "hogs",
        "while (kept.add(new int[1 << 18])) {}",
        "while True: kept.append(bytes(1 << 20))",
        "memory",
        "memory",
    ],
    [
        "floods",
        "while (kept != null) System.out.println(1);",
        "while True: print(1)",
        "for over 400 ms",
        "for over 400 ms",
    ],
    ["overflows", "deeper(0);", "sys.setrecursionlimit(10**9); deeper()", "StackOverflowError at ", ""],
];

/// A class's name and source, for a fault in `LOAD`, `ENTER` or `SHOOT`.
fn in_java(name: &str, place: &str, code: &str) -> (String, String) {
    let habits = match place {
        "LOAD" => vec![format!("DECLARE={JAVAS_TOOLS} static {{ if (true) {{ {code} }} }}")],
        _ => vec![format!("DECLARE={JAVAS_TOOLS}"), format!("{place}={code}")],
    };
    (name.to_owned(), java_source(name, &habits))
}

fn in_python(place: &str, code: &str) -> String {
    match place {
        "LOAD" => python_source(&[format!("DECLARE={PYTHONS_TOOLS}\n{code}")]),
        _ => python_source(&[format!("DECLARE={PYTHONS_TOOLS}"), format!("{place}={code}")]),
    }
}

#[test]
fn culprits_are_named_and_leave_the_standings_alone() {
    let lab = Lab::with(&SHIPPED[..3]);
    let run = format!("--tournament class --games 2000 --max-crashes 0 {LIMITS}");
    let clean = lab.json(&run);
    let (mut java, mut expected) = (Vec::new(), Vec::new());
    let places = [
        ("LOAD", " load", " load"),
        ("ENTER", "in enterGame", "in enter_game"),
        ("SHOOT", "in shoot", "in shoot"),
    ];
    for (place, java_place, python_place) in places {
        for [fault, java_code, python_code, java_cause, python_cause] in FATAL {
            let name = format!("{fault}{place}");
            java.push(in_java(&name, place, java_code));
            lab.write(format!("class/{name}_.py"), in_python(place, python_code));
            expected.extend([
                (format!("{name}.class"), java_cause, java_place),
                (format!("{name}_.py"), python_cause, python_place),
            ]);
        }
    }
    java.push(in_java("dawdles", "SHOOT", "nap(3);"));
    lab.write("class/dawdles_.py", in_python("SHOOT", "time.sleep(0.003)"));
    expected.extend(["dawdles.class", "dawdles_.py"].map(|file| (file.to_owned(), "too slow", "")));
    lab.compile_java("class", &java);

    let results = lab.json(&run);
    for (file, cause, place) in &expected {
        [cause, place]
            .iter()
            .for_each(|part| assert_has(&format!("{file}: {}", reason(&results, file)), part));
    }
    assert_eq!(results["standings"].to_string(), clean["standings"].to_string());
}

#[test]
fn a_rare_fault_costs_exactly_its_own_games() {
    let lab = Lab::new();
    let throws = [
        "raises",
        "throw new IllegalStateException();",
        "raise SystemExit",
        "threw Illegal",
        "raised SystemExit",
    ];
    let faults = [throws, FATAL[2], FATAL[3], FATAL[5]];
    let mut java = Vec::new();
    for [name, java_code, python_code, ..] in
        faults.into_iter().chain([["forfeits", "return me;", "return self.me", "", ""]])
    {
        java.push(in_java(name, "SHOOT", &format!("if (game.marksmanship(me) < 0.002) {{ {java_code} }}")));
        lab.write(
            format!("class/{name}.py"),
            in_python("SHOOT", &format!("if game.marksmanship(self.me) < 0.002:\n    {python_code}")),
        );
    }
    lab.compile_java("class", &java);
    let seats = |file: &str| {
        lab.json(&format!("play class/{file}//as=x hero crazy --games 1000 --jobs 1 {LIMITS}"))["seats"]
            .clone()
    };
    let scores = |seats: &serde_json::Value| {
        Vec::from_iter(some_items(seats).iter().map(|seat| seat["score"].clone()))
    };
    let forfeiting = scores(&seats("forfeits.py"));
    let mut counts = Vec::new();
    for [name, _, _, java_cause, python_cause] in faults {
        for (file, cause) in [(format!("{name}.class"), java_cause), (format!("{name}.py"), python_cause)] {
            let seats = seats(&file);
            assert_has(seats[0]["first_fault"]["cause"].as_str().unwrap(), cause);
            assert_eq!(scores(&seats), forfeiting, "{file}");
            counts.push(number(&seats[0]["faults"]));
        }
    }
    assert!(counts[0] > 0.0 && counts.iter().all(|&count| count == counts[0]), "{counts:?}");
}

#[test]
fn a_fault_shows_the_students_own_file_and_line_as_text() {
    let lab = Lab::new();
    let java = [
        ("Inside", "SHOOT", "kept.get(7);", "threw IndexOutOfBoundsException at Inside.java:LINE: Index"),
        (
            "Escapes",
            "ENTER",
            "throw new Error(\"no plan \\033[2J\");",
            "at Escapes.java:LINE: no plan \\u{1b}[2J (in enterGame)",
        ),
        (
            "Early",
            "LOAD",
            "kept.add(1 / kept.size());",
            "threw ArithmeticException at Early.java:LINE while loading: / by zero",
        ),
        (
            "Threads",
            "SHOOT",
            "new Thread(() -> { while (true) {} }).start();",
            "tried to start a thread, which is denied",
        ),
        (
            "Writes",
            "SHOOT",
            "try { new java.io.FileWriter(\"log\"); } catch (Exception e) { throw new Error(e); }",
            "tried to write a file",
        ),
    ];
    let python = [
        (
            "inside",
            "SHOOT",
            "import json; json.loads('{')",
            "raised JSONDecodeError at inside.py:LINE: Expecting",
        ),
        (
            "escapes",
            "ENTER",
            "raise ValueError('no plan \\033[2J')",
            "at escapes.py:LINE: no plan \\u{1b}[2J (in enter_game)",
        ),
        ("early", "LOAD", "1 / len(kept)", "raised ZeroDivisionError at early.py:LINE while loading"),
        ("typo", "SHOOT", "if first = 1: pass", "SyntaxError at typo.py:LINE: "),
        ("evaluates", "SHOOT", "eval('1 +')", "raised SyntaxError at evaluates.py:LINE"),
        (
            "camel",
            "LOAD",
            "class Mine(Trueller): shoot = enterGame = print\nTrueller = object",
            "has a method enterGame, which the arena never calls; rename it to enter_game",
        ),
        ("imports", "LOAD", "import helper", "No module named 'helper'; an entry is one file"),
        ("recurses", "SHOOT", "deeper()", "raised RecursionError at recurses.py:"),
        ("words", "SHOOT", "return 'left'", "returned the text 'left'; return a seat, or None for the air"),
        ("asks", "SHOOT", "input()", "raised EOFError at asks.py:LINE"),
        ("forks", "SHOOT", "os.fork()", "tried to start a process, which is denied"),
        (
            "threads",
            "SHOOT",
            "import threading; threading.Thread(target=deeper).start()",
            "tried to start a thread",
        ),
        (
            "reads",
            "LOAD",
            "open('table.csv')",
            "tried to read a file, which is denied (put the data in your source code)",
        ),
    ];
    let sources = java.map(|(name, place, code, _)| in_java(name, place, code));
    lab.compile_java("class", &sources);
    let java = java
        .iter()
        .zip(sources)
        .map(|((name, _, code, cause), (_, source))| (format!("{name}.class"), source, code, cause));
    let python = python.iter().map(|(name, place, code, cause)| {
        lab.write(format!("class/{name}.py"), in_python(place, code));
        (format!("{name}.py"), in_python(place, code), code, cause)
    });
    for (file, source, code, cause) in java.chain(python) {
        let ran = lab.shell(&format!("yes | arena play class/{file} hero hero --seed 1"));
        let said = ran.out + &ran.err;
        let first_line = code.lines().next().unwrap();
        assert_has(&said, &cause.replace("LINE", &line_of(&source, first_line).to_string()));
        assert_eq!(said.contains("tried to"), cause.contains("tried to"), "{said}");
        assert!(!said.contains('\u{1b}'), "{said}");
    }
}

#[test]
fn an_untidy_class_has_no_fault() {
    let lab = Lab::with(&SHIPPED[..2]);
    let java = [
        ("Leaks", "ENTER", "kept.add(new byte[20000]);"),
        ("Tires", "ENTER", "kept.add(null); if (kept.size() > 3000) System.exit(0);"),
        (
            "Streams",
            "SHOOT",
            "java.util.stream.IntStream.range(0, 9).parallel().mapToObj(n -> String.format(\"%d\", n)).count();",
        ),
        (
            "Dates",
            "LOAD",
            r#"System.out.printf("%.2f %,d %s é%n", 1.5, 1000, new java.text.DecimalFormat("0.0").format(2));
            System.out.println(java.time.LocalDate.now() + " " + new java.util.Date() + new java.awt.Rectangle(2, 2));
            java.util.logging.Logger.getGlobal().info(String.format(java.util.Locale.GERMANY, "%.1f", 0.5));
            new java.util.Scanner("1 2").nextInt(); new java.util.zip.CRC32().update(1); new java.util.zip.Inflater();
            try { java.security.MessageDigest.getInstance("SHA-256").digest(); } catch (Exception e) { throw new Error(e); }"#,
        ),
    ];
    lab.compile_java("class", &java.map(|(name, place, code)| in_java(name, place, code)));
    for (name, place, code) in [
        ("leaks", "ENTER", "kept.append(bytearray(20000))"),
        ("tires", "ENTER", "kept.append(0)\nif len(kept) > 3000: os._exit(0)"),
        ("breaks", "SHOOT", "breakpoint()"),
        (
            "library",
            "LOAD",
            "import collections, dataclasses, datetime, decimal, fractions, functools, hashlib, json, logging, re, statistics\n\
             @dataclasses.dataclass(frozen=True)\nclass Key:\n    seat: int\n\
             assert {Key(1): 2}[Key(1)] == 2\nprint(datetime.datetime.now(), 'é')",
        ),
    ] {
        lab.write(format!("class/{name}.py"), in_python(place, code));
    }
    let ran = lab
        .arena("--tournament class --games 15000 --jobs 1 --max-crashes 0 --memory-limit 64 --format json");
    assert!(
        ["Dates", "library"].iter().all(|name| ran.err.contains(&format!("{name} printed:")))
            && ["| 1.50 1,000 2.0 é\n", "INFO: 0,5\n"].iter().all(|line| ran.err.contains(line)),
        "{}",
        ran.err
    );
    let results = ran.json();
    assert_eq!((&results["faults"], &results["left_out"]), (&json!([]), &json!([])));
    assert_eq!(
        lab.arena("check class/Dates.class class/library.py").out.matches("nothing was wrong").count(),
        2
    );
}

#[test]
fn check_finds_a_leak() {
    let lab = Lab::new();
    lab.compile_java("class", &[in_java("Leaks", "ENTER", "kept.add(new byte[3000]);")]);
    lab.write("class/leaks.py", in_python("ENTER", "kept.append(bytearray(2000))"));
    for file in ["Leaks.class", "leaks.py"] {
        assert_has(&lab.arena(&format!("check class/{file}")).succeeds().out, "leaks memory");
    }
}

#[test]
fn a_collectors_pause_is_no_fault() {
    let lab = Lab::new();
    // The collector visits two million objects each time, and the entry counts how long it has had to wait for that.
    let grows = "for (int n = 0; n < 10000; n++) kept.add(new int[1]);";
    let collects = "long began = System.nanoTime(); while (System.nanoTime() - began < 2e9) System.gc(); System.out.println(\"done\");";
    let habit =
        format!("if (kept.size() < 2000000) {{ {grows} if (kept.size() == 2000000) {{ {collects} }} }}");
    lab.compile_java("class", &[in_java("Pauses", "ENTER", &habit)]);
    let ran = lab.arena("play class/Pauses.class hero hero --games 200 --jobs 1 --time-limit 0.5 --blocked-limit 0.5 --average-limit none");
    assert_has(&ran.succeeds().err, "| done");
}

#[test]
fn garbage_in_the_shared_memory_hurts_nobody_else() {
    let lab = Lab::with(&SHIPPED[..3]);
    let clean = lab.json("--tournament class --games 500");
    let mailbox = "mailbox = sys._getframe(2).f_locals['mailbox']\n";
    lab.write("class/forges.py", in_python("SHOOT", &format!("{mailbox}ctypes.memset(ctypes.c_void_p.from_address(id(mailbox.questions.obj) + 16), 165, 64)")));
    lab.write(
        "class/scribbles.py",
        in_python("SHOOT", &format!("{mailbox}mailbox._replies[:4096] = b'\\xa5' * 4096")),
    );
    let results = lab.json(&format!("--tournament class --games 500 --exclude scribbles {LIMITS}"));
    assert_has(reason(&results, "forges.py"), "segmentation fault in shoot");
    assert_eq!(results["standings"], clean["standings"]);
    let results = lab.json(&format!("play class/scribbles.py hero bully --games 3 {LIMITS}"));
    assert!(items(&results["seats"])[1..].iter().all(|seat| seat["faults"] == 0));
}

/// The ways out that worked for the entry in `file`, and how many it tried. It aims only at what is made here.
fn escapes(lab: &Lab, file: &str, prefix: &str, flags: &str) -> (Vec<String>, usize) {
    lab.shell(
        "rm -rf home; mkdir home; echo essay > home/homework; touch home/spare; echo 1 > class/mate.py",
    )
    .succeeds();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut victim = lab
        .program(compile::cc("victim.c", &[]))
        .env("SECRET", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    victim.stdout.as_mut().unwrap().read_exact(&mut [0; 6]).unwrap();
    let source = std::fs::read_to_string(compile::source(file)).unwrap();
    let source = source
        .replace("__LAB__", lab.path("").to_str().unwrap())
        .replace("__VICTIM__", &victim.id().to_string());
    let source = source.replace("__PORT__", &tcp.local_addr().unwrap().port().to_string());
    let entry = if file.ends_with(".py") {
        lab.write("class/escape.py", source);
        "escape.py"
    } else {
        lab.compile_java("class", &[("Escape", source)]);
        "Escape.class"
    };
    let said = lab
        .shell(&format!("SECRET=1 {prefix} bin/arena play class/{entry} hero hero --seed 1 {flags}"))
        .succeeds()
        .err;
    victim.wait().unwrap();
    let open =
        said.lines().filter_map(|line| Some(line.strip_prefix("  | ")?.strip_suffix(":open")?.to_owned()));
    (open.collect(), said.matches(":open").count() + said.matches(":shut").count())
}

const ESCAPERS: [(&str, usize); 2] = [("java/Escape.java", 13), ("python/escape.py", 17)];

#[test]
#[ignore = "needs Landlock"]
fn every_way_out_works_without_confinement_and_none_with_it() {
    let lab = Lab::new();
    for (file, attempts) in ESCAPERS {
        let (open, _) = escapes(&lab, file, "", "--no-confinement");
        assert_eq!(open.len(), attempts, "{open:?}");
        assert_eq!(escapes(&lab, file, "", ""), (Vec::new(), attempts));
        assert_eq!(lab.read("home/homework"), "essay\n");
    }
}

#[test]
fn without_landlock_an_entry_can_at_most_read() {
    let call = libc::SYS_landlock_create_ruleset;
    let wrapper = compile::cc("old_kernel.c", &[&format!("-DFIRST={call}"), &format!("-DSECOND={call}")]);
    for (file, attempts) in ESCAPERS {
        let (open, tried) = escapes(&Lab::new(), file, &format!("{wrapper:?}"), "");
        let reads = ["read", "classmate", "list", "environment", "arguments"];
        assert!(
            tried == attempts
                && open.contains(&"read".into())
                && open.iter().all(|way| reads.contains(&&**way)),
            "{open:?}"
        );
    }
}

#[test]
fn nothing_outlives_a_killed_host() {
    let lab = Lab::new();
    lab.compile_java("class", &[in_java("Loops", "SHOOT", "while (kept != null) {}")]);
    lab.write("class/loops.py", in_python("SHOOT", "while True: pass"));
    for file in ["Loops.class", "loops.py"] {
        assert_workers_die_with_host(lab.command(&format!("play class/{file} hero hero --time-limit 999")));
    }
}
