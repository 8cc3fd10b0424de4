//! The report, in real Chromium.

use serde_json::json;

use crate::support::browser::{Browser, Tab};
use crate::support::compile::{misfit, shooter};
use crate::support::*;

pub fn url(lab: &Lab, file: &str) -> String {
    format!("file://{}", lab.path(file).display())
}

/// The terminal names each home by its row and column, and the house must be where those two numbers are.
fn assert_maze_is_drawn_as_told(tab: &mut Tab<'_>, lab: &Lab) {
    let id = tab.eval("document.querySelector('[data-game]').dataset.game");
    let story = lab.arena(&format!("replay maze {id}")).succeeds().out;
    let homes = tab.eval(
        "all('#cinema .home').map(home => {
            const middle = (part, axis) => (box => box[axis] + box.height / 2)(part.getBoundingClientRect());
            const gap = (part, axis) => Math.abs(middle(part, axis) - middle(home, axis));
            const nearest = (kind, axis) => all(kind).sort((a, b) => gap(a, axis) - gap(b, axis))[0].textContent;
            return [`Seat ${home.textContent}:`, `at home at (${nearest('.row-number', 'y')}, ${nearest('.column-number', 'x')})`];
        })",
    );
    assert_eq!(items(&homes).len(), 4);
    for home in items(&homes) {
        let line = story.lines().find(|line| line.contains(home[0].as_str().unwrap())).unwrap();
        assert_has(line, home[1].as_str().unwrap());
    }
}

/// Steps through every sample game, and holds each picture to the words under it. Returns the kinds of shot seen.
const CHECK_EACH_TRUEL: &str = r"(() => {
    const words = {hit: / and hits!/g, miss: /misses|hits a tree|shoots wide/g, air: /in the air|at the clouds/g, self: /its own seat/g, wasted: /wastes/g};
    const seen = new Set();
    for (const button of all('[data-game]')) {
        button.click();
        const count = selector => all(selector, cinema).length;
        for (let step = 0, down = 0; step <= cinema.querySelector('input').max; step++) {
            const caption = cinema.querySelector('.caption').textContent;
            for (const [kind, told] of Object.entries(words)) {
                if (count(`[data-outcome=${kind}]`) != (caption.match(told)?.length ?? 0)) return `${kind} in: ${caption}`;
                if (caption.match(told)) seen.add(kind);
            }
            const fallen = count('[data-posture=falling]');
            if (count('.figure') != 3 || !fallen != !/ and hits!|its own seat/.test(caption)) return `falls in: ${caption}`;
            if (count('.plates .out') != (down += fallen) && !/steps later/.test(caption)) return `plates in: ${caption}`;
            if (count('.plates .wins') != (/and wins?\.$/.test(caption) ? 3 - count('.plates .out') : 0)) return `winners in: ${caption}`;
            if (count('.shot') > 1) seen.add('volley');
            cinema.querySelector('.step').click();
        }
        cinema.close();
    }
    return [...seen].sort().join();
})()";

fn search(tab: &mut Tab<'_>, words: &str) -> String {
    tab.eval("filter.focus(), filter.select()");
    tab.write(words);
    tab.text("#found")
}

