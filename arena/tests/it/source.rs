//! Source as an entry: it is built once and confined, and a build that fails is its student's alone.

use std::fs;

use serde_json::Value;

use crate::collect::CANVAS;
use crate::support::compile::source;
use crate::support::habits::*;
use crate::support::*;

fn avenger(extension: &str) -> String {
    fs::read_to_string(source(&format!("avenger.{extension}"))).unwrap()
}

fn problem_of<'a>(collected: &'a Value, login: &str) -> &'a str {
    let student = items(&collected["matched"]).iter().find(|student| student["login"] == login).unwrap();
    student["files"][0]["problem"].as_str().unwrap_or_else(|| panic!("{student}"))
}

#[test]
fn a_github_classroom_download_becomes_marks() {
    let lab = Lab::new();
    let users = ["rust", "c", "java", "python", "cpp", "eclipse", "typo", "crates", "scripted", "absent"];
    let rows: String =
        users.iter().enumerate().map(|(index, user)| format!("s{index},u-{user},{index},\n")).collect();
    lab.write("roster.csv", format!("identifier,github_username,github_id,name\n{rows}"));
    let projects = "mkdir download; cd download
        for user in rust c java python; do arena new truel-u-$user --lang $user; done
        arena new truel-u-typo --lang java; sed -i 's/me = number/me = numbr/' truel-u-typo/Strategy.java
        arena new truel-u-crates; sed -i 's/^\\[dependencies\\]/&\\nrand = \"0.9\"\\nitoa = \"1\"/' truel-u-crates/Cargo.toml
        arena new truel-u-scripted; cd truel-u-scripted
        echo 'fn main() { std::fs::write(std::env::var(\"MARK\").unwrap(), \"\").unwrap() }' > build.rs
        echo 'compile_error!(\"not the arena\");' >> arena-api/src/lib.rs
        mv src/lib.rs src/mine.rs; echo 'mod mine;' > src/lib.rs";
    lab.shell(&format!("set -e; {projects}")).succeeds();
    lab.write("download/truel-u-python/plots.py", "print(1)");
    lab.write(
        "download/truel-u-cpp/src/bot.cpp",
        format!("#include <vector>\n#include \"util.h\"\n{}", avenger("c")),
    );
    lab.write("download/truel-u-cpp/src/util.h", "int twice(int);");
    lab.write("download/truel-u-cpp/src/util.cpp", "int twice(int n) { return 2 * n; }");
    lab.write("download/truel-u-cpp/src/scratch.cpp", "this is no program");
    lab.write(
        "download/truel-u-eclipse/src/Avenger.java",
        java_source("Avenger", &["SHOOT=return Aim.at(last);"]),
    );
    lab.write(
        "download/truel-u-eclipse/src/Aim.java",
        "class Aim { static int at(int seat) { return seat; } }",
    );
    lab.write("download/truel-u-eclipse/src/AvengerTest.java", "import org.junit.Test; class AvengerTest {}");
    lab.compile_java(
        "download/truel-u-eclipse/bin",
        &[("Avenger", java_source("Avenger", &["SHOOT=throw new Error();"]))],
    );

    let collected =
        lab.shell("MARK=$PWD/ran arena collect download term --roster roster.csv --format json").json();
    let line = line_of(&lab.read("download/truel-u-typo/Strategy.java"), "numbr");
    assert_has(
        problem_of(&collected, "s6"),
        &format!("Strategy.java:{line}: error: cannot find symbol / symbol:   variable numbr"),
    );
    assert_has(
        problem_of(&collected, "s7"),
        "depends on itoa and rand, but source is built with the arena's API alone",
    );
    assert_eq!(
        lab.shell("stat -c %a term; cd term; echo *").out,
        "700\nledger.json s0-strategy.so s1-strategy.so s2-Strategy.jar s3-strategy.py s4-bot.so s5-Avenger.jar s8-strategy.so\n"
    );
    assert!(!lab.path("ran").exists());
    let again = lab.json("collect download term --roster roster.csv");
    assert!(some_items(&again["matched"]).iter().all(|student| student["change"] == "unchanged"), "{again}");

    lab.write("rubric.toml", "plays = 4\nno-faults = 1");
    lab.arena("--tournament term --games 3000 --roster roster.csv --out lab").succeeds();
    let marks = lab.json("marks lab --roster roster.csv --rubric rubric.toml");
    let marks = Vec::from_iter(
        items(&marks["marks"])
            .iter()
            .map(|row| format!("{} {}", row["status"].as_str().unwrap(), row["mark"])),
    );
    assert_eq!(
        marks,
        [&["ranked 5.0"; 6][..], &["refused null"; 2], &["ranked 5.0", "missing null"]].concat()
    );
}

