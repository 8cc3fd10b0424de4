//! Checks whether this machine can build, confine and submit. It has each runtime try its tools, and
//! tries writing to the class folder.

use std::path::Path;
use std::{fs, io};

use super::class::file_system_gap;
use crate::linux::confine::Layers;
use crate::linux::staged::Staged;
use crate::runtimes::{self, CheckResult, Language, ToolCheck};
use crate::text::{io_reason, shown};

const GET_LANDLOCK: &str =
    "ask your administrator for Linux 5.13 or later, with landlock among its lsm= modules";
const GET_SECCOMP: &str =
    "ask your administrator for a kernel with CONFIG_SECCOMP_FILTER, and a container that allows it";

#[derive(Clone, Copy, PartialEq)]
pub enum Health {
    Fine,
    /// The arena works, but something is missing.
    Lacking,
    /// A student can't go on.
    Broken,
}

/// The outcome of one check.
pub struct Probe {
    pub topic: &'static str,
    pub health: Health,
    pub found: String,
    /// How to fix it. This is empty if all is fine.
    pub cure: String,
}

pub fn examine(class: Option<&Path>) -> Vec<Probe> {
    examine_for(None, class)
}

/// A missing tool is a problem if the student's language needs it. While that isn't known, it is one only if no language
/// would do.
pub(crate) fn examine_for(language: Option<&Language>, class: Option<&Path>) -> Vec<Probe> {
    let checks = runtimes::ALL.iter().flat_map(|runtime| runtime.tool_checks);
    let results: Vec<(&ToolCheck, CheckResult)> = checks.map(|tool| (tool, (tool.check)())).collect();
    let works =
        |name| results.iter().all(|(tool, result)| result.is_ok() || !tool.needed_for.contains(&name));
    let has_none = !runtimes::languages().any(|language| works(language.name));
    let is_needed = |tool: &ToolCheck| {
        tool.needed_for.iter().any(|&name| language.map_or(has_none, |own| own.name == name))
    };
    let health = |tool| if is_needed(tool) { Health::Broken } else { Health::Lacking };
    let mut probes: Vec<_> =
        results.iter().map(|(tool, result)| probe(tool.topic, health(tool), result.clone())).collect();
    let Layers { landlock, seccomp } = Layers::available();
    probes.push(confinement("Landlock", Layers { landlock, seccomp: true }, GET_LANDLOCK));
    probes.push(confinement("seccomp", Layers { landlock: true, seccomp }, GET_SECCOMP));
    let unknown = ("none is known".into(), "run this in a project, or as arena doctor DIR".into());
    probes.push(match class {
        Some(class) => probe("class folder", Health::Broken, class_folder(class)),
        None => probe("class folder", Health::Lacking, Err(unknown)),
    });
    probes.extend(class.and_then(file_system_gap).map(|gap| probe("file system", Health::Lacking, Err(gap))));
    probes
}

/// The first of the tools for this language that doesn't work, with how to fix that.
pub(crate) fn missing_tool(language: &Language) -> Option<String> {
    let checks = runtimes::ALL.iter().flat_map(|runtime| runtime.tool_checks);
    let mut needed = checks.filter(|tool| tool.needed_for.contains(&language.name));
    needed.find_map(|tool| (tool.check)().err()).map(|(found, fix)| format!("{found}; {fix}"))
}

fn probe(topic: &'static str, health_if_failed: Health, result: CheckResult) -> Probe {
    match result {
        Ok(found) => Probe { topic, health: Health::Fine, found, cure: String::new() },
        Err((found, fix)) => Probe { topic, health: health_if_failed, found, cure: fix },
    }
}

fn confinement(topic: &'static str, layers: Layers, fix: &str) -> Probe {
    probe(
        topic,
        Health::Lacking,
        layers.gap().map_or(Ok("available".into()), |gap| Err((gap.into(), fix.into()))),
    )
}

fn class_folder(folder: &Path) -> CheckResult {
    let failed = |action: &str, error: io::Error| {
        let fix = match error.kind() {
            io::ErrorKind::PermissionDenied => {
                "ask your teacher to let you in; after joining a group, log in again"
            }
            _ => "check the path with your teacher",
        };
        (format!("can't {action} {} ({})", shown(folder), io_reason(&error)), fix.to_owned())
    };
    fs::read_dir(folder).map_err(|error| failed("read", error))?;
    Staged::new(&folder.join("try"), b"x").map_err(|error| failed("write to", error))?;
    Ok(format!("you can read {} and submit to it", shown(folder)))
}
