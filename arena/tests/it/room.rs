//! The routes and the flags of the Schwarzer Peter table. `room_page.rs` has it in a browser.

use crate::support::server::Server;
use crate::support::terminal::Terminal;
use crate::support::*;

/// The faces of all the cards in a page.
fn cards(page: &str) -> Vec<String> {
    let faces = page.match_indices(['♠', '♥']).map(|(at, suit)| format!("{}{suit}", &page[at - 1..at]));
    faces.collect()
}

#[test]
fn nobody_sees_another_hand_or_moves_out_of_turn_and_a_bot_takes_over() {
    let lab = Lab::new();
    let server =
        Server::start(&lab, "room reader --players 3 --seed 1 --pace 1ms --patience 600 --turn-time 600");
    assert!(server.path.len() > 32);
    assert_eq!(
        ["/", "/now", "/0123456789abcdef0123456789abcdef/"].map(|path| server.get(path).status),
        [404; 3]
    );
    let join = |name: &str| server.post(&format!("{}join", server.path), name);
    assert!([0, 413].contains(&join(&"x".repeat(2000)).status));
    let seats = [join("One").body, join("Two").body];
    assert_eq!(join("Three").status, 409);

    let first = server.follow(&seats[0], |page| page.contains("Your turn"));
    let second = server.get(&format!("{}now", seats[1])).body;
    let onlooker = server.get(&format!("{}now", server.path)).body;
    let hand = |page: &str| cards(page.split("seat mine").nth(1).unwrap().split("\"pairs\"").next().unwrap());
    assert!(!hand(&first).is_empty() && !hand(&second).is_empty());
    for (own, other) in [(&first, &second), (&second, &first), (&first, &onlooker), (&second, &onlooker)] {
        assert!(hand(own).iter().all(|card| !cards(other).contains(card)));
    }
    let draw =
        format!("draw/{}", first.split("data-post=\"draw/").nth(1).unwrap().split('"').next().unwrap());
    let post = |seat: &str, action: &str| server.post(&format!("{seat}{action}"), "").status;
    assert_eq!(
        [
            post(&seats[1], &draw),
            post(&server.path, &draw),
            post(&seats[0], &format!("{draw}99")),
            post(&seats[0], "deal")
        ],
        [409, 404, 409, 409]
    );
    assert_eq!([post(&seats[0], &draw), post(&seats[0], &draw)], [200, 409]);

    assert_eq!(seats.each_ref().map(|seat| post(seat, "leave")), [200; 2]);
    server.follow(&server.path, |page| page.contains("is left with the Peter"));
}

#[test]
fn a_bot_takes_over_from_a_page_that_has_gone_silent() {
    with_longer_limits(6, |seconds| {
        let lab = Lab::new();
        let server = Server::start(&lab, &format!("room --players 2 --pace 1ms --patience {seconds}"));
        let seat = server.post(&format!("{}join", server.path), "").body;
        assert_eq!(server.post(&format!("{seat}deal"), "").status, 200);
        assert_has(&server.follow(&server.path, |page| page.contains("is left with the Peter")), "Bot 2");
        let newcomer = server.post(&format!("{}join", server.path), "Late").body;
        assert_eq!(server.post(&format!("{newcomer}deal"), "").status, 200);
        server.follow(&newcomer, |page| page.contains("Late") && !page.contains("Bot 2"));
    });
}

#[test]
fn a_join_that_is_repeated_is_one_seat_and_all_names_differ() {
    let lab = Lab::new();
    let server = Server::start(&lab, "room lazy --players 4 --patience 600");
    let join = |secret: &str, name: &str| {
        let head = format!("Host: {}\r\nArena-Seat: {secret}\r\nContent-Length: {}", server.host, name.len());
        server.send(&format!("POST {}join HTTP/1.1\r\n{head}\r\n\r\n{name}", server.path))
    };
    let secrets = ["a", "b", "c", "d"].map(|digit| digit.repeat(32));
    for wrong in ["", "short", &"G".repeat(32), server.path.trim_matches('/')] {
        assert_eq!(join(wrong, "Wrong").status, 400);
    }
    // The last of these comes when the table is full.
    for (secret, name) in secrets.iter().zip(["Bot  One", "bot one", "lazy"]) {
        assert_eq!(
            [join(secret, name).body, join(secret, "Again").body],
            [0, 1].map(|_| format!("/{secret}/"))
        );
    }
    assert_eq!(join(&secrets[3], "Late").status, 409);
    let page = server.get(&format!("{}now", server.path)).body;
    let names = page.split("<h2>").skip(1).map(|seat| seat.split(['<', '>']).nth(2).unwrap());
    assert_eq!(Vec::from_iter(names), ["Bot  One", "bot one 2", "lazy 2", "lazy"]);
}

#[test]
fn a_game_waits_for_nobody_who_has_left_and_a_newcomer_takes_their_seat() {
    let lab = Lab::new();
    let server = Server::start(&lab, "room --players 2 --patience 600 --turn-time 600");
    let join = |name: &str| server.post(&format!("{}join", server.path), name);
    let leaver = join("One").body;
    server.post(&format!("{leaver}leave"), "");
    let seats = [join("Two"), join("Three")];
    assert_eq!([seats[0].status, seats[1].status, join("Four").status], [200, 200, 409]);
    assert_has(&server.get(&format!("{leaver}now")).body, "Your seat is gone");
}

#[test]
fn it_asks_for_the_number_of_players() {
    let lab = Lab::new();
    Terminal::run(&lab, "exec arena room --port 0")
        .expect("How many players")
        .press("5\n")
        .expect("from 2 to 4")
        .press("2\n")
        .expect("http://127.0.0.1:");
    lab.arena("room --port 0").fails(2, "--players 3");
    lab.arena("room --players 2 --port 0 --turn-time soon").fails(2, "--turn-time");
    lab.arena("room lazy eager --players 2 --port 0").fails(2, "no seat for a person");
}