#[test]
fn canvas_uploads_of_one_class_name_never_collide_and_a_late_helper_makes_a_late_entry() {
    let lab = Lab::new();
    lab.write("grades.csv", CANVAS);
    let strategy = java_source("Mine", &["SHOOT=return Aim.at(first);"]);
    let helper = |seat: &str| format!("public class Aim {{ static int at(int seat) {{ return {seat}; }} }}");
    lab.compile_java("built", &[("Mine", strategy.clone()), ("Aim", helper("seat"))]);
    [("mine", strategy), ("aims", helper("seat")), ("rests", helper("-1"))]
        .iter()
        .for_each(|(name, text)| lab.write(name, text));
    lab.zip(
        "all.zip",
        &[
            ("a_3101_1_Mine.class", "built/Mine.class"),
            ("a_3101_2_Aim.class", "built/Aim.class"),
            ("b_3102_3_Mine.java", "mine"),
            ("b_3102_4_Aim.java", "aims"),
            ("b_3102_5_Aim-1.java", "rests"),
            ("c_3103_6_Mine.java", "mine"),
            ("c_3103_7_Aim.java", "aims"),
            ("c_LATE_3103_8_Aim-1.java", "rests"),
            ("d_3104_9_Aim.class", "built/Aim.class"),
        ],
    );
    assert_has(problem_of(&lab.json("collect all.zip term --roster grades.csv"), "s04"), "has no strategy");
    let results = lab.json("--tournament term --games 3000 --roster grades.csv");
    assert_eq!(names(&results), ["s01-Mine", "s02-Mine", "s03-Mine"]);
    assert!(items(&results["faults"]).is_empty() && standing(&results, "s02-Mine")["rank"] == 3, "{results}");
    assert_has(reason(&results, "s03-Mine-2.jar"), "late");
}

#[test]
fn a_strategy_is_found_however_a_student_has_laid_out_the_files() {
    let lab = Lab::new();
    lab.write("roster.csv", "login\nbase\nbeside\nhelped\ndrafts\nonly-drafts\nstubs\npackaged\nmany\n");
    let hero = |name: &str| java_source(name, &[""; 0]);
    let mut files = vec![
        (
            "base/Mine.java".to_owned(),
            hero("Base").replace("public class", "abstract class") + "public class Mine extends Base {}",
        ),
        ("beside/Main.java".into(), hero("Mine").replace("public class", "class") + "public class Main {}"),
        ("helped/Mine.java".into(), java_source("Mine", &["SHOOT=return Aim.at(last);"])),
        (
            "helped/Helpers.java".into(),
            "class Other {} class Aim { static int at(int seat) { return seat; } }".into(),
        ),
        ("drafts/src/Mine.java".into(), hero("Mine")),
        ("stubs/Mine.java".into(), hero("Mine")),
        ("stubs/test/Dummy.java".into(), hero("Dummy")),
        ("stubs/test_mine.py".into(), python_source(&[""; 0])),
        ("packaged/Mine.java".into(), format!("package my.own;\n{}", hero("Mine"))),
        ("many/Mine.java".into(), hero("Mine")),
    ];
    let draft = |folder: &str, n: usize| {
        (format!("{folder}/A{n}.java"), format!("class A{n} implements Trueller {{"))
    };
    files.extend((0..3).map(|n| draft("drafts/old", n)).chain((0..4).map(|n| draft("only-drafts", n))));
    files.extend((0..900).map(|n| {
        (format!("many/A{n}.java"), format!("class A{n} extends A {{ {} }}", "int a;".repeat(2000)))
    }));
    files.iter().for_each(|(path, text)| lab.write(format!("download/{path}"), text));

    let collected = lab.json("collect download term --roster roster.csv");
    assert_eq!(
        lab.shell("cd term; echo *.jar *.py").out,
        "base-Mine.jar beside-Main.jar drafts-Mine.jar helped-Mine.jar many-Mine.jar stubs-Mine.jar *.py\n"
    );
    assert_has(
        problem_of(&collected, "packaged"),
        "is in the package my.own, from where Java can't see Trueller; remove",
    );
    assert_has(problem_of(&collected, "only-drafts"), "; after 3 failures, A3.java wasn't tried");
}