#[test]
fn a_student_on_a_phone_finds_their_entry_its_opponents_and_its_games() {
    let lab = Lab::new();
    for (file, author, target) in [
        ("a", "Zoë Weiß", "best"),
        ("b", "Søren Łaski", "best"),
        ("dove", "C", "-1"),
        ("clumsy", "D", "arena_random(rng) < 0.2 ? me : (me + 1) % 3"),
    ] {
        lab.add(&shooter(author, target), format!("{file}.so"));
    }
    lab.write("class/renée.so", "");
    lab.arena("--tournament class crazy bully --games 50000 --seed 1 --out lab").succeeds();
    let results = lab.read_json("lab/results.json");
    let mut browser = Browser::start(&lab);
    let page = browser.open(&url(&lab, "lab/report.html"));
    let mut tab = browser.tab(&page);
    tab.resize(390, 720);
    assert_eq!(tab.eval(CHECK_EACH_TRUEL), "air,hit,miss,self,volley,wasted");

    assert_has(&search(&mut tab, "Renee"), "renée.so was left out refused\nempty; copy it again");
    assert_eq!(tab.eval("heat.checkVisibility()"), false);
    assert_has(&search(&mut tab, "nobody"), "No match");
    for (words, name) in [("laski SOREN", "b"), ("Zoe weiss", "a")] {
        assert_has(&search(&mut tab, words), "1 ranked entry matches");
        let shown = tab.eval("all('#standings [data-key], details').filter(part => part.checkVisibility()).map(part => part.dataset.key)");
        assert_eq!(shown, json!([name, name]));
    }

    // The two that aim at the better shot are one strategy, so they tie.
    let own = "details[data-key=a]";
    assert_eq!(tab.text(&format!("{own} summary .rank")), format!("={}", standing(&results, "b")["rank"]));
    assert_has(&tab.text(own), "The reference opponents are the built-in hero, bully and crazy.");
    let opponents = tab.text(&format!("{own} .opponents"));
    assert_has(&opponents, "b: too close to call");
    // In the order of the names, a is the first entry and dove the last.
    let pair = &results["tallies"]["pairs"][5][0];
    let games = number(&pair[0]) * number(&results["games"]) / number(&results["tallies"]["matches"]);
    let [first, second] = [1, 2].map(|column| 100.0 * number(&pair[column]) / games);
    let against_dove = opponents.lines().find(|line| line.starts_with("dove: ")).unwrap();
    assert_has(against_dove, &format!("ahead by {:.1} ±", first - second));
    assert_has(against_dove, &format!("with {first:.1}% against {second:.1}%"));

    // A phone gets that entry's row of the heat map as bars.
    assert_eq!(tab.eval("all('.heat, .leads').map(part => part.checkVisibility())"), json!([false, true]));
    assert_has(&tab.text(".leads").replace('\n', " "), &format!("dove {:+.1}", first - second));
    assert!(tab.click(&format!("{own} [data-game]")));
    assert_eq!(
        tab.eval("cinema.scrollWidth <= cinema.clientWidth && document.documentElement.scrollWidth <= 390"),
        true
    );
    assert_eq!(browser.errors, [""; 0]);
}

#[test]
fn a_replay_of_each_game_can_be_stepped_played_and_paused() {
    let lab = Lab::new();
    let mut browser = Browser::start(&lab);
    for game in ["truel", "maze", "duel", "peter"] {
        lab.arena(&format!("--tournament class --sparring --game {game} --games 200 --seed 1 --out {game}"))
            .succeeds();
        let page = browser.open(&url(&lab, &format!("{game}/report.html")));
        let mut tab = browser.tab(&page);
        assert!(tab.click("[data-game]"), "{game}");
        let picture = "document.querySelector('#cinema svg').innerHTML";
        let opening = tab.eval(picture);
        if game == "maze" {
            assert_maze_is_drawn_as_told(&mut tab, &lab);
        }
        tab.click("#cinema .step");
        tab.press("ArrowRight");
        assert!(tab.text(".count").starts_with("2 / ") && tab.eval(picture) != opening, "{game}");
        tab.click("#cinema .back");
        tab.click("#cinema .play");
        tab.until("!document.querySelector('.count').innerText.startsWith('1 /')");
        tab.eval("[...document.querySelectorAll('#cinema .play')].find(button => button.innerText == 'Pause')?.click()");
        assert_eq!(tab.text("#cinema .play"), "Play");

        // The last frame says what the terminal says of the same game.
        tab.eval("(slider => (slider.value = slider.max, slider.oninput()))(document.querySelector('#cinema input'))");
        let id = tab.eval("document.querySelector('[data-game]').dataset.game");
        let story = lab.arena(&format!("replay {game} {id}")).succeeds().out;
        assert_has(
            &tab.text(".caption").replace(['\u{2068}', '\u{2069}'], ""),
            story.lines().last().unwrap(),
        );
    }
    assert_eq!(browser.errors, [""; 0]);
    assert!(!browser.requests.is_empty());
    assert!(
        browser.requests.iter().all(|url| url.ends_with("/report.html") || url.starts_with("data:")),
        "{:?}",
        browser.requests
    );
}

