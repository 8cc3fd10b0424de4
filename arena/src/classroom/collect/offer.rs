//! Turns what one student has in a download into lines for the ledger. It reads the download, and has source built.

use super::assemble::{Handed, assemble};
use super::download::Download;
use super::matching::{Claim, Item, LatestUploads};
use super::unpack::{Found, Held, Plugin, Spool, Unpacker, Unplayable};
use crate::classroom::class_record::Upload;
use crate::classroom::roster::Student;
use crate::classroom::submission::ledger::{Content, Line};

/// A student's files, and how many more entries they may have.
pub(super) type Unpacked = (Vec<Handed>, usize);

pub(super) fn unpack(
    items: &[(Item, Claim)],
    download: &mut Download,
    spool: &Spool,
) -> Result<Unpacked, String> {
    let mut unpacker = Unpacker::new(spool);
    let mut handed = Vec::new();
    for (item, claim) in items {
        let files = download.files[item.files.clone()].to_vec();
        for mut found in unpacker.unpack(download, &files)? {
            if let Some(upload) = claim.canvas.as_ref().filter(|_| found.path == item.path) {
                found.name.clone_from(&upload.name);
            }
            handed.push(Handed { claim: claim.clone(), found });
        }
    }
    Ok((handed, unpacker.plugins_left))
}

/// The lines for all that a student handed in, with the plugins that they name: their entries, or else the one file
/// that best says why they have none.
pub(super) fn offered_by(
    student: &Student,
    (handed, room): Unpacked,
    spool: &Spool,
) -> Result<(Vec<Line>, Vec<Plugin>), String> {
    let handed = assemble(handed, spool, room)?;
    let playable = handed.iter().filter(|file| file.found.content.is_ok());
    let latest = LatestUploads::of(handed.iter().map(|file| &file.claim), playable.map(|file| &file.claim));
    let mut lines = Vec::new();
    let mut plugins = Vec::new();
    let mut problems: Vec<(&Unplayable, Line)> = Vec::new();
    for Handed { claim, found: Found { path, name, content } } in &handed {
        let content = match content {
            Ok(Held::Plugin(plugin)) => Ok(plugin),
            Ok(Held::Part(_)) => continue,
            Err(why) => Err(why),
        };
        let line = Line {
            file: name.clone(),
            content: match content {
                Ok(plugin) => Content::Sha256(plugin.sha256.clone()),
                Err(why) => Content::Problem(why.reason().to_owned()),
            },
            upload: Upload {
                login: student.login.clone(),
                time: student.modified,
                marked_late: claim.marked_late || student.reported_days_late.is_some(),
                extension: None,
            },
            from: path.clone(),
            number: claim.canvas.as_ref().map(|upload| upload.number),
            replaced: latest.replaces(claim),
        };
        match content {
            Ok(plugin) => {
                plugins.push(plugin.clone());
                lines.push(line);
            }
            Err(why) => problems.extend((!line.replaced).then_some((why, line))),
        }
    }
    let has_plugin = lines.iter().any(|line| !line.replaced);
    problems.retain(|(why, _)| !has_plugin || matches!(why, Unplayable::Unread(_)));
    lines.extend(problems.into_iter().min_by(|a, b| a.0.cmp(b.0)).map(|(_, line)| line));
    // Of two uploads of the same bytes, the one that still counts must be seen first.
    lines.sort_by_key(|line| line.replaced);
    Ok((lines, plugins))
}