#[test]
fn of_several_uploads_the_last_that_builds_counts() {
    let lab = Lab::new();
    lab.write("grades.csv", CANVAS);
    let python = |mark: &str| python_source(&[format!("DECLARE={mark}")]);
    let java = |mark: &str| java_source("Mine", &[format!("DECLARE={mark}")]);
    for (name, text) in [
        ("a_3101_1_Mine.java", java("oops")),
        ("a_3101_2_Mine-1.java", java("int second;")),
        ("a_3101_3_Mine-2.java", java("int third;")),
        ("b_3102_4_mine.py", python("first = 1")),
        ("b_3102_5_mine-1.py", python("if second")),
        ("c_3103_6_mine.py", python("if first")),
        ("c_3103_7_mine-1.py", python("second = 1")),
    ] {
        lab.write(format!("download/{name}"), text);
    }
    let collected = lab.json("collect download term --roster grades.csv");
    let files =
        Vec::from_iter(items(&collected["matched"]).iter().flat_map(|student| items(&student["files"])));
    let counted = files.iter().map(|file| (file["from"].as_str().unwrap(), file["problem"].is_null()));
    assert_eq!(
        Vec::from_iter(counted),
        [
            ("a_3101_3_Mine-2.java", true),
            ("b_3102_4_mine.py", true),
            ("b_3102_5_mine-1.py", false),
            ("c_3103_7_mine-1.py", true)
        ]
    );
    let line = line_of(&python("if second"), "if second");
    assert_has(files[2]["problem"].as_str().unwrap(), &format!("mine.py:{line}: syntax error: "));
}

#[test]
fn only_its_user_can_enter_the_folder_of_a_build() {
    let lab = Lab::new();
    let cc = format!(
        "#!/bin/sh\n[ $1 = --version ] && exec echo {:?}\nstat -c 'error: mode %a' .\nexec cc \"$@\"",
        lab.path("")
    );
    lab.write("home/bin/cc", cc);
    lab.chmod("home/bin/cc", 0o755);
    lab.write("a.c", "no program");
    let listed = lab.shell("umask 022; CC=$PWD/home/bin/cc arena list a.c --format json").json();
    assert_has(reason(&listed, "a.c"), "error: mode 700");
}