#[test]
fn every_name_stays_text_and_the_page_fits_a_phone() {
    let lab = Lab::with(&SHIPPED[..2]);
    let long = "n".repeat(200);
    lab.add(
        &shooter("</script><script>document.title=1</script>", "best"),
        "<img src=x onerror=alert(1)>.so",
    );
    lab.add(&shooter("שלום", "worst"), format!("{long}.so"));
    lab.add(&misfit("throws", "SHOOT", &["-DBELOW=0.1"]), "\u{202e}مرحبا.so");
    lab.write("class/<b>.so", "");
    lab.shell("arena evolve class --games 5000 --out lab && arena --tournament class --games 20000 --seed 1 --out lab").succeeds();
    let mut browser = Browser::start(&lab);
    let page = browser.open(&url(&lab, "lab/report.html"));
    let mut tab = browser.tab(&page);
    tab.eval("document.querySelectorAll('details').forEach(part => part.open = true)");
    let text = tab.text("body");
    let results = lab.read_json("lab/results.json");
    let hash = results["entries"][0]["sha256"].as_str().unwrap();
    for part in [
        "<script>document.title=1",
        "<img src=x",
        &long,
        "שלום",
        r"\u{202e}مرحبا",
        "<b>.so",
        "empty; copy it again",
        "no plan",
        hash,
        "--seed 1 --games",
        "100% the better shot",
        "80–100%",
        "take over a population",
    ] {
        assert_has(&text, part);
    }
    assert_eq!(tab.eval("[document.images.length, document.scripts.length, document.querySelectorAll('.heat tbody td').length].join()"), "0,3,25");
    tab.narrow_to(360);
    assert!(number(&tab.eval("document.documentElement.scrollWidth")) <= 360.0);
    assert_eq!(browser.errors, [""; 0]);
}

#[test]
fn three_hundred_entries_fit_a_mail_and_the_reveal_goes_from_tenth_to_first() {
    let lab = Lab::new();
    let entries: Vec<String> =
        (0..301).map(|entry| format!("{}//as=entry-{entry:03}", SHIPPED[entry % 6])).collect();
    lab.arena(&format!("--tournament {} --games 500000 --seed 1 --out lab", entries.join(" "))).succeeds();
    assert!(lab.read("lab/report.html").len() < 5_000_000);
    let results = lab.read_json("lab/results.json");
    let mut browser = Browser::start(&lab);
    let name = |place: usize| results["standings"][place]["name"].as_str().unwrap();
    let page = browser.open(&url(&lab, "lab/report.html#reveal"));
    let mut tab = browser.tab(&page);
    let places: Vec<usize> =
        (0..301).filter(|&place| number(&results["standings"][place]["rank"]) <= 10.0).collect();
    for tied in
        places.chunk_by(|&a, &b| results["standings"][a]["rank"] == results["standings"][b]["rank"]).rev()
    {
        assert!(!tab.text("#stage").contains(name(tied[0])));
        tab.press(" ");
        let unveiled = tab.text("#stage .latest");
        tied.iter().for_each(|&place| assert_has(&unveiled, name(place)));
        assert_eq!(
            tab.eval("all('.holders li').every(name => name.getBoundingClientRect().bottom < innerHeight)"),
            true
        );
    }
    tab.press("Enter");
    (0..3).for_each(|place| assert_has(&tab.text("#stage .plates"), name(place)));
    // The last entry is beyond the heat map, and each pair has met too seldom to tell anything.
    let opponents = tab.eval("all('#entry-300 .opponents').map(end => end.textContent.trim())");
    assert_eq!(opponents, json!(vec!["No opponent stands out by more than luck could explain."; 2]));
    assert_eq!(browser.errors, [""; 0]);
}

#[test]
fn results_that_are_cut_short_newer_or_bare_get_a_message_or_a_page() {
    let lab = Lab::new();
    lab.arena("--tournament hero bully crazy --games 100 --out lab").succeeds();
    let mut results = lab.read_json("lab/results.json");
    lab.write("cut.json", &lab.read("lab/results.json")[..300]);
    lab.arena("report cut.json").fails(1, "cut short");
    lab.arena("report lab --out lab/results.json").fails(1, "is no report");
    lab.shell("cp lab/results.json lab/old.json && arena evolve hero bully gardner --games 100 --out lab && arena report lab/old.json --out old.html && arena report lab").succeeds();
    assert!(
        !lab.read("old.html").contains("The same again")
            && !lab.read("lab/report.html").contains("take over a population")
    );
    for section in ["tallies", "entries", "sampling", "settings"] {
        results.as_object_mut().unwrap().remove(section);
        lab.write("bare/results.json", results.to_string());
        lab.arena("report bare").succeeds();
        assert_has(&lab.read("bare/report.html"), "<bdi>bully</bdi>");
        lab.arena("explain bare bully").succeeds();
    }
    results["format"] = 2.into();
    lab.write("new.json", results.to_string());
    lab.arena("report new.json").fails(1, "newer format 2");
}
