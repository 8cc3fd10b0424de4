//! Plays a transcript of shell commands, and compares what they print with what a release printed.
//! `tests/pinned/README.md` describes the format, and how a release's output is recorded.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Lab, Ran, SHIPPED, compile, free_port, repository};

/// A hash depends on the compiler that built the plugin, and the others hold messages, which may be reworded.
const UNPINNED_KEYS: [&str; 3] = ["sha256", "reason", "advice"];

/// Starts the list of the parts of a command's JSON that are compared.
const ONLY: &str = " # only: ";

/// One command of a transcript.
pub struct Step {
    /// The comments and blank lines above it.
    preamble: String,
    pub command: String,
    pub status: i32,
    output: String,
}

pub fn pinned(name: &str) -> PathBuf {
    repository().join("arena/tests/pinned/1.0.0").join(name)
}

/// The build folder of a release whose output is to be recorded. Without one, the tests compare.
pub fn release_to_record() -> Option<PathBuf> {
    std::env::var_os("RECORD_FROM").map(PathBuf::from)
}

pub fn read(name: &str) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    let mut preamble = String::new();
    for line in fs::read_to_string(pinned(name)).unwrap().lines() {
        let (mark, text) = line.split_once(' ').unwrap_or((line, ""));
        match mark {
            "$" => {
                let preamble = std::mem::take(&mut preamble);
                steps.push(Step { preamble, command: text.to_owned(), status: 0, output: String::new() });
            }
            ">" => steps.last_mut().unwrap().command += &format!("\n{text}"),
            "|" => steps.last_mut().unwrap().output += &format!("{text}\n"),
            "status" => steps.last_mut().unwrap().status = text.parse().unwrap(),
            "#" | "" => preamble += &format!("{line}\n"),
            _ => panic!("{name} has a line that is no command, output or comment: {line}"),
        }
    }
    assert!(!steps.is_empty(), "{name} has no commands");
    steps
}

fn write(name: &str, steps: &[Step]) {
    let mut text = String::new();
    for step in steps {
        text += &format!("{}$ {}\n", step.preamble, step.command.replace('\n', "\n> "));
        for line in step.output.lines() {
            text += format!("| {line}").trim_end();
            text += "\n";
        }
        if step.status != 0 {
            text += &format!("status {}\n", step.status);
        }
    }
    fs::write(pinned(name), text).unwrap();
}

/// Runs the commands of a transcript in order, in one lab, and reports all that differ.
pub fn check(name: &str) {
    let lab = lab();
    let mut steps = read(name);
    let mut failures = Vec::new();
    for step in &mut steps {
        let port = if step.command.contains("$PORT") { free_port() } else { 0 };
        let script = format!("PORT={port}; source {:?}\n{}", pinned("functions.sh"), step.command);
        let ran = lab.shell(&script);
        if release_to_record().is_some() {
            step.output = observed(&step.command, &ran.out);
            step.status = ran.status.unwrap();
        } else if let Some(difference) = difference(step, &ran) {
            failures.push(format!("$ {}\n{difference}\n{}", step.command, ran.err));
        }
    }
    if release_to_record().is_some() {
        write(name, &steps);
    }
    assert!(failures.is_empty(), "{name} differs from 1.0:\n\n{}", failures.join("\n"));
}

/// A lab with the plugins that the transcripts name, and with the release's programs while it is recorded.
pub fn lab() -> Lab {
    let lab = Lab::new();
    let release = release_to_record();
    if let Some(release) = &release {
        for program in ["arena", "xserver", "xclients"] {
            let link = lab.path("bin").join(program);
            fs::remove_file(&link).and_then(|()| symlink(release.join(program), link)).unwrap();
        }
    }
    let copy = |plugin: &Path, name: String| lab.write(name, fs::read(plugin).unwrap());
    for (folder, prefix, names) in [
        ("class", "", &SHIPPED[..]),
        ("maze", "maze_", &["euclid", "riemann", "scout"]),
        ("duel", "duel_", &["alphabeta", "greedy", "minimax", "random"]),
        ("peter", "peter_", &["eager", "lazy", "random", "reader"]),
    ] {
        for name in names {
            let plugin = match &release {
                Some(release) => release.join(format!("lib{prefix}{name}.so")),
                None => compile::shipped(&format!("{prefix}{name}")),
            };
            copy(&plugin, format!("{folder}/{name}.so"));
        }
    }
    let header = format!("-I{}", repository().join("arena/tests/frozen/1.0.0/include").display());
    for name in ["avenger", "cards", "riemann", "shooter"] {
        copy(&compile::plugin(&format!("{name}.c"), &[&header]), format!("c/{name}.so"));
    }
    copy(&compile::misfit("exits", "SHOOT", &[]), "c/exits.so".into());
    lab
}

