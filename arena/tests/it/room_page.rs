//! The Schwarzer Peter table, used in a real browser as its players would use it.

use qrcodegen::{QrCode, QrCodeEcc};
use serde_json::{Value, json};

use crate::support::browser::{Browser, Tab};
use crate::support::server::Server;
use crate::support::*;

/// With these flags, no clock decides anything.
const UNHURRIED: &str = "--pace 1ms --patience 600 --turn-time 600";
/// It deals the first of two players nine cards and no pair, which is the longest hand.
const NINE_CARDS: u64 = 87;
const WIDEST_NAME: &str = "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW";

/// The cards to draw, one's own and the countdown, unless they are on a phone's first screen and large enough to tap.
const MISFITS: &str =
    "[...document.querySelectorAll('button.card, .mine .hand .card, #countdown')].filter(part => {
    const {left, right, top, bottom, width} = part.getBoundingClientRect();
    return left < 0 || right > 390 || top + scrollY < 0 || bottom + scrollY > 720 || width < 32;
}).map(part => part.outerHTML)";

fn count(tab: &mut Tab<'_>, selector: &str) -> Value {
    tab.eval(&format!("document.querySelectorAll({selector:?}).length"))
}

#[track_caller]
fn click(tab: &mut Tab<'_>, selector: &str) {
    eventually(|| tab.click(selector).then_some(()));
}

#[track_caller]
fn join(tab: &mut Tab<'_>, name: &str) {
    click(tab, "#name");
    tab.write(name);
    click(tab, "#join");
    tab.shows(".mine h2", name);
}

#[track_caller]
fn assert_fits_a_phone(tab: &mut Tab<'_>) {
    assert_eq!(tab.eval(MISFITS), json!([]));
    assert_eq!(tab.eval("document.documentElement.scrollWidth <= 390"), true);
}

#[track_caller]
fn assert_no_errors(browser: &Browser, but_for: &[&str]) {
    let is_meant = |error: &&String| but_for.iter().any(|meant| error.contains(meant));
    assert_eq!(Vec::from_iter(browser.errors.iter().filter(|error| !is_meant(error))), [""; 0]);
}

/// People with phones play a whole game, whose story has each of `exits`.
fn play_in_chromium(names: &[&str], seed: u64, exits: [&str; 2]) {
    let lab = Lab::new();
    let players = names.len();
    let server = Server::start(&lab, &format!("room --players {players} --seed {seed} {UNHURRIED}"));
    let mut browser = Browser::start(&lab);
    let sit_down = |name: &&str| {
        let page = browser.open_apart(&server.url());
        browser.tab(&page).resize(390, 720);
        join(&mut browser.tab(&page), name);
        page
    };
    let pages: Vec<String> = names.iter().map(sit_down).collect();
    let mut tab = browser.tab(&pages[1]);
    tab.reload();
    tab.shows(".mine h2", names[1]);
    for page in &pages {
        browser.tab(page).until("document.querySelector('#countdown').innerText > 300");
    }

    eventually(|| {
        for page in &pages {
            assert_fits_a_phone(&mut browser.tab(page));
            browser.tab(page).click("button.card");
        }
        let has_ended = |page: &String| browser.tab(page).text("#status").contains("is left with the Peter");
        pages.iter().all(has_ended).then_some(())
    });
    let story = browser.tab(&pages[0]).text(".log");
    exits.iter().for_each(|exit| assert_has(&story, exit));
    assert!(!story.contains(" its "), "{story}");
    let hands: Vec<String> = pages.iter().map(|page| browser.tab(page).text(".mine .hand")).collect();
    assert_eq!(hands.iter().filter(|hand| *hand == "Dropped out").count(), players - 1);
    let loser = hands.iter().position(|hand| hand.starts_with("J♠")).unwrap();
    for (seat, page) in pages.iter().enumerate() {
        let mut tab = browser.tab(page);
        assert!(tab.text("#finale .card").starts_with("J♠"));
        assert_eq!(tab.text("#finale b"), if seat == loser { "You" } else { names[loser] });
        assert_eq!(tab.text("#status").contains("You are safe."), seat != loser);
        assert_eq!(
            tab.eval("document.querySelector('#deal').getBoundingClientRect().bottom + scrollY <= 720"),
            true
        );
    }
    assert_eq!(count(&mut browser.tab(&pages[0]), ".pairs .card"), 16);
    browser.tab(&pages[0]).double_click("#deal");
    browser.tab(&pages[1]).until("document.querySelector('#countdown')");
    let asked = |action: &str| browser.requests.iter().filter(|request| request.ends_with(action)).count();
    assert_eq!([asked("/deal"), asked("/leave")], [1, 0]);
    // A click on a page that is about to change is refused, and nothing else may go wrong.
    assert_no_errors(&browser, &["status of 409"]);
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
    let exits = ["has laid down their last pair", "has no card left to give"];
    play_in_chromium(&["One", "Two", "Three", WIDEST_NAME], 1, exits);
}

