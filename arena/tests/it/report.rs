//! The report, in real Chromium.

use crate::support::browser::Browser;
use crate::support::compile::{misfit, shooter};
use crate::support::*;

fn url(lab: &Lab, file: &str) -> String {
    format!("file://{}", lab.path(file).display())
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
    assert_eq!(tab.eval("[document.images.length, document.scripts.length, document.querySelectorAll('.heat tbody td').length].join()"), "0,2,25");
    tab.narrow_to(360);
    assert!(number(&tab.eval("document.documentElement.scrollWidth")) <= 360.0);
    assert_eq!(browser.errors, [""; 0]);
}

#[test]
fn three_hundred_entries_fit_a_mail_and_the_reveal_goes_from_tenth_to_first() {
    let lab = Lab::new();
    let entries: Vec<String> =
        (0..300).map(|entry| format!("{}//as=entry-{entry:03}", SHIPPED[entry % 6])).collect();
    lab.arena(&format!("--tournament {} --games 500000 --seed 1 --out lab", entries.join(" "))).succeeds();
    assert!(lab.read("lab/report.html").len() < 5_000_000);
    let results = lab.read_json("lab/results.json");
    let mut browser = Browser::start(&lab);
    let name = |place: usize| results["standings"][place]["name"].as_str().unwrap();
    let page = browser.open(&url(&lab, "lab/report.html#reveal"));
    let mut tab = browser.tab(&page);
    let places: Vec<usize> =
        (0..300).filter(|&place| number(&results["standings"][place]["rank"]) <= 10.0).collect();
    for tied in
        places.chunk_by(|&a, &b| results["standings"][a]["rank"] == results["standings"][b]["rank"]).rev()
    {
        assert!(!tab.text("#stage").contains(name(tied[0])));
        tab.press(" ");
        let unveiled = tab.text("#stage .latest");
        tied.iter().for_each(|&place| assert_has(&unveiled, name(place)));
    }
    tab.press("Enter");
    (0..3).for_each(|place| {
        assert_has(&tab.eval("document.querySelector('#stage svg').textContent").to_string(), name(place))
    });
    assert_eq!(browser.errors, [""; 0]);
}

#[test]
fn a_report_for_the_class_has_no_trace_of_the_lower_ranks_or_of_faults() {
    let lab = Lab::with(&SHIPPED[..3]);
    lab.add(&shooter("Unlucky", "me"), "hopeless.so");
    lab.add(&misfit("throws", "SHOOT", &["-DBELOW=0.01"]), "shaky.so");
    lab.write("class/broken.so", "");
    lab.arena("--tournament class --games 100000 --seed 1 --out lab").succeeds();
    let whole = lab.read("lab/report.html");
    lab.shell("rm lab/report.html && arena report lab && arena report lab --top 4 --out top.html").succeeds();
    assert!(lab.read("lab/report.html") == whole);
    let top = lab.read("top.html");
    assert_has(&top, "shaky");
    for hidden in ["hopeless", "Unlucky", "no plan", "broken.so", "--seed"] {
        assert!(whole.contains(hidden) && !top.contains(hidden), "{hidden}");
    }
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
