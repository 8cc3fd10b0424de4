//! The live leaderboard, and the server's guards.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::browser::Browser;
use crate::support::compile::{misfit, shooter};
use crate::support::server::{Reply, Server};
use crate::support::*;

#[test]
fn the_page_follows_the_folder() {
    let lab = Lab::with(&SHIPPED[..3]);
    let server = Server::start(&lab, "watch class --precision 0.5");
    let mut browser = Browser::start(&lab);
    let port = server.host.strip_prefix("127.0.0.1:").unwrap();
    assert_has(&server.tunnel, &format!("ssh -N -L {port}:127.0.0.1:{port} "));
    let page = browser.open(&server.url());
    let mut tab = browser.tab(&page);
    tab.shows("#state", "settled");
    assert_has(&tab.text(".first"), "hero");

    let bytes = std::fs::read(shooter("<script>", "me")).unwrap();
    eventually(|| {
        lab.write("class/new.so", &bytes[..bytes.len() / 2]);
        std::thread::sleep(Duration::from_millis(200));
        tab.text(".news").contains("Still being copied: new.so").then_some(())
    });
    lab.write("class/new.so", &bytes);
    tab.shows(".tier:last-of-type", "<script>");
    lab.add(&shooter("Second try", "best"), "new.so");
    tab.shows(".chart", "Second try");
    lab.write("class/notes.txt", "hello");
    lab.add(&misfit("segfaults", "SHOOT", &[]), "crash.so");
    ["notes.txt", "in shoot"].iter().for_each(|text| tab.shows("aside", text));
    lab.shell("rm class/new.so class/crash.so class/notes.txt").succeeds();
    tab.until("!/Second try|crash|notes/.test(document.body.innerText)");
    lab.write("class/arena.toml", "bulets = 1");
    tab.shows(".news", "did you mean bullets?");
    lab.write("class/arena.toml", "bullets = 1");
    tab.shows("#state", "settled");
    assert_eq!(browser.errors, [""; 0]);

    // Once it is settled, it has no workers, and the page stays as it is.
    eventually(|| children(server.child.id()).is_empty().then_some(()));
    let version = server.get("/now").version;
    assert_eq!(server.get(&format!("/now?after={version}")).version, version);
}

/// Copies of one strategy, which differ in their last byte.
fn add_copies(lab: &Lab, count: u8) {
    let bytes = std::fs::read(shooter("A", "best")).unwrap();
    (0..count).for_each(|index| lab.write(format!("class/s{index}.so"), [&bytes[..], &[index]].concat()));
}

/// Notes the widest margin that any of the copies is ever drawn with, who is ever flagged as settling, and whether
/// a rank ever differs from the place of its first holder.
const OBSERVER: &str = "
    margin = () => Math.max(...all('[data-key^=s] .score small').map(part => Number(part.textContent.slice(1))));
    [widest, settling, hasGap] = [0, new Set(), false];
    new MutationObserver(() => {
        widest = Math.max(widest, margin());
        all('.row:has(.flags)').filter(row => /settling/.test(row.textContent)).forEach(row => settling.add(row.dataset.key));
        hasGap ||= all('.tier').some(tier => all('.rank', tier)[0].textContent.replace(/\\D/, '') != 1 + all('.tier .row').indexOf(tier.children[0]));
    }).observe(document.body, {childList: true, subtree: true});
    margin()";

/// The rows that can be read without scrolling: wholly in the window, and neither covered nor cut off.
pub const ROWS_IN_SIGHT: &str = "all('.screen .tier .row').filter(row => {
    const {left, right, top, bottom} = row.getBoundingClientRect();
    return [[left + 8, top + 2], [right - 8, bottom - 2]].every(([x, y]) => row.contains(document.elementFromPoint(x, y)));
}).map(row => row.dataset.key)";

#[test]
fn a_class_of_sixty_fits_a_projector_and_keeps_its_scores_over_a_change() {
    let lab = Lab::new();
    add_copies(&lab, 59);
    lab.add(&shooter("Zoë", "me"), "last.so");
    lab.write("class/notes.txt", "hello");
    let server = Server::start(&lab, "watch class --games 200000");
    let mut browser = Browser::start(&lab);
    let page = browser.open(&server.url());
    let mut tab = browser.tab(&page);
    tab.shows("#state", "settled");
    for (width, height, least_letters) in [(1920, 1080, 24), (1280, 720, 15), (1024, 768, 13)] {
        tab.resize(width, height);
        tab.until(&format!("innerWidth == {width} && {ROWS_IN_SIGHT}.length == 60"));
        tab.until(&format!("parseFloat(getComputedStyle(all('.who')[1]).fontSize) >= {least_letters}"));
    }

    // Where they can't all be read at once, the pages have each of them once.
    tab.resize(900, 500);
    tab.shows(".pager", "Page ");
    tab.press("ArrowRight");
    let pages: u32 = tab.text(".page-number").rsplit(' ').next().unwrap().parse().unwrap();
    let mut seen = Vec::new();
    for _ in 0..pages {
        seen.extend(tab.eval(ROWS_IN_SIGHT).as_array().unwrap().iter().map(ToString::to_string));
        tab.press("ArrowRight");
    }
    assert_eq!((seen.len(), seen.iter().collect::<BTreeSet<_>>().len()), (60, 60));

    for (words, answer) in [
        ("notes", "notes.txt"),
        ("nobody", "No match"),
        ("s1", "s1\u{2069}: "),
        ("s2.so", "s2\u{2069}: "),
        ("ZOE", "60 of 60"),
    ] {
        tab.eval("all('.find')[0].select(), all('.find')[0].focus()");
        tab.write(words);
        assert_has(&tab.text(".found"), answer);
        assert_eq!(tab.eval("all('.own').length"), u8::from(words != "nobody"));
    }
    let own_row_is_in_sight = format!("{ROWS_IN_SIGHT}.includes('last')");
    tab.until(&own_row_is_in_sight);
    // A phone remembers whose it is.
    tab.resize(390, 720);
    tab.reload();
    tab.until(&format!("{own_row_is_in_sight} && document.documentElement.scrollWidth <= 390"));

    // The first games of a run give margins that are several times as wide as its last. A quick machine may have
    // finished before the page has drawn them.
    let known = tab.eval(OBSERVER).as_f64().unwrap();
    let mut version = 0;
    eventually(|| {
        version += 1;
        let author = format!("Version {version}");
        lab.add(&shooter(&author, "me"), "last.so");
        tab.until(&format!(
            "all('.chart')[0].textContent.includes('{author}') && state.textContent == 'settled'"
        ));
        (tab.eval("settling.size") != 0).then_some(())
    });
    assert_eq!(tab.eval("[...settling]"), json!(["last"]));
    let widest = tab.eval("widest").as_f64().unwrap();
    assert!(known > 0.0 && widest < 1.5 * known, "from ±{known} to ±{widest}");

    // While an entry from higher up is replaced, the ranks below it close up.
    lab.add(&shooter("Next", "me"), "s0.so");
    tab.until("all('.chart')[0].textContent.includes('Next')");
    assert_eq!(tab.eval("hasGap"), false);
    assert_eq!(browser.errors, [""; 0]);
}

