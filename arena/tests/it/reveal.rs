//! The reveal on a projector, in real Chromium.

use serde_json::Value;

use crate::report::url;
use crate::support::browser::{Browser, Tab};
use crate::support::*;

/// Those of the names that can be seen or found, or that the title or the stage's markup has.
fn given_away(tab: &mut Tab<'_>, names: &[&str]) -> Vec<String> {
    let found = tab.eval(&format!(
        "{names:?}.filter(name => find(name, true, false, true)
            || [document.title, document.body.innerText, stage.innerHTML].some(text => text.includes(name)))"
    ));
    serde_json::from_value(found).unwrap()
}

#[test]
fn the_reveal_gives_nothing_away_early_and_a_clicker_goes_both_ways() {
    let lab = Lab::new();
    lab.arena("--tournament hero//as=ann hero//as=amy bully//as=bob pacifist//as=pam --games 20000 --seed 1 --out lab")
        .succeeds();
    let results = lab.read_json("lab/results.json");
    let standings = items(&results["standings"]);
    let tiers: Vec<&[Value]> = standings.chunk_by(|a, b| a["rank"] == b["rank"]).collect();
    assert!(tiers.len() > 1 && tiers.iter().any(|tied| tied.len() > 1), "{standings:?}");
    let all = names(&results);

    // This is what a browser has while the end of a large file is still on its way.
    let report = lab.read("lab/report.html");
    lab.write("loading.html", &report[..report.find("<script id=\"data\"").unwrap()]);
    let mut browser = Browser::start(&lab);
    let page = browser.open(&url(&lab, "loading.html#reveal"));
    let mut tab = browser.tab(&page);
    assert_eq!(tab.text("body"), "Getting ready…");
    assert_eq!(given_away(&mut tab, &all), [""; 0]);

    tab.go_to(&url(&lab, "lab/report.html#reveal"));
    tab.shows("#stage", "4 entries played");
    tab.resize(1024, 768);
    // A clicker's button for a blank screen does nothing, and a slip on "Leave" only asks.
    [".", "b"].iter().for_each(|key| tab.press(key));
    tab.double_click("#stage footer button:last-child");
    assert_eq!(given_away(&mut tab, &all), [""; 0]);
    assert_eq!(tab.eval("document.activeElement == stage"), true);
    tab.press("ArrowLeft");
    let mut veiled = all.len();
    for tied in tiers.iter().rev() {
        // One Esc only asks.
        tab.keystroke("Escape");
        assert_has(&tab.text("#stage .hint"), "Leaving shows all the standings");
        assert_eq!(given_away(&mut tab, &all), all[veiled..]);
        tab.press("PageDown");
        veiled -= tied.len();
        let mark = if tied.len() > 1 { "=" } else { "" };
        assert_eq!(tab.text(".medal"), format!("{mark}{}", tied[0]["rank"]));
        assert_eq!(tab.text(".holders b"), all[veiled..][..tied.len()].join("\n"));
    }
    let winners = tab.text(".latest");
    tab.reload();
    assert_eq!(tab.text(".latest"), winners);

    // The finale plays by itself until a key is pressed, so the test begins wherever it has got to.
    tab.press("PageDown");
    tab.press("ArrowRight");
    let step = |tab: &mut Tab<'_>| number(&tab.eval("stage.querySelector('input').valueAsNumber"));
    let reached = step(&mut tab) as usize;
    assert!(reached > 0 && tab.text("#stage .play") == "Play");
    assert_eq!(
        tab.eval("stage.querySelector('.caption').getBoundingClientRect().bottom < innerHeight"),
        true
    );
    for (earlier, key) in (0..reached).rev().zip(["ArrowLeft", "PageUp"].into_iter().cycle()) {
        tab.press(key);
        assert_eq!(step(&mut tab), earlier as f64);
    }
    tab.press("ArrowLeft");
    assert_eq!(tab.text(".latest"), winners);
    tab.press("PageUp");
    assert_eq!(given_away(&mut tab, &all), all[tiers[0].len()..]);

    (0..2).for_each(|_| tab.keystroke("Escape"));
    tab.until("standings.checkVisibility() && !stage.checkVisibility()");
    assert_eq!(browser.errors, [""; 0]);
}

#[test]
fn a_finale_is_worth_watching_even_without_a_drawing() {
    let lab = crate::own_game::dilemma(&["tit_for_tat", "always_defect"]);
    // With this seed, each seating's first game is short.
    lab.arena("--tournament hero gardner crazy bully --game truel --games 100 --seed 1 --out truel")
        .succeeds();
    assert!(items(&lab.read_json("truel/details.json")["finale"]["frames"]).len() >= 6);

    lab.arena("--tournament class --games 20 --seed 1 --out lab").succeeds();
    let mut browser = Browser::start(&lab);
    let page = browser.open(&url(&lab, "lab/report.html#reveal"));
    let mut tab = browser.tab(&page);
    tab.resize(1024, 768);
    eventually(|| {
        tab.press("PageDown");
        tab.text("#stage .players").contains("tit_for_tat").then_some(())
    });
    let caption = "all('#stage .caption')[0]";
    assert!(number(&tab.eval(&format!("parseFloat(getComputedStyle({caption}).fontSize)"))) > 30.0);
    assert_eq!(tab.eval(&format!("{caption}.getBoundingClientRect().bottom < innerHeight")), true);
    assert_eq!(browser.errors, [""; 0]);
}
