//! `arena submit`: has `actions::submit` or `actions::send` hand an entry in or take it back, and prints the receipt.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::{Console, Result, Terminal};
use crate::actions::Error;
use crate::actions::lookup::this_project;
use crate::actions::send::Link;
use crate::actions::submit::{HandIn, Request, Submitted};
use crate::classroom::server::Status;
use crate::entries::timestamp;
use crate::report::listing::local_time;
use crate::report::table::{STRONG, aligned, styled};
use crate::text::{printable, shown};

const EXAMPLES: &str = "\
Examples:
  arena submit                        this project, to its class
  arena submit --sparring             for classmates to practise against; it isn't ranked
  arena submit --withdraw             take it back
  arena submit mine.so /srv/class     or a .py, .class, .jar, .java, .c, .cpp or .rs
  arena submit mine.py 'LINK'         to a class server, by your personal link";

/// Check an entry, and hand it in to the class folder or the class server
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Submit {
    /// A project or a plugin [default: this project]
    #[arg(value_hint = ValueHint::AnyPath)]
    entry: Option<OsString>,
    /// The class folder, or your link to the class server [default: the one that the project remembers]
    #[arg(value_name = "DIR")]
    class: Option<PathBuf>,
    /// Offer it for practice only
    #[arg(long)]
    sparring: bool,
    /// Take it back; with --sparring, only from there
    #[arg(long)]
    withdraw: bool,
    /// Its name after your login [default: the project's]
    #[arg(long)]
    name: Option<String>,
    /// Submit after the deadline, if you were given longer; it replaces nothing
    #[arg(long)]
    late: bool,
}

impl Submit {
    pub fn run(self, console: &mut Console) -> Result {
        let Self { entry, class, sparring, withdraw, name, late } = self;
        // A link may stand alone, for the project here.
        let last = class.as_ref().map(|class| class.as_os_str()).or(entry.as_deref());
        if let Some(link) = last.and_then(|word| Link::parse(word.to_str()?)).transpose()? {
            if sparring || withdraw || late || name.is_some() {
                return Err(Error::Usage("--sparring, --withdraw, --name and --late are for a class folder; with a link, leave them out".into()).into());
            }
            return send(
                &link,
                entry.filter(|_| class.is_some()).map_or_else(this_project, Ok)?.as_ref(),
                console,
            );
        }
        let entry = entry.map_or_else(this_project, Ok)?;
        let mut hand_in =
            HandIn::open(Request { entry, class, sparring, name, may_be_late: late }, &Terminal)?;
        if withdraw {
            return console
                .lines(hand_in.withdraw()?.iter().map(|path| format!("Withdrew {}.", shown(path))));
        }
        let findings = hand_in.check(&Terminal)?;
        console.lines(findings.lines.iter().map(String::as_str).chain([""]))?;
        let Submitted { receipt, author, hash, is_closed, shows_source, missed, has_source } =
            hand_in.submit(findings)?;

        let purpose = match (sparring, &missed) {
            (true, _) => " for practice only",
            (false, Some(_)) => " late",
            (false, None) => "",
        };
        let earlier = if receipt.replaced { ", in place of your earlier version" } else { "" };
        console.lines([styled(STRONG, &format!("Submitted{purpose}{earlier}. Keep this receipt:"))])?;
        let mut rows = vec![
            ("file", shown(&receipt.path)),
            ("author", author),
            ("sha256", hash),
            ("time", local_time(timestamp(receipt.arrived))),
        ];
        rows.retain(|(_, value)| !value.is_empty());
        let readers = match (is_closed, shows_source) {
            (true, _) => ("closed", "only you and your teacher can read it"),
            (false, true) => ("open", "classmates can play against it, and can read its code"),
            (false, false) => ("open", "classmates can play against it"),
        };
        rows.push((readers.0, readers.1.to_owned()));
        rows.extend(missed.map(|deadline| {
            ("late", format!("the deadline was {deadline}; your teacher decides whether it counts"))
        }));
        if matches!(has_source, Ok(true)) {
            rows.push(("source", "in the drop box, which only your teacher can read".to_owned()));
        }
        console.lines(aligned("<", rows.into_iter().map(|(label, value)| vec![label.to_owned(), value])))?;
        Ok(has_source.map(drop)?)
    }
}

fn send(link: &Link, entry: &Path, console: &mut Console) -> Result {
    let safe = |text: &str| printable(text, 2000);
    let receipt = link.send(entry)?;
    console.lines([styled(STRONG, "It has arrived. Keep this receipt:")])?;
    let rows =
        [("id", safe(&receipt.id)), ("sha256", safe(&receipt.sha256)), ("time", local_time(receipt.arrived))];
    console.lines(aligned("<", rows.map(|(label, value)| vec![label.to_owned(), value])))?;
    let verdict = link.wait_for(&receipt)?;
    let mut lines = vec![String::new(), styled(STRONG, &safe(&verdict.message))];
    for finding in &verdict.findings {
        lines.push(format!(
            "\n  {}: {}",
            if finding.fault { "fault" } else { "warning" },
            safe(&finding.what)
        ));
        let example = finding.example.lines().map(|line| format!("    {}", safe(line)));
        lines.extend(
            example.chain((!finding.cure.is_empty()).then(|| format!("    fix: {}", safe(&finding.cure)))),
        );
    }
    lines.extend(match verdict.status {
        Status::Waiting => Some("Your page will show whether it is accepted.".to_owned()),
        Status::Accepted if verdict.is_late => {
            Some("It is handed in late, beside any version that was on time.".to_owned())
        }
        Status::Accepted => Some("It is handed in. Your page shows its place.".to_owned()),
        Status::Refused => None,
    });
    console.lines(lines)?;
    if verdict.status == Status::Refused {
        return Err(Error::Failed(
            "it was refused, so any earlier version still counts; fix it, and submit again".into(),
        )
        .into());
    }
    Ok(())
}
