//! `arena serve`: starts the class server, and prints how to reach it.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use clap::Args;

use super::flags::{FlagKind, RosterFlags};
use super::init::NewClassFlags;
use super::serving::{USUAL_PORT, machine_name};
use super::{Console, Result, Terminal, console};
use crate::actions::Error;
use crate::actions::serve::{self, Request};
use crate::classroom::layout::SETTINGS_FILE;
use crate::classroom::server::Holder;
use crate::classroom::settings::values::{Languages, Leaderboard};
use crate::classroom::settings::{Setting, Settings};
use crate::linux::net::listen;
use crate::text::{counted, listed, quoted, shown};
use crate::web;

const EXAMPLES: &str = "\
Examples:
  arena serve class --roster roster.csv --links links.csv --deadline '2027-03-01 17:00'
  arena serve class --roster roster.csv --links links.csv --url https://example.org/arena

The game, the deadline and the class's other choices go into DIR/arena.toml at the first start. From then on, edit that.";

/// Let a class hand in with only a browser
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("deadline", |flag| flag.help("Refuse later work, as in '2027-03-01 17:00'")))]
#[command(mut_arg("roster", |flag| flag.required(true).help_heading(None)))]
#[command(mut_arg("login_column", |flag| flag.help_heading(None)))]
#[command(mut_arg("deadline_column", |flag| flag.help_heading(None)))]
pub(super) struct Serve {
    /// The class folder, which only you can read; it is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write each student's link to this CSV file
    #[arg(long, value_name = "FILE")]
    links: Option<PathBuf>,
    /// The address that students use, if a proxy stands in front
    #[arg(long)]
    url: Option<String>,
    /// 0 takes any free one
    #[arg(long, default_value_t = USUAL_PORT)]
    port: u16,
    /// Listen here; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    bind: IpAddr,
    /// names, aliases or hidden [default: aliases]
    #[arg(long, value_name = "HOW")]
    leaderboard: Option<Setting<Leaderboard>>,
    /// Of python, java, c and rust [default: all that this machine has]
    #[arg(long, value_name = "LIST")]
    languages: Option<Setting<Languages>>,
    /// Take work after the deadline too
    #[arg(long, switch())]
    late_work: Option<Setting<bool>>,
    #[command(flatten)]
    class: NewClassFlags,
    #[command(flatten)]
    roster: RosterFlags,
}

impl Serve {
    pub fn run(self, console: &mut Console) -> Result {
        let Self { folder, links, leaderboard, languages, late_work, bind, .. } = self;
        let settings = Settings { leaderboard, languages, late_work, ..self.class.settings() };
        let url = self.url.as_deref().map(public_url).transpose()?;
        // No other port is tried, since the links that students have name this one.
        let listener = listen(Some(bind), self.port)?;
        let socket = listener.local_addr()?;
        let url = url.unwrap_or_else(|| own_url(socket));
        let roster = self.roster.file()?.expect("the flag is required");
        let request = Request { folder: folder.clone(), roster, links: links.clone(), url, settings };
        let class = serve::start(request, &Terminal)?;
        web::class::serve(listener, class.clone())?;

        let terms = class.terms();
        let students = counted(terms.roster.students.len() as u64, "student", "students");
        let languages: Vec<&str> = terms.languages.iter().map(|language| language.name).collect();
        let deadline =
            terms.deadline.as_ref().map_or("no deadline".to_owned(), |own| format!("the deadline {own}"));
        let link = class.link_of(&Holder::Teacher).map_err(|refusal| Error::Failed(refusal.message))?;
        console.lines([
            format!("Your page, whose link is for you alone: {link}"),
            format!(
                "The links for {students} are {}.",
                links.map_or("on that page".to_owned(), |file| format!("in {}", shown(file)))
            ),
            format!(
                "The game is {}, in {}, with {deadline}. To change that, edit {}.",
                terms.game.name,
                listed(&languages, "or"),
                shown(folder.join(SETTINGS_FILE))
            ),
            format!("It listens on {socket}. Ctrl-C stops it, and loses nothing."),
        ])?;
        if self.url.is_none() && bind.is_loopback() {
            console::note([
                "Only this machine can open these links. For a class, put a proxy in front and give --url, or give --bind 0.0.0.0.",
            ]);
        } else if !bind.is_loopback() && !class.url.starts_with("https:") {
            console::warn(
                "without TLS, others on the network can read links and source; put a proxy in front, and give --url",
            );
        }
        loop {
            std::thread::park();
        }
    }
}

fn own_url(socket: SocketAddr) -> String {
    match socket.ip().is_unspecified() {
        true => format!("http://{}:{}", machine_name(), socket.port()),
        false => format!("http://{socket}"),
    }
}

/// Without a slash at its end.
fn public_url(typed: &str) -> Result<String, Error> {
    let (scheme, rest) = typed.trim().trim_end_matches('/').split_once("://").unwrap_or_default();
    let is_plain = rest.chars().all(|own| own.is_ascii_alphanumeric() || "-._~:/[]%".contains(own));
    match scheme.to_lowercase() {
        scheme if ["http", "https"].contains(&&*scheme) && is_plain && !rest.starts_with('/') => {
            Ok(format!("{scheme}://{rest}"))
        }
        _ => Err(Error::Usage(format!(
            "--url: {} won't do; write it as in https://example.org/arena",
            quoted(typed)
        ))),
    }
}

/// Does one piece of a server's work.
pub(super) fn help_a_server(name: &str) -> Result {
    Ok(serve::run_helper(name, &mut console::own_output()?)?)
}