#[test]
fn a_source_file_is_an_entry_wherever_one_is_named_and_is_built_once() {
    let lab = Lab::new();
    lab.write("a.c", avenger("c"));
    lab.write("b.CPP", format!("\u{feff}{}", avenger("c").replace('\n', "\r\n")));
    lab.write("c.rs", avenger("rs"));
    lab.write("Retaliator.java", fs::read(source("java/Retaliator.java")).unwrap());
    let seats =
        |entry: &str| lab.json(&format!("play {entry}//as=x crazy crazy --games 500"))["seats"].clone();
    for file in ["a.c", "b.CPP", "c.rs", "Retaliator.java"] {
        assert_eq!(seats(file), seats("builtin:retaliator"), "{file}");
    }
    lab.arena("init term").succeeds();
    assert_has(&lab.arena("submit a.c term").succeeds().out, "in the drop box");
    assert_eq!(
        lab.shell("cd term; echo *.so; tar -tf dropbox/*").out,
        "your-name-a.so\nyour-name-a/a.c\nyour-name-a/entry.sha256\n"
    );

    // This compiler is in a home folder, says which it is, and fails once it is `broken`.
    lab.write(
        "home/bin/cc",
        format!(
            "#!/bin/sh\n[ $1 = --version ] && exec echo {:?}\n[ -e $0.broken ] && exit 1\nexec cc \"$@\"",
            lab.path("")
        ),
    );
    lab.chmod("home/bin/cc", 0o755);
    let list = || lab.shell("CC=$PWD/home/bin/cc arena list a.c --format json");
    let first = list().json();
    lab.write("home/bin/cc.broken", "");
    assert_eq!(list().json()["entries"], first["entries"]);
    lab.write("a.c", avenger("c") + "\n");
    list().fails(1, "can't read a.c, since this machine can't build it: even a starter doesn't build");
}

#[test]
fn a_missing_compiler_stops_collect_and_marks_nobody_down() {
    let lab = Lab::new();
    lab.write("grades.csv", CANVAS);
    lab.write("download/s01/Mine.java", java_source("Mine", &[""; 0]));
    let ran = lab.shell("JAVA_HOME=/nowhere arena collect download term --roster grades.csv");
    assert!(
        ran.status == Some(1) && ran.err.contains("install a JDK") && !lab.path("term").exists(),
        "{ran:?}"
    );
}

#[test]
#[ignore = "needs Landlock"]
fn a_compiler_reads_none_of_the_users_files() {
    let lab = Lab::new();
    lab.write("home/answers", "\"the secret\"");
    lab.write("home/bin/cc", "#!/bin/sh\nexec cc \"$@\"");
    lab.chmod("home/bin/cc", 0o755);
    let secret = lab.path("home/answers");
    lab.write("a.c", format!("const char *stolen =\n#include {secret:?}\n;\n{}", avenger("c")));
    lab.write(
        "b.c",
        format!("__asm__({:?});\n{}", format!(".data\n.incbin {secret:?}\n.text"), avenger("c")),
    );
    lab.write("c.rs", format!("{}\ncompile_error!(include_str!({secret:?}));", avenger("rs")));
    lab.write("elsewhere/d.rs", format!("{}\ncompile_error!(env!(\"SECRET\"));", avenger("rs")));
    let listed = lab
        .shell("SECRET='the secret' CC=$PWD/home/bin/cc arena list a.c b.c c.rs elsewhere/d.rs --format json")
        .json();
    for (file, cause) in [
        ("a.c", "Permission denied"),
        ("b.c", "not found"),
        ("c.rs", "Permission denied"),
        ("d.rs", "not defined"),
    ] {
        assert_has(reason(&listed, file), cause);
    }
    assert!(!listed.to_string().contains("the secret"));
}

#[test]
fn a_build_past_a_limit_is_refused_with_its_first_errors() {
    let lab = Lab::new();
    lab.write("output.c", format!("char table[100 << 20] = {{1}};\n{}", avenger("c")));
    lab.write("memory.rs", format!("{}\npub static TABLE: [u8; 4 << 30] = [1; 4 << 30];", avenger("rs")));
    lab.write("errors.c", format!("{}{}", "#error no \u{1b}[2J\n".repeat(500), avenger("c")));
    lab.write("large.c", " ".repeat(5 << 20));
    let listed = lab.json("list output.c memory.rs errors.c large.c");
    assert_has(reason(&listed, "output.c"), "File size limit exceeded");
    assert_has(reason(&listed, "memory.rs"), "memory");
    assert_has(reason(&listed, "large.c"), "the limit of 4 MiB");
    let errors = reason(&listed, "errors.c");
    assert!(errors.matches("error: #error no").count() == 3 && !errors.contains('\u{1b}'), "{errors}");
}
