//! Turns what one student has in a download into lines for the ledger. It reads the download.

use std::collections::HashMap;

use super::download::Download;
use super::matching::{Claim, Item, LatestUploads};
use super::unpack::{Found, Plugin, Spool, Unpacker, Unplayable};
use crate::classroom::class_record::Upload;
use crate::classroom::roster::Student;
use crate::classroom::submission::ledger::{Content, Line};

/// The lines for all that a student handed in: their plugins, or else the one file that best says why they have none.
pub(super) fn offered_by(
    student: &Student,
    items: &[(Item, Claim)],
    download: &mut Download,
    spool: &mut Spool,
    plugins: &mut HashMap<String, Plugin>,
) -> Result<Vec<Line>, String> {
    let mut unpacker = Unpacker::new(spool);
    let mut found = Vec::new();
    for (item, claim) in items {
        let files = download.files[item.files.clone()].to_vec();
        found.extend(unpacker.unpack(download, &files)?.into_iter().map(|file| (item, claim, file)));
    }
    let playable: Vec<&Claim> =
        found.iter().filter(|(.., file)| file.content.is_ok()).map(|&(_, claim, _)| claim).collect();
    let latest = LatestUploads::of(playable.into_iter());
    let mut lines = Vec::new();
    let mut problems: Vec<(Unplayable, Line)> = Vec::new();
    for (item, claim, Found { path, name, content }) in found {
        let line = Line {
            file: claim
                .canvas
                .as_ref()
                .filter(|_| path == item.path)
                .map_or(name, |upload| upload.name.clone()),
            content: match &content {
                Ok(plugin) => Content::Sha256(plugin.sha256.clone()),
                Err(why) => Content::Problem(why.reason().to_owned()),
            },
            upload: Upload {
                login: student.login.clone(),
                time: student.modified,
                marked_late: claim.marked_late || student.reported_days_late.is_some(),
            },
            from: path,
            number: claim.canvas.as_ref().map(|upload| upload.number),
            replaced: latest.replaces(claim),
        };
        match content {
            Ok(plugin) => {
                plugins.insert(plugin.sha256.clone(), plugin);
                lines.push(line);
            }
            Err(why) => problems.extend((!line.replaced).then_some((why, line))),
        }
    }
    let has_plugin = lines.iter().any(|line| !line.replaced);
    problems.retain(|(why, _)| !has_plugin || matches!(why, Unplayable::Unread(_)));
    lines.extend(problems.into_iter().min_by(|a, b| a.0.cmp(&b.0)).map(|(_, line)| line));
    // Of two uploads of the same bytes, the one that still counts must be seen first.
    lines.sort_by_key(|line| line.replaced);
    Ok(lines)
}
