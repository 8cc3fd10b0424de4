//! The Schwarzer Peter table.

use crate::support::browser::Browser;
use crate::support::server::Server;
use crate::support::terminal::Terminal;
use crate::support::*;

/// The faces of all the cards in a page.
fn cards(page: &str) -> Vec<String> {
    let faces = page.match_indices(['♠', '♥']).map(|(at, suit)| format!("{}{suit}", &page[at - 1..at]));
    faces.collect()
}

/// People in Chromium play a whole game, whose story has each of `exits`.
fn play_in_chromium(names: &[&str], seed: u64, exits: [&str; 2]) {
    let lab = Lab::new();
    let players = names.len();
    let server =
        Server::start(&lab, &format!("room --players {players} --seed {seed} --pace 1ms --patience 600"));
    let mut browser = Browser::start(&lab);
    let join = |name: &&str| {
        let page = browser.open(&server.url());
        let mut tab = browser.tab(&page);
        eventually(|| tab.click("#name").then_some(()));
        tab.write(name);
        tab.click("#join");
        tab.shows(".mine h2", name);
        page
    };
    let pages: Vec<String> = names.iter().map(join).collect();
    let mut tab = browser.tab(&pages[1]);
    tab.eval("window.isOld = true, location.reload()");
    tab.until("!window.isOld");
    tab.shows(".mine h2", names[1]);

    let mut story = String::new();
    eventually(|| {
        story += &pages.iter().map(|page| browser.tab(page).text(".log")).collect::<String>();
        pages.iter().for_each(|page| _ = browser.tab(page).click("button.card"));
        pages
            .iter()
            .all(|page| browser.tab(page).text("#status").contains("is left with the Peter"))
            .then_some(())
    });
    story += &browser.tab(&pages[0]).text(".log");
    exits.iter().for_each(|exit| assert_has(&story, exit));
    let hands: Vec<String> = pages.iter().map(|page| browser.tab(page).text(".mine .hand")).collect();
    assert_eq!(hands.iter().filter(|hand| *hand == "Dropped out").count(), players - 1);
    assert!(hands.iter().any(|hand| hand.starts_with("J♠")));
    assert_eq!(browser.tab(&pages[0]).eval("document.querySelectorAll('.pairs .card').length"), 16);
    browser.tab(&pages[0]).click("#deal");
    browser.tab(&pages[1]).until("!document.querySelector('#deal')");
    // A second click on a page that is about to change is refused, and nothing else may go wrong.
    assert!(browser.errors.iter().all(|error| error.contains("409")), "{:?}", browser.errors);
}

/// With three, every hand is even when its turn comes, so pairs can empty one only at the deal.
#[test]
fn three_people_play_to_the_end_with_both_kinds_of_drop_out() {
    play_in_chromium(
        &["<b>One</b>", "Two", "Three"],
        118,
        ["was dealt only pairs", "has no card left to give"],
    );
}

#[test]
fn among_four_a_draw_can_pair_off_the_last_card() {
    play_in_chromium(
        &["One", "Two", "Three", "Four"],
        1,
        ["has laid down its last pair", "has no card left to give"],
    );
}

#[test]
fn nobody_sees_another_hand_or_moves_out_of_turn_and_a_bot_takes_over() {
    let lab = Lab::new();
    let server = Server::start(&lab, "room reader --players 3 --seed 1 --pace 1ms --patience 600");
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
fn it_asks_for_the_number_of_players() {
    let lab = Lab::new();
    Terminal::run(&lab, "exec arena room --port 0")
        .expect("How many players")
        .press("5\n")
        .expect("from 2 to 4")
        .press("2\n")
        .expect("http://127.0.0.1:");
    lab.arena("room --port 0").fails(2, "--players 3");
    lab.arena("room lazy eager --players 2 --port 0").fails(2, "no seat for a person");
}
