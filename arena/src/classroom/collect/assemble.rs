//! Makes entries of one student's loose classes and source files. It has compilers run, and adds to the spool.

use std::collections::HashSet;
use std::path::Path;

use super::matching::Claim;
use super::unpack::{Found, Held, Spool, Unplayable, check_plugin};
use crate::runtimes::compiler::{Compiler, NotBuilt, SourceFile};
use crate::runtimes::java::{self, LooseClasses, Role};
use crate::runtimes::{self, NO_STRATEGY, is_test};
use crate::text::printable;

/// A build may take 20 s to fail, so a student's further ones aren't tried after this many have.
const MAX_FAILED_BUILDS: usize = 3;

/// One of a student's files, under their own name for it.
pub(super) struct Handed {
    pub claim: Claim,
    pub found: Found,
}

/// A class or a source file.
struct Part {
    claim: Claim,
    path: String,
    name: String,
    bytes: Vec<u8>,
}

/// An entry, or the reason why there is none.
struct Made<'a> {
    main: &'a Part,
    name: String,
    bytes: Result<Vec<u8>, Unplayable>,
}

/// Leaves only plugins and files that can't play. An error is the machine's doing, and follows the download's name.
pub(super) fn assemble(files: Vec<Handed>, spool: &Spool, mut room: usize) -> Result<Vec<Handed>, String> {
    let mut whole = Vec::new();
    let mut parts = Vec::new();
    for Handed { claim, found } in files {
        match found {
            Found { path, name, content: Ok(Held::Part(bytes)) } => {
                parts.push(Part { claim, path, name, bytes })
            }
            found => whole.push(Handed { claim, found: with_syntax_checked(found, spool) }),
        }
    }
    // Of two uploads of one file, an entry gets the later.
    parts.sort_by_key(|part| std::cmp::Reverse(part.claim.canvas.as_ref().map(|upload| upload.number)));

    // Work that was on time is made of nothing that came late.
    let mut results = Vec::new();
    let mut known = HashSet::new();
    for is_late in [false, true]
        .into_iter()
        .filter(|&is_late| parts.iter().any(|part| part.claim.marked_late == is_late))
    {
        let parts: Vec<&Part> = parts.iter().filter(|part| is_late || !part.claim.marked_late).collect();
        let is_built_already = |compiler: &Compiler| {
            whole.iter().filter(|file| file.claim.marked_late == is_late).any(|file| {
                matches!(&file.found.content, Ok(Held::Plugin(plugin)) if plugin.runtime.extension == compiler.extension)
            })
        };
        let mut made = from_source(&parts, &is_built_already, room)?;
        // An IDE leaves classes beside their source, and they may be older than it, or need a newer Java.
        if !made.iter().any(|made| made.bytes.is_ok() && made.name.ends_with(".jar")) {
            made.extend(from_classes(&parts, room));
        }
        for Made { main, name, bytes } in made {
            let content = match bytes.and_then(|bytes| check_plugin(&bytes, &name).map(|()| bytes)) {
                Ok(bytes) => Ok(spool.add(&bytes)?),
                Err(why) => Err(why),
            };
            let outcome =
                content.as_ref().map_or_else(|why| why.reason().to_owned(), |plugin| plugin.sha256.clone());
            if known.insert((&main.path, outcome)) {
                room = room.saturating_sub(content.is_ok().into());
                let name = if content.is_ok() { name } else { main.name.clone() };
                let found = Found { path: main.path.clone(), name, content: content.map(Held::Plugin) };
                results.push(Handed { claim: Claim { marked_late: is_late, ..main.claim.clone() }, found });
            }
        }
    }
    whole.extend(results);
    // A test may have a dummy opponent of its own, which is no entry.
    let is_entry = |found: &Found| matches!(found.content, Ok(_) | Err(Unplayable::Unread(_)));
    if whole.iter().any(|Handed { found, .. }| is_entry(found) && !is_test(&found.path, &found.name)) {
        whole.retain(|Handed { found, .. }| !is_test(&found.path, &found.name));
    }
    Ok(whole)
}

