//! Opening a port.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener};

use rustix::net::{AddressFamily, SocketFlags, SocketType, sockopt};

use crate::text::plain;

/// Why a port can't be had, and the cure.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ListenError(String);

/// Listens on one address, or else on every interface.
pub fn listen(address: Option<IpAddr>, port: u16) -> Result<TcpListener, ListenError> {
    let listener = match address {
        Some(address) => TcpListener::bind((address, port)),
        None => on_both_families(port).or_else(|_| TcpListener::bind((Ipv4Addr::UNSPECIFIED, port))),
    };
    listener.and_then(|listener| listener.set_nonblocking(true).map(|()| listener)).map_err(|error| {
        let cure = match error.kind() {
            std::io::ErrorKind::AddrNotAvailable => "give --bind an address of this machine",
            std::io::ErrorKind::PermissionDenied => "choose a port from 1024",
            _ => "choose another port, or stop the program that has it",
        };
        ListenError(format!("can't listen on port {port} ({}); {cure}", plain(&error)))
    })
}

fn on_both_families(port: u16) -> std::io::Result<TcpListener> {
    let socket =
        rustix::net::socket_with(AddressFamily::INET6, SocketType::STREAM, SocketFlags::CLOEXEC, None)?;
    sockopt::set_ipv6_v6only(&socket, false)?;
    sockopt::set_socket_reuseaddr(&socket, true)?;
    rustix::net::bind(&socket, &std::net::SocketAddr::from((Ipv6Addr::UNSPECIFIED, port)))?;
    rustix::net::listen(&socket, 128)?;
    Ok(socket.into())
}
