//! The flags of the leaderboard's and the card table's servers. It opens their listening socket, and words how to reach it.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use clap::Args;

use super::Result;
use crate::classroom::submission::user_login;
use crate::linux::net::listen;
use crate::text::{shell_word, shown};
use crate::web::Address;

pub(super) const USUAL_PORT: u16 = 8080;

#[derive(Args)]
#[command(next_help_heading = "Server")]
pub(super) struct ServerFlags {
    /// 0 takes any free one [default: 8080, if it is free]
    #[arg(long)]
    port: Option<u16>,
    /// Listen here; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    bind: IpAddr,
    /// Another name by which browsers reach this machine
    #[arg(long, value_name = "NAME")]
    host: Vec<String>,
}

impl ServerFlags {
    /// Also returns the lines that say how to reach `path`. The first starts with `what`.
    pub fn listen(&self, what: &str, path: &str) -> Result<(Address, Vec<String>)> {
        let listener = match self.port {
            Some(port) => listen(Some(self.bind), port)?,
            None => listen(Some(self.bind), USUAL_PORT).or_else(|_| listen(Some(self.bind), 0))?,
        };
        let names: Vec<String> = self.host.iter().map(shown).chain([machine_name()]).collect();
        let name = names[0].clone();
        let mut address = Address::new(listener, names)?;
        address.given_names = self.host.iter().map(shown).collect();
        let port = address.socket.port();
        let (from_outside, from_here) = if self.bind.is_unspecified() {
            (format!("{name}:{port}"), SocketAddr::from((Ipv4Addr::LOCALHOST, port)))
        } else {
            (address.socket.to_string(), address.socket)
        };
        let tunnel = shell_word(format!("{port}:{from_here}"));
        let login = shell_word(format!("{}@{name}", user_login()));
        let lines = vec![
            format!("{what}: http://{from_outside}/{path}"),
            format!("To bring it to another machine, run this there: ssh -N -L {tunnel} {login}"),
            format!("and open http://localhost:{port}/{path} there. Ctrl-C stops the server."),
        ];
        Ok((address, lines))
    }
}

pub(super) fn machine_name() -> String {
    shown(&*rustix::system::uname().nodename().to_string_lossy())
}
