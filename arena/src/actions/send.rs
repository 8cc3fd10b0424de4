//! Hands an entry in to a class server, and waits for its verdict. It reads the entry, and has `curl` do the talking,
//! which knows this machine's proxies and certificates.

use std::io::{Cursor, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::serve::{MAX_UPLOAD_BYTES, Receipt};
use super::{Error, Result};
use crate::classroom::layout::name_of;
use crate::classroom::server::{Status, safe_file_name};
use crate::entries::digest;
use crate::linux::staged::Staged;
use crate::project::Project;
use crate::runtimes::tools::io_message;
use crate::text::{printable, shown};

const ASK_EVERY: Duration = Duration::from_millis(500);
/// The receipt holds however long the queue is, so nobody need wait longer.
const PATIENCE: Duration = Duration::from_secs(120);

/// A student's personal link.
pub(crate) struct Link {
    url: String,
    token: String,
}

/// Its texts come from the server, and aren't safe to show.
#[derive(Deserialize)]
pub(crate) struct Verdict {
    pub status: Status,
    pub message: String,
    #[serde(default)]
    pub is_late: bool,
    #[serde(default)]
    pub findings: Vec<Finding>,
}

#[derive(Deserialize)]
pub(crate) struct Finding {
    pub fault: bool,
    pub what: String,
    pub example: String,
    pub cure: String,
}

impl Link {
    /// `None` if the word isn't meant as a link.
    pub fn parse(word: &str) -> Option<Result<Self>> {
        // Mail programs put a link between these.
        let word = word.trim().trim_start_matches('<').trim_end_matches('>');
        ["http://", "https://"].iter().find(|scheme| word.to_lowercase().starts_with(**scheme))?;
        let is_plain = |text: &str| {
            !text.is_empty() && text.chars().all(|own| own.is_ascii_graphic() && !"\"\\".contains(own))
        };
        let parts = word.split_once('#').filter(|(url, token)| is_plain(url) && is_plain(token));
        let link = parts
            .map(|(url, token)| Self { url: url.trim_end_matches('/').to_owned(), token: token.to_owned() });
        Some(link.ok_or_else(|| {
            Error::Usage(
                "that link isn't whole; copy all of it, with the part after the #, between quotes".into(),
            )
        }))
    }

    /// Sends a file as it is, or a project's own files as a zip. The receipt's texts aren't safe to show.
    pub fn send(&self, entry: &Path) -> Result<Receipt> {
        let (name, bytes) = match Project::open(entry)? {
            Some(project) => (format!("{}.zip", project.name), zipped(&project)?),
            None if entry.metadata().is_ok_and(|found| found.len() > MAX_UPLOAD_BYTES as u64) => {
                let problem = format!("{} is over the limit of {} MiB", shown(entry), MAX_UPLOAD_BYTES >> 20);
                return Err(Error::Failed(format!("{problem}; hand in the source")));
            }
            None => (
                name_of(entry),
                std::fs::read(entry).map_err(|error| Error::Failed(io_message("read", entry, &error)))?,
            ),
        };
        let folder = tempfile::tempdir()?;
        let copy = folder.path().join(safe_file_name(&name));
        Staged::unsynced(&copy, &bytes)?.commit_new()?;
        let receipt: Receipt = self.ask("submissions", Some(&copy))?;
        if receipt.sha256 != digest(&bytes) {
            return Err(Error::Failed("the server got other bytes than were sent; submit again".into()));
        }
        Ok(receipt)
    }

    /// It is still [`Status::Waiting`] if the queue is long.
    pub fn wait_for(&self, receipt: &Receipt) -> Result<Verdict> {
        let began = Instant::now();
        let id: String = receipt.id.chars().filter(char::is_ascii_alphanumeric).collect();
        loop {
            std::thread::sleep(ASK_EVERY);
            let verdict: Verdict = self.ask(&format!("submissions/{id}"), None)?;
            if verdict.status != Status::Waiting || began.elapsed() > PATIENCE {
                return Ok(verdict);
            }
        }
    }

    fn ask<T: DeserializeOwned>(&self, route: &str, upload: Option<&Path>) -> Result<T> {
        let mut curl = Command::new("curl");
        curl.args([
            "--disable",
            "--silent",
            "--show-error",
            "--globoff",
            "--max-time",
            "120",
            "--max-filesize",
            "10000000",
        ]);
        curl.args(["--write-out", "\n%{http_code}", "--config", "-"]);
        if let Some(path) = upload {
            // Outside quotes, a comma or a semicolon in the path would end it.
            let path = path.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
            curl.args(["--form", &format!("file=@\"{path}\"")]);
        }
        let started = curl.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut curl = started
            .map_err(|_| Error::Failed("curl isn't installed; install it, or upload on your page".into()))?;
        // Other accounts can read a command's arguments, so the token isn't among them.
        let config = format!(
            "url = \"{}/api/{route}\"\nheader = \"Authorization: Bearer {}\"\n",
            self.url, self.token
        );
        curl.stdin.take().into_iter().try_for_each(|mut input| input.write_all(config.as_bytes()))?;
        let output = curl.wait_with_output()?;
        if !output.status.success() {
            let said = printable(String::from_utf8_lossy(&output.stderr).trim(), 200);
            return Err(Error::Failed(format!(
                "can't reach {} ({said}); check the link and your connection",
                self.url
            )));
        }
        let text = String::from_utf8_lossy(&output.stdout);
        let (body, status) = text.rsplit_once('\n').unwrap_or_default();
        serde_json::from_str(body).map_err(|_| {
            let said = serde_json::from_str::<serde_json::Value>(body).ok();
            Error::Failed(match said.as_ref().and_then(|said| said["error"].as_str()) {
                Some(reason) => printable(reason, 500),
                None => format!("{} answers with status {status}, and not as a class server does; check the link, or try later", self.url),
            })
        })
    }
}

fn zipped(project: &Project) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in project.sources()? {
        zip.start_file_from_path(path, SimpleFileOptions::default())?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
