//! Opens a TCP port for a server, or explains why it can't.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener};

use rustix::net::{AddressFamily, SocketFlags, SocketType, sockopt};

use crate::text::io_reason;

/// Why a port can't be opened, and how to fix it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ListenError(String);

/// Listens on one address, or else on every interface. The listener doesn't block.
pub fn listen(address: Option<IpAddr>, port: u16) -> Result<TcpListener, ListenError> {
    let listener = match address {
        Some(address) => TcpListener::bind((address, port)),
        None => listen_on_ipv4_and_ipv6(port).or_else(|_| TcpListener::bind((Ipv4Addr::UNSPECIFIED, port))),
    };
    listener.and_then(|listener| listener.set_nonblocking(true).map(|()| listener)).map_err(|error| {
        let fix = match error.kind() {
            std::io::ErrorKind::AddrNotAvailable => "give --bind an address of this machine",
            std::io::ErrorKind::PermissionDenied => "choose a port from 1024",
            _ => "choose another port, or stop the program that has it",
        };
        ListenError(format!("can't listen on port {port} ({}); {fix}", io_reason(&error)))
    })
}

fn listen_on_ipv4_and_ipv6(port: u16) -> std::io::Result<TcpListener> {
    let socket =
        rustix::net::socket_with(AddressFamily::INET6, SocketType::STREAM, SocketFlags::CLOEXEC, None)?;
    sockopt::set_ipv6_v6only(&socket, false)?;
    sockopt::set_socket_reuseaddr(&socket, true)?;
    rustix::net::bind(&socket, &std::net::SocketAddr::from((Ipv6Addr::UNSPECIFIED, port)))?;
    rustix::net::listen(&socket, 128)?;
    Ok(socket.into())
}
