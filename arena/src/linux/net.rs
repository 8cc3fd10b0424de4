//! Opens a TCP port for a server, or explains why it can't, and finds this machine's addresses.

use std::ffi::CStr;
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
    let mut found = interface_addresses();
    found.retain(|(_, address)| match address {
        IpAddr::V4(address) => !address.is_loopback(),
        // A link can't say which interface such an address is on.
        IpAddr::V6(address) => !address.is_loopback() && !address.is_unicast_link_local(),
    });
    found.sort_by_key(|(name, address)| {
        (address.is_ipv6(), Some(name.as_str()) != default_interface(&routes))
    });
    found.into_iter().map(|(_, address)| address).collect()
}

/// The columns of `routes` are the interface, the destination, four others, the metric and the mask.
fn default_interface(routes: &str) -> Option<&str> {
    let defaults = routes.lines().filter_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [name, "00000000", _, _, _, _, metric, "00000000", ..] => Some((metric.parse::<u32>().ok()?, name)),
        _ => None,
    });
    defaults.min().map(|(_, name)| name)
}

/// Each address of each interface that is connected, with the interface's name.
fn interface_addresses() -> Vec<(String, IpAddr)> {
    let mut found = Vec::new();
    let mut first = std::ptr::null_mut();
    // SAFETY: The list is read only if the call has made one, and is freed once, after its last use. Each name ends
    // in a zero, and an address that isn't null has the type that its family says.
    unsafe {
        if libc::getifaddrs(&mut first) != 0 {
            return found;
        }
        for entry in std::iter::successors(first.as_ref(), |entry| entry.ifa_next.as_ref()) {
            let socket = entry.ifa_addr;
            if socket.is_null() || entry.ifa_flags & libc::IFF_RUNNING as u32 == 0 {
                continue;
            }
            let address = match i32::from((*socket).sa_family) {
                libc::AF_INET => {
                    socket.cast::<libc::sockaddr_in>().read_unaligned().sin_addr.s_addr.to_ne_bytes().into()
                }
                libc::AF_INET6 => {
                    socket.cast::<libc::sockaddr_in6>().read_unaligned().sin6_addr.s6_addr.into()
                }
                _ => continue,
            };
            found.push((CStr::from_ptr(entry.ifa_name).to_string_lossy().into_owned(), address));
        }
        libc::freeifaddrs(first);
    }
    found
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
        assert!(interface_addresses().iter().any(|(_, address)| *address == Ipv4Addr::LOCALHOST));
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
