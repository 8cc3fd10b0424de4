//! Opens a TCP port for a server, or explains why it can't, and finds this machine's addresses.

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

/// The addresses at which other machines may reach this one. IPv4 comes first, and within that the interface of the
/// default route, since the others are often a container's or a virtual machine's.
pub(crate) fn own_addresses() -> Vec<IpAddr> {
    let routes = std::fs::read_to_string("/proc/net/route").unwrap_or_default();
    let mut found = if_addrs::get_if_addrs().unwrap_or_default();
    // A link can't say which interface a link-local address of IPv6 is on.
    found
        .retain(|own| own.is_oper_up() && !own.is_loopback() && (own.ip().is_ipv4() || !own.is_link_local()));
    let default = default_interface(&routes);
    found.sort_by_key(|own| (own.ip().is_ipv6(), Some(own.name.as_str()) != default));
    found.iter().map(if_addrs::Interface::ip).collect()
}

/// The columns of `routes` are the interface, the destination, four others, the metric and the mask.
fn default_interface(routes: &str) -> Option<&str> {
    let defaults = routes.lines().filter_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [name, "00000000", _, _, _, _, metric, "00000000", ..] => Some((metric.parse::<u32>().ok()?, name)),
        _ => None,
    });
    defaults.min().map(|(_, name)| name)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_addresses_are_this_machines_and_none_is_the_loopback() {
        for address in own_addresses() {
            assert!(!address.is_loopback());
            // The kernel lets a socket have only an address of its own machine. One of IPv6 may not be ready yet.
            assert!(address.is_ipv6() || std::net::UdpSocket::bind((address, 0)).is_ok(), "{address}");
        }
    }

    #[test]
    fn the_default_route_is_the_cheapest_to_everywhere() {
        let routes = "Iface Destination Gateway Flags RefCnt Use Metric Mask MTU Window IRTT
            docker0 000011AC 00000000 0001 0 0 0 0000FFFF 0 0 0
            wlan0 00000000 010200C0 0003 0 0 600 00000000 0 0 0
            eth0 00000000 016433C6 0003 0 0 100 00000000 0 0 0";
        assert_eq!([default_interface(routes), default_interface("")], [Some("eth0"), None]);
    }
}
