//! Works out a link to the card table that another machine can open, and draws it as a QR code.

use std::fmt::Write;
use std::net::{IpAddr, SocketAddr};

use minijinja::{Value, context};
use qrcodegen::{QrCode, QrCodeEcc};

use super::middleware::name_in_host;
use super::server::Reach;
use crate::linux::net::own_addresses;

/// The empty squares that a scanner needs on each side of a code.
const QR_MARGIN: i32 = 4;

/// Why no other machine can reach a server.
#[derive(Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
enum Obstacle {
    Loopback,
    NoNetwork,
}

/// What the page shows to a visitor who asked for it by `scheme` and `host`.
pub(super) fn invitation(reach: &Reach, scheme: &str, host: &str, secret: &str) -> Value {
    match origin_for_friends(reach, scheme, host, &own_addresses()) {
        Ok(origin) => {
            let link = format!("{origin}/{secret}/");
            let qr = qr_code(&link).map(|(size, path)| context! { size, path });
            context! { secret, link, qr }
        }
        Err(obstacle) => context! { secret, link => format!("{scheme}://{host}/{secret}/"), obstacle },
    }
}

/// The machine's own name is never chosen, since a phone seldom knows it. `own` are its addresses, with the best first.
fn origin_for_friends(reach: &Reach, scheme: &str, host: &str, own: &[IpAddr]) -> Result<String, Obstacle> {
    let is_for_others = |name: &str| match name.parse::<IpAddr>() {
        Ok(address) => !address.to_canonical().is_loopback() && !address.is_unspecified(),
        Err(_) => {
            !name.eq_ignore_ascii_case("localhost")
                && reach.given_names.iter().any(|given| given.eq_ignore_ascii_case(name))
        }
    };
    let (bound, port) = (reach.socket.ip(), reach.socket.port());
    if is_for_others(name_in_host(host)) {
        return Ok(format!("{scheme}://{host}"));
    }
    if bound.to_canonical().is_loopback() {
        return Err(Obstacle::Loopback);
    }
    let address = match reach.given_names.iter().find(|name| is_for_others(name)) {
        Some(name) => match name.parse() {
            Ok(address) => address,
            Err(_) => return Ok(format!("http://{name}:{port}")),
        },
        None if !bound.is_unspecified() => bound,
        None => *own.iter().find(|own| own.is_ipv4() || bound.is_ipv6()).ok_or(Obstacle::NoNetwork)?,
    };
    Ok(format!("http://{}", SocketAddr::new(address, port)))
}

/// The code's width in squares, and an SVG path of the dark ones. A link of thousands of characters has none.
fn qr_code(link: &str) -> Option<(i32, String)> {
    let code = QrCode::encode_text(link, QrCodeEcc::Medium).ok()?;
    let mut path = String::new();
    for y in 0..code.size() {
        for x in (0..code.size()).filter(|&x| code.get_module(x, y)) {
            let _ = write!(path, "M{} {}h1v1h-1z", x + QR_MARGIN, y + QR_MARGIN);
        }
    }
    Some((code.size() + 2 * QR_MARGIN, path))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn origin(socket: &str, names: &[&str], host: &str, own: &[&str]) -> Result<String, Obstacle> {
        let given_names = names.iter().map(|&name| name.to_owned()).collect();
        let own: Vec<IpAddr> = own.iter().map(|address| address.parse().unwrap()).collect();
        origin_for_friends(&Reach { socket: socket.parse().unwrap(), given_names }, "http", host, &own)
    }

    #[test]
    fn a_friend_gets_an_address_that_leads_here_from_another_machine() {
        let own = ["192.0.2.7", "2001:db8::7"];
        for (socket, names, host, expected) in [
            ("0.0.0.0:80", &[][..], "localhost:9000", "192.0.2.7:80"),
            ("0.0.0.0:80", &[], "0.0.0.0:80", "192.0.2.7:80"),
            ("0.0.0.0:80", &[], "laptop:80", "192.0.2.7:80"),
            ("0.0.0.0:80", &[], "198.51.100.1:81", "198.51.100.1:81"),
            ("0.0.0.0:80", &["localhost", "one.test"], "[::1]:80", "one.test:80"),
            ("0.0.0.0:80", &["one.test", "two.test"], "TWO.test", "TWO.test"),
            ("[::]:80", &["2001:db8::1"], "localhost:80", "[2001:db8::1]:80"),
            ("192.0.2.9:80", &[], "127.0.0.1:9000", "192.0.2.9:80"),
            ("127.0.0.1:80", &["proxy.test"], "proxy.test", "proxy.test"),
        ] {
            assert_eq!(
                origin(socket, names, host, &own),
                Ok(format!("http://{expected}")),
                "{socket} {host}"
            );
        }
        assert_eq!(origin("[::]:80", &[], "localhost", &own[1..]).unwrap(), "http://[2001:db8::7]:80");
        assert_eq!(origin("0.0.0.0:80", &[], "localhost", &own[1..]), Err(Obstacle::NoNetwork));
        assert_eq!(origin("127.0.0.1:80", &["one.test"], "localhost", &own), Err(Obstacle::Loopback));
    }
}
