//! Makes one entry of one upload, which may be source, a plugin or a zip. It reads that upload, and has source built.

use std::path::Path;

use super::assemble::{Handed, assemble};
use super::download::Download;
use super::matching::Claim;
use super::unpack::{Held, Spool, Unpacker, Unplayable};
use crate::classroom::login::Login;
use crate::runtimes::compiler::NotBuilt;
use crate::runtimes::{self, Language, java};
use crate::text::{listed, listed_up_to};

pub(crate) struct BuiltEntry {
    pub file_name: String,
    pub bytes: Vec<u8>,
}

/// `folder` holds only the upload, under its student's name for it. The entry must be in one of `languages`.
pub(crate) fn build_upload(folder: &Path, languages: &[&Language]) -> Result<BuiltEntry, NotBuilt> {
    let on_the_machine = |problem: String| NotBuilt::Machine(format!("the upload {problem}"));
    let not_allowed = |language: &str| {
        let names: Vec<&str> = languages.iter().map(|language| language.name).collect();
        NotBuilt::Refused(format!(
            "written in {language}, which this class doesn't take; write it in {}",
            listed(&names, "or")
        ))
    };
    let is_allowed = |name: &str| languages.iter().any(|language| language.name == name);
    let spool = Spool::new().map_err(on_the_machine)?;
    let mut download = Download::of_folder(folder, Path::new("")).map_err(on_the_machine)?;
    let files = std::mem::take(&mut download.files);
    let mut unpacker = Unpacker::new(&spool);
    let found = unpacker.unpack(&mut download, &files).map_err(on_the_machine)?;

    // Source in another language is never given to a compiler.
    let other_language =
        |name: &str| Some(runtimes::language_of_source(name)?.name).filter(|name| !is_allowed(name));
    let refused_language = found.iter().find_map(|found| other_language(&found.name));
    let claim = Claim { login: Login::new(""), marked_late: false, canvas: None, is_from_moodle: false };
    let allowed = found.into_iter().filter(|found| other_language(&found.name).is_none());
    let handed = allowed.map(|found| Handed { claim: claim.clone(), found }).collect();
    // A second build shows that there are several strategies, and more would only take time.
    let handed = assemble(handed, &spool, 2).map_err(on_the_machine)?;

    let mut plugins = Vec::new();
    let mut problems = Vec::new();
    for Handed { found, .. } in handed {
        match found.content {
            Ok(Held::Plugin(plugin)) => plugins.push((found.name, found.path, plugin)),
            Ok(Held::Part(_)) => {}
            Err(why) => problems.push(why),
        }
    }
    let (name, _, plugin) = match (&plugins[..], problems.iter().min(), refused_language) {
        ([only], ..) => only,
        ([], None | Some(Unplayable::Other(_)), Some(language)) => return Err(not_allowed(language)),
        ([], Some(why), _) => return Err(NotBuilt::Refused(why.reason().to_owned())),
        ([], None, None) => {
            return Err(NotBuilt::Refused(
                "an upload with no strategy; hand in the file that you wrote it in".into(),
            ));
        }
        (several, ..) => {
            let paths: Vec<&str> = several.iter().map(|(_, path, _)| &**path).collect();
            return Err(NotBuilt::Refused(format!(
                "an upload with several strategies, {}; hand in one",
                listed_up_to(&paths, 3)
            )));
        }
    };
    let bytes = spool.bytes(plugin).map_err(|error| on_the_machine(super::download::no_room(error)))?;
    let bytes = java::to_hand_in(bytes);
    let runtime = runtimes::of_bytes(&bytes);
    let language = (runtime.read_declaration)(&bytes).map_err(NotBuilt::Refused)?.language;
    if !is_allowed(language) {
        return Err(not_allowed(language));
    }
    Ok(BuiltEntry {
        file_name: format!("{}.{}", runtimes::stem(name).unwrap_or(name), runtime.extension),
        bytes,
    })
}
