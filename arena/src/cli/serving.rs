//! The flags and the first words of the two servers.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use clap::{Arg, ArgAction, ArgMatches, value_parser};

use super::Result;
use crate::entries::{account_name, shown};
use crate::linux::net::listen;
use crate::text::shell_word;
use crate::web::Address;

const PORT: u16 = 8080;

pub(super) fn flags() -> [Arg; 3] {
    [
        Arg::new("port")
            .long("port")
            .value_name("PORT")
            .value_parser(value_parser!(u16))
            .help("0 takes any free one [default: 8080, if it is free]"),
        Arg::new("bind")
            .long("bind")
            .value_name("IP")
            .value_parser(value_parser!(IpAddr))
            .help("Listen here; 0.0.0.0 lets other machines in [default: 127.0.0.1]"),
        Arg::new("host")
            .long("host")
            .value_name("NAME")
            .action(ArgAction::Append)
            .help("Another name by which browsers reach this machine"),
    ]
    .map(|flag| flag.help_heading("Server"))
}

/// Listens, and says how to reach `path` there.
pub(super) fn open(matches: &ArgMatches, what: &str, path: &str) -> Result<(Address, Vec<String>)> {
    let ip = matches.get_one("bind").copied().unwrap_or(IpAddr::V4(Ipv4Addr::LOCALHOST));
    let listener = match matches.get_one("port") {
        Some(&port) => listen(Some(ip), port)?,
        None => listen(Some(ip), PORT).or_else(|_| listen(Some(ip), 0))?,
    };
    let machine = shown(&*rustix::system::uname().nodename().to_string_lossy());
    let names: Vec<String> =
        matches.get_many::<String>("host").into_iter().flatten().map(shown).chain([machine]).collect();
    let address = Address::new(listener, names.clone())?;
    let (socket, name) = (address.socket, &names[0]);
    let (port, local) = (
        socket.port(),
        if ip.is_unspecified() { SocketAddr::from((Ipv4Addr::LOCALHOST, socket.port())) } else { socket },
    );
    let mut lines = vec![format!(
        "{what}: http://{}/{path}",
        if ip.is_unspecified() { format!("{name}:{port}") } else { socket.to_string() }
    )];
    let login = shell_word(format!("{}@{name}", account_name(uzers::get_effective_uid())));
    lines.push(format!(
        "To bring it to another machine, run this there: ssh -N -L {} {login}",
        shell_word(format!("{port}:{local}"))
    ));
    lines.push(format!("and open http://localhost:{port}/{path} there. Ctrl-C stops the server."));
    Ok((address, lines))
}