#[test]
fn one_press_does_one_thing_and_one_browser_has_one_secret_seat() {
    let lab = Lab::new();
    let server = Server::start(&lab, &format!("room --players 2 --seed {NINE_CARDS} {UNHURRIED}"));
    let mut browser = Browser::start(&lab);
    let (first, second) = (browser.open(&server.url()), browser.open(&server.url()));
    let mut tab = browser.tab(&first);
    tab.resize(390, 720);
    assert_has(&tab.text("#invitation"), "start the table again with --bind 0.0.0.0");
    assert_eq!(count(&mut tab, "#qr"), 0);
    click(&mut tab, "#name");
    tab.write(WIDEST_NAME);
    tab.double_click("#join");
    tab.shows(".mine h2", WIDEST_NAME);
    tab.second_click("#deal");

    // The seat is also that of a tab that was open before, and of the invitation when it is opened again.
    let mut other = browser.tab(&second);
    other.shows(".mine h2", WIDEST_NAME);
    other.reload();
    other.shows(".mine h2", WIDEST_NAME);
    assert_eq!(other.text("#others h2"), "A free seat");

    let mut tab = browser.tab(&first);
    tab.double_click("#deal");
    tab.until("document.activeElement.id == 'card-0'");
    assert_eq!([count(&mut tab, ".mine .hand .card"), count(&mut tab, "button.card")], [9, 8]);
    assert_fits_a_phone(&mut tab);
    ["#leave", "#card-3"].into_iter().for_each(|control| tab.second_click(control));
    ["Enter", " "].into_iter().for_each(|key| tab.keep_holding(key));
    let seconds = tab.text("#countdown");
    tab.until(&format!("document.querySelector('#countdown').innerText < {seconds}"));
    tab.press("ArrowLeft");
    tab.keystroke("Enter");
    tab.shows(".log", "8th card of 8");
    assert_eq!(tab.history(), [server.url()]);

    let asked = browser.requests.iter().filter(|request| !request.starts_with("data:"));
    let paths = asked.map(|request| request.strip_prefix(&server.url()).expect("no seat's address"));
    let actions = paths.filter(|path| !path.is_empty() && !path.starts_with("now?"));
    assert_eq!(Vec::from_iter(actions), ["join", "deal", "draw/0/7"]);
    assert_no_errors(&browser, &[]);
}