/// The part of a command's output that is pinned. JSON becomes an object with one line for each part.
fn observed(command: &str, output: &str) -> String {
    let Ok(mut json @ Value::Object(_)) = serde_json::from_str(output) else {
        return output.lines().map(|line| format!("{}\n", line.trim_end())).collect();
    };
    remove_unpinned_keys(&mut json);
    let paths: Vec<&str> = match command.split_once(ONLY) {
        Some((_, paths)) => paths.split_whitespace().collect(),
        None => json.as_object().unwrap().keys().map(String::as_str).collect(),
    };
    let parts: Vec<_> = paths.iter().map(|path| format!("{path:?}: {}", select(&json, path))).collect();
    format!("{{{}}}\n", parts.join(",\n "))
}

fn remove_unpinned_keys(json: &mut Value) {
    match json {
        Value::Object(object) => {
            object.retain(|key, _| !UNPINNED_KEYS.contains(&key.as_str()));
            object.values_mut().for_each(remove_unpinned_keys);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_unpinned_keys),
        _ => {}
    }
}

/// Follows a path such as `standings.name`, through every item of each array on the way.
fn select(json: &Value, path: &str) -> Value {
    match (json, path.split_once('.')) {
        (Value::Array(items), _) => items.iter().map(|item| select(item, path)).collect(),
        (_, Some((key, rest))) => select(&json[key], rest),
        (_, None) => json[path].clone(),
    }
}

fn difference(step: &Step, ran: &Ran) -> Option<String> {
    if ran.status != Some(step.status) {
        return Some(format!("the exit status is {:?}, and was {}", ran.status, step.status));
    }
    let output = observed(&step.command, &ran.out);
    match (serde_json::from_str(&output), serde_json::from_str(&step.output)) {
        (Ok(found), Ok(expected @ Value::Object(_))) => json_difference("", &found, &expected),
        _ => (output != step.output).then(|| format!("it prints\n{output}and printed\n{}", step.output)),
    }
}

/// An object may gain keys, since a later version stores new facts under new keys. Nothing else may change.
pub fn json_difference(path: &str, found: &Value, expected: &Value) -> Option<String> {
    match (found, expected) {
        (Value::Object(found), Value::Object(expected)) => expected.iter().find_map(|(key, expected)| {
            let path = format!("{path}/{key}");
            match found.get(key) {
                Some(found) => json_difference(&path, found, expected),
                None => Some(format!("{path} is missing")),
            }
        }),
        (Value::Array(found), Value::Array(expected)) if found.len() == expected.len() => (0..found.len())
            .find_map(|index| json_difference(&format!("{path}/{index}"), &found[index], &expected[index])),
        _ => (found != expected).then(|| format!("{path} is {found}, and was {expected}")),
    }
}

#[test]
fn only_a_new_key_is_no_difference() {
    let expected = r#"{"scores": [0.1, {"seat": null}]}"#;
    let differs = |status, out: &str| {
        let step =
            Step { preamble: String::new(), command: String::new(), status: 0, output: expected.into() };
        difference(&step, &Ran { status: Some(status), out: out.into(), err: String::new() }).is_some()
    };
    assert!(!differs(0, r#"{"scores": [0.1, {"seat": null, "new": 1}], "new": 2}"#));
    assert!(differs(1, expected));
    for out in [
        r#"{"scores": [0.10000000000000002, {"seat": null}]}"#,
        r#"{"scores": [0.1, {}]}"#,
        r#"{"scores": [0.1, {"seat": null}, 3]}"#,
        "",
    ] {
        assert!(differs(0, out), "{out}");
    }
}