/// How long the server lets a viewer wait for a change, and a stalled connection wait for its request.
const SERVERS_TIMEOUT: Duration = Duration::from_secs(5);

#[test]
fn sixty_viewers_stay_current_beside_stalled_ones() {
    let lab = Lab::with(&SHIPPED[..3]);
    let server = Server::start(&lab, "watch class --games 1000");
    let stall = |_| server.begin("GET /now HTTP/1.1\r\nHo");
    let plugin = std::fs::read(shooter("A", "best")).unwrap();
    let mut round = 0;
    // The server's timeouts would rescue a starving viewer, so only a round that is over before them shows
    // that none starved. A slow machine may need several rounds, and a faulty server never has such a one.
    eventually(|| {
        round += 1;
        server.follow("/", |page| page.contains("settled"));
        let known = server.get("/now").version;
        let began = Instant::now();
        // They are more than the server keeps open.
        let _stalled: Vec<_> = (0..600).map(stall).collect();
        let viewers: Vec<_> = (0..60).map(|_| server.begin_get(&format!("/now?after={known}"))).collect();
        lab.write(format!("class/new{round}.so"), &plugin);

        let replies: Vec<Reply> = viewers.into_iter().map(Reply::read).collect();
        let is_conclusive = began.elapsed() < SERVERS_TIMEOUT;
        for reply in replies {
            assert_eq!(reply.status, 200);
            assert!(reply.version != known || !is_conclusive, "a viewer got the old page again");
        }
        let has_newcomer = |page: &str| page.contains(&format!("data-key=\"new{round}\""));
        std::thread::scope(|scope| {
            (0..60).for_each(|_| drop(scope.spawn(|| server.follow("/", has_newcomer))))
        });
        is_conclusive.then_some(())
    });
}

#[test]
fn the_server_refuses_what_is_not_its_own_page() {
    let lab = Lab::with(&SHIPPED[..3]);
    let server = Server::start(&lab, "watch class --games 1000 --host board.test");
    let status = |headers: &str| server.send(&format!("GET / HTTP/1.1\r\n{headers}\r\n\r\n")).status;
    for (headers, expected) in [
        ("Host: localhost:9000", 200),
        ("Host: board.test", 200),
        ("Host: [::1]:80\r\nOrigin: http://[::1]:80", 200),
        ("Host: other.test", 403),
        ("Accept: */*", 403),
        ("Host: localhost\r\nOrigin: http://other.test", 403),
        ("Host: localhost\r\nOrigin: null", 403),
    ] {
        assert_eq!(status(headers), expected, "{headers}");
    }
    assert!([0, 431].contains(&status(&format!("Host: localhost\r\nPadding: {}", "x".repeat(200_000)))));
    assert_eq!(
        ["/hero.so", "/class/hero.so", "/../class/hero.so"].map(|path| server.get(path).status),
        [404; 3]
    );
    assert_eq!(server.post("/now", "").status, 405);
    lab.arena(&format!("watch class --port {}", server.host.rsplit(':').next().unwrap()))
        .fails(1, "choose another port");
    lab.arena("watch nowhere --port 0").fails(1, "can't read the folder");
}

#[test]
#[ignore = "needs small pages, and not transparent huge pages set to always"]
fn a_settled_leaderboard_gives_back_the_memory_of_its_games() {
    let lab = Lab::new();
    add_copies(&lab, 20);
    let server = Server::start(&lab, "watch class --games 1000000 --jobs 2");
    for index in 0..3 {
        lab.shell(&format!("rm class/s{index}.so")).succeeds();
        server.follow("/", |page| page.contains("settled") && !page.contains(&format!("key=\"s{index}\"")));
    }
    // Its live data is about 1 MiB. A heap that keeps what the games freed is over 15.
    eventually(|| {
        let status = std::fs::read_to_string(format!("/proc/{}/status", server.child.id())).unwrap();
        let heap = status.lines().find_map(|line| line.strip_prefix("RssAnon:")?.strip_suffix("kB"));
        (heap.unwrap().trim().parse::<u32>().unwrap() < 10 << 10).then_some(())
    });
}