#[test]
fn the_game_goes_on_without_an_idle_player_and_whoever_takes_their_seat_has_no_part_in_it() {
    let (lab, port) = (Lab::new(), free_port());
    let flags = format!("room --players 2 --seed {NINE_CARDS} --pace 1ms --patience 600 --turn-time 10ms");
    let server = Server::on_port(&lab, &flags, port);
    let mut browser = Browser::start(&lab);
    let page = browser.open(&server.url());
    let mut tab = browser.tab(&page);
    join(&mut tab, "Idle");
    click(&mut tab, "#deal");
    tab.shows("#status", "is left with the Peter");
    assert_eq!(tab.text(".log").matches("The time ran out").count(), 2);
    assert_has(&tab.text("#actions"), "Your time ran out twice.");
    let loser = tab.text(".lost h2 bdi");

    // Newcomers of the same names take both seats.
    let seats = ["Bot 2", "Idle"].map(|name| server.post(&format!("{}join", server.path), name).body);
    tab.shows("#actions", "Your seat is gone.");
    tab.reload();
    tab.shows("#actions", "Your seat is gone.");
    assert_eq!(server.post(&format!("{}leave", seats[0]), "").status, 200);
    join(&mut tab, "Back");
    assert_eq!(tab.text(".seat h2 bdi"), "Idle\nBack");

    // A seat's own address leads to that seat, and doesn't stay in the address bar.
    let seat_address = |seat: &str| format!("http://{}{seat}", server.host);
    let apart = browser.open_apart(&seat_address(&seats[0]));
    let mut newcomer = browser.tab(&apart);
    newcomer.shows("#actions", "Your seat is gone.");
    newcomer.go_to(&seat_address(&seats[1]));
    newcomer.shows(".mine h2", "Idle");
    newcomer.reload();
    newcomer.shows(".mine h2", "Idle");
    assert_eq!(newcomer.history(), [server.url(), server.url()]);
    assert_eq!(newcomer.text(".seat .hand"), "Plays in the next game\nPlays in the next game");
    assert_eq!(count(&mut newcomer, ".lost, .seat .card, #status b"), 0);
    assert_eq!(newcomer.text("#finale b"), loser.replace("Idle", "Idle (earlier)"));
    let story = newcomer.text(".log");
    assert_has(&story, "Bot 2");
    assert!(!story.replace("Idle (earlier)", "").contains("Idle") && !story.contains("Back"), "{story}");
    assert!(!story.contains(':'), "a drawn card is told only to those who saw it: {story}");

    drop(server);
    let server = Server::on_port(&lab, "room lazy lazy --players 4 --patience 600", port);
    let mut tab = browser.tab(&page);
    tab.shows("#gone h1", "Your seat is gone");
    tab.reload();
    tab.shows("#gone h1", "Your seat is gone");
    assert_eq!(
        tab.eval(&format!(
            "document.documentElement.outerHTML.includes({:?})",
            server.path.trim_matches('/')
        )),
        false
    );
    click(&mut tab, ".paste input");
    tab.write(&format!("Everyone joins with this link: {}", server.url()));
    tab.keystroke("Enter");
    join(&mut tab, "Again");
    assert_eq!(tab.text("#others h2 bdi"), "A free seat\nlazy\nlazy 2");
    assert_no_errors(&browser, &["status of 404", "net::ERR_"]);
}

#[test]
fn the_invitation_can_be_copied_and_scanned_and_leads_to_this_machine() {
    let lab = Lab::new();
    let server = Server::start(&lab, "room --players 2 --patience 600 --bind 0.0.0.0 --host table.test");
    let link = server.url();
    assert!(link.starts_with("http://table.test:"));
    let mut browser = Browser::start(&lab);
    let page = browser.open(&link.replace("table.test", "127.0.0.1"));
    let mut tab = browser.tab(&page);

    let code = QrCode::encode_text(&link, QrCodeEcc::Medium).unwrap();
    let with_margin = || -4..code.size() + 4;
    let squares = with_margin().flat_map(|y| with_margin().map(move |x| (x, y)));
    let drawn = "(size => Array.from({length: size * size}, (_, index) => document.querySelector('#qr path') \
        .isPointInFill(new DOMPoint(index % size + 0.5, Math.floor(index / size) + 0.5))))(qr.viewBox.baseVal.width)";
    assert_eq!(tab.eval(drawn), Value::from_iter(squares.map(|(x, y)| code.get_module(x, y))));

    // Over plain HTTP, a page has no clipboard of its own.
    tab.eval("delete Navigator.prototype.clipboard");
    click(&mut tab, "#copy");
    tab.shows("#copied", "Copied.");
    click(&mut tab, "#name");
    tab.eval("document.addEventListener('paste', event => pasted = event.clipboardData.getData('text'))");
    tab.keystroke("Ctrl+v");
    tab.until(&format!("window.pasted == {link:?}"));

    tab.forbid_storage();
    tab.reload();
    tab.eval(
        "told = '', new MutationObserver(() => told += document.querySelector('#alert').innerText) \
        .observe(document.querySelector('#alert'), {childList: true})",
    );
    join(&mut tab, "One");
    tab.until("window.told.includes('a reload would lose your seat')");
    assert_no_errors(&browser, &[]);
}