/// A file that can't be compiled mustn't take the place of an entry that plays.
fn with_syntax_checked(mut found: Found, spool: &Spool) -> Found {
    let Ok(Held::Plugin(plugin)) = &found.content else { return found };
    let Some(check) = plugin.runtime.check_syntax else { return found };
    if let Ok(Err(reason)) = spool.bytes(plugin).map(|bytes| check(&bytes, &found.name)) {
        found.content = Err(Unplayable::Unread(reason));
    }
    found
}

fn from_source<'a>(
    parts: &[&'a Part],
    is_built_already: &dyn Fn(&Compiler) -> bool,
    room: usize,
) -> Result<Vec<Made<'a>>, String> {
    let mut made: Vec<Made<'a>> = Vec::new();
    let mut failures = 0;
    for compiler in runtimes::compilers().filter(|compiler| !is_built_already(compiler)) {
        let parts: Vec<&Part> = parts.iter().copied().filter(|part| (compiler.reads)(&part.name)).collect();
        let source =
            |part: &&Part| SourceFile::new(Path::new(&part.path).with_file_name(&part.name), &part.bytes);
        let every_upload: Vec<SourceFile> = parts.iter().map(source).collect();
        let mut paths = HashSet::new();
        let all: Vec<SourceFile> =
            every_upload.iter().filter(|file| paths.insert(&file.path)).cloned().collect();
        let mut files: Vec<_> =
            parts.iter().zip(&every_upload).zip((compiler.find_mains)(&every_upload)).collect();
        files.retain(|((part, _), _)| (compiler.takes)(&part.name));
        // Drafts and tests come last, so that their failures don't keep the real strategy from being built.
        files.sort_by_key(|((part, _), _)| {
            let has_starters_name = part.name.to_lowercase().starts_with("strategy.");
            (is_test(&part.path, &part.name), !has_starters_name, !part.path.contains("/src/"))
        });
        let mut builds = 0;
        for ((&main, file), is_main) in files {
            if builds >= room {
                break;
            }
            if is_main && failures >= MAX_FAILED_BUILDS {
                mention_untried(&mut made, main);
                return Ok(made);
            }
            let bytes = if is_main {
                builds += 1;
                match compiler.build(file, &all, false) {
                    Ok(bytes) => Ok(bytes),
                    Err(NotBuilt::Refused(reason)) => {
                        failures += 1;
                        Err(Unplayable::Unread(reason))
                    }
                    Err(NotBuilt::Machine(reason)) => {
                        return Err(format!("has {}, which this machine can't build: {reason}", main.path));
                    }
                }
            } else {
                let fix = "it must implement the game's interface, and in Rust or C export that with the API's macro";
                Err(Unplayable::Source(format!("source code that {NO_STRATEGY}; {fix}")))
            };
            made.push(Made { main, name: compiler.file_name_for(file), bytes });
        }
    }
    Ok(made)
}

/// Each failed build says it, since any one of them may be the refusal that is shown.
fn mention_untried(made: &mut [Made<'_>], untried: &Part) {
    for Made { bytes, .. } in made {
        if let Err(Unplayable::Unread(reason)) = bytes {
            *reason += &format!(
                "; after {MAX_FAILED_BUILDS} failures, {} wasn't tried",
                printable(&untried.name, 100)
            );
        }
    }
}

fn from_classes<'a>(parts: &[&'a Part], room: usize) -> Vec<Made<'a>> {
    let parts: Vec<&Part> = parts.iter().copied().filter(|part| java::is_class_file(&part.name)).collect();
    let classes = LooseClasses::new(parts.iter().map(|part| &part.bytes[..]));
    let with_role = |role| (0..parts.len()).filter(|&file| classes.roles[file] == role).collect::<Vec<_>>();
    let entries = with_role(Role::Entry).into_iter().take(room).map(|file| {
        let packed = classes.pack(file);
        Made { main: parts[file], name: packed.file_name, bytes: Ok(packed.jar) }
    });
    // Without an entry, even a copy of the API shows that its student has handed something in.
    let others = [with_role(Role::Stray), with_role(Role::Part)].concat().into_iter().take(1);
    let others = others.map(|file| parts[file]).filter_map(|main| {
        Some(Made { main, name: main.name.clone(), bytes: Err(check_plugin(&main.bytes, &main.name).err()?) })
    });
    entries.chain(others).collect()
}
