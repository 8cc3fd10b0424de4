//! The pages of `arena serve`, used in a real browser as a student or a teacher would use them.

use std::fs;

use serde_json::{Value, json};

use crate::support::browser::{Browser, Tab};
use crate::support::class_server::{ClassServer, TEACHER};
use crate::support::{Lab, assert_has, items, repository};

const PYTHON_CLASS: &str = "languages = ['python']\ngames = 600\nleaderboard = 'names'\n";
const MARKUP: &str = "<img src=x onerror=document.title=1>";

/// A strategy in Python, whose `shoot` has this one line, which is line 9.
fn strategy(line: &str) -> String {
    let start = "from arena import Trueller\n\n\nclass Strategy(Trueller):\n";
    let enter = "    def enter_game(self, number, game):\n        self.me = number\n\n";
    format!("{start}{enter}    def shoot(self, game, rng):\n        {line}\n")
}

/// Opens a link in a window of its own, and waits for the page.
fn visit<'a>(browser: &'a mut Browser, link: &str) -> Tab<'a> {
    let window = browser.open(link);
    let mut tab = browser.tab(&window);
    wait_for_page(&mut tab);
    tab
}

fn wait_for_page(tab: &mut Tab<'_>) {
    tab.until("document.querySelector('#deadline').innerText");
}

fn count(tab: &mut Tab<'_>, selector: &str) -> Value {
    tab.eval(&format!("document.querySelectorAll({selector:?}).length"))
}

/// Clicks something once it is shown, and has finished with the click before.
#[track_caller]
fn click(tab: &mut Tab<'_>, selector: &str) {
    tab.until(&format!(
        "(part => part?.checkVisibility() && !part.ariaBusy)(document.querySelector({selector:?}))"
    ));
    assert!(tab.click(selector));
}

/// Replaces the text of the editor, or of another field.
fn fill(tab: &mut Tab<'_>, selector: &str, text: &str) {
    click(tab, selector);
    tab.keystroke("Ctrl+a");
    tab.write(text);
}

#[track_caller]
fn wait_for_source(tab: &mut Tab<'_>, text: &str) {
    let lines = "[...document.querySelectorAll('.cm-line')].map(line => line.textContent)";
    tab.until(&format!("{lines}.join('\\n') == {}", json!(text)));
}

/// The number of the first line in the editor that has an error marked.
fn marked_line(tab: &mut Tab<'_>) -> Value {
    tab.until("document.querySelector('.cm-lintRange-error')");
    tab.eval("[...document.querySelectorAll('.cm-line')].findIndex(line => line.querySelector('.cm-lintRange-error')) + 1")
}

fn choose_language(tab: &mut Tab<'_>, language: &str) {
    tab.eval(&format!(
        "(list => (list.value = {language:?}, list.onchange()))(document.querySelector('#language'))"
    ));
}

/// Presses Tab, or Shift+Tab, until the focus is on what matches.
#[track_caller]
fn tab_to(tab: &mut Tab<'_>, keys: &str, selector: &str) {
    let is_reached = (0..40).any(|_| {
        tab.keystroke(keys);
        tab.eval(&format!("document.activeElement.matches({selector:?})")) == true
    });
    assert!(is_reached, "{keys} doesn't reach {selector}");
}

/// Returns once the page has asked for a route again, and has had the answer.
fn wait_for_polling(tab: &mut Tab<'_>, route: &str) {
    tab.eval("performance.clearResourceTimings()");
    tab.until(&format!("performance.getEntriesByName(new URL('api/{route}', location).href).length"));
}

#[track_caller]
fn assert_fits_a_phone(tab: &mut Tab<'_>) {
    tab.resize(390, 720);
    tab.until("innerWidth == 390");
    let parts = "[...document.querySelectorAll('html, dialog, #board, .scroll')]";
    let too_wide = format!(
        "{parts}.filter(part => part.scrollWidth > part.clientWidth).map(part => part.id || part.tagName)"
    );
    assert_eq!(tab.eval(&too_wide), json!([]));
    let is_within = "({top, bottom}) => top >= 0 && bottom <= innerHeight";
    let dialogs =
        "[...document.querySelectorAll('dialog[open]')].map(dialog => dialog.getBoundingClientRect())";
    assert_eq!(tab.eval(&format!("{dialogs}.every({is_within})")), true);
}

#[track_caller]
fn assert_no_markup_ran(tab: &mut Tab<'_>) {
    assert_eq!(tab.eval("[document.images.length, document.title == '1']"), json!([0, false]));
}

/// No script failed, no request left the server's origin, and none had a token in its address. Refusals with
/// these statuses were meant to happen.
#[track_caller]
fn assert_well_behaved(browser: &Browser, server: &ClassServer<'_>, refusals: &[u16]) {
    let is_meant =
        |error: &&String| refusals.iter().any(|status| error.contains(&format!("status of {status}")));
    assert_eq!(Vec::from_iter(browser.errors.iter().filter(|error| !is_meant(error))), [""; 0]);
    let origin = format!("http://127.0.0.1:{}/", server.port);
    let tokens = [server.token(TEACHER), server.token("s01")];
    assert!(browser.requests.contains(&format!("{origin}editor.js")));
    for request in browser.requests.iter().filter(|request| !request.starts_with("data:")) {
        assert!(request.trim_start_matches("blob:").starts_with(&origin), "{request}");
        assert!(!tokens.iter().any(|token| request.contains(token)), "{request}");
    }
}

#[test]
#[ignore = "needs Landlock"]
fn a_student_in_each_language_goes_from_the_link_to_a_place_on_the_board() {
    let lab = Lab::new();
    let server = ClassServer::start(&lab, "games = 600\n");
    let mut browser = Browser::start(&lab);
    let mut tab = visit(&mut browser, &server.link("s01"));
    // The editor draws only the lines near those in view.
    tab.resize(1000, 1400);
    for (login, language) in [("s01", "python"), ("s02", "java"), ("s03", "c"), ("s04", "rust")] {
        tab.go_to(&server.link(login));
        tab.shows("#who", login);
        tab.until(&format!("location.href == 'http://127.0.0.1:{}/'", server.port));
        assert_has(&tab.text("#rules"), "All who are alive at the end win.");
        assert_has(&tab.text("#standing"), "You haven't handed in yet.");
        let (file, starter) = server.starter(login, language);
        choose_language(&mut tab, language);
        wait_for_source(&mut tab, &starter);

        // The mistake takes the place of a comment in `shoot`.
        let (index, comment) =
            starter.lines().enumerate().find(|(_, line)| line.contains("do better!")).unwrap();
        fill(&mut tab, ".cm-content", &starter.replace(comment.trim(), "mistake = = 1;"));
        click(&mut tab, "#try");
        tab.shows(".verdict h2", "It needs a fix");
        assert_eq!(marked_line(&mut tab), index + 1, "{language}");
        click(&mut tab, ".errors button");
        tab.until(&format!(
            "document.querySelector('.cm-lineNumbers .cm-activeLineGutter').innerText == {}",
            index + 1
        ));
        assert_has(&tab.text("#standing"), "You haven't handed in yet.");

        fill(&mut tab, ".cm-content", &starter);
        tab.double_click("#hand-in");
        tab.shows(".verdict h2", "Handed in, and it counts");
        tab.shows("#standing", "On the leaderboard, it is in place");
        tab.shows("#board .own", "%");
        assert_eq!(count(&mut tab, ".cm-lintRange-error"), 0);

        let me = server.get(login, "me");
        assert_eq!(
            Vec::from_iter(items(&me["versions"]).iter().map(|own| &own["kind"])),
            ["submission", "try"]
        );
        assert_eq!(tab.eval("document.querySelector('#board .own').dataset.key"), me["board_name"]);
        assert!(!tab.text("#board").contains("Student"), "the board has aliases");
        lab.write(&file, &starter);
        let hash = lab.shell(&format!("sha256sum {file}")).succeeds().out;
        assert_eq!(
            tab.text(".receipt code"),
            format!("{}\n{}", me["versions"][0]["id"].as_str().unwrap(), &hash[..64])
        );
    }
    assert_well_behaved(&browser, &server, &[]);
}

#[test]
#[ignore = "needs Landlock"]
fn a_draft_is_never_lost_and_is_shown_only_to_its_author() {
    let lab = Lab::new();
    let server = ClassServer::start(&lab, "languages = ['python', 'c']\ngames = 600\n");
    let mut browser = Browser::start(&lab);
    let mut tab = visit(&mut browser, &server.link("s01"));
    let starter = |login, language| server.starter(login, language).1;

    fill(&mut tab, ".cm-content", "# first");
    tab.reload();
    wait_for_source(&mut tab, "# first");
    choose_language(&mut tab, "c");
    wait_for_source(&mut tab, &starter("s01", "c"));
    choose_language(&mut tab, "python");
    wait_for_source(&mut tab, "# first");

    // Neither the rest of a double click nor a key that is still down answers the question.
    click(&mut tab, "#reset");
    tab.until("document.querySelector('dialog')");
    tab.second_click("dialog .yes");
    ["Enter", " ", "Escape"].into_iter().for_each(|key| tab.keep_holding(key));
    assert_eq!(count(&mut tab, "dialog[open]"), 1);
    click(&mut tab, "dialog .close");
    wait_for_source(&mut tab, "# first");
    click(&mut tab, "#reset");
    click(&mut tab, "dialog .yes");
    wait_for_source(&mut tab, &starter("s01", "python"));
    click(&mut tab, ".cm-content");
    tab.keystroke("Ctrl+z");
    wait_for_source(&mut tab, "# first");

    // Another student pastes their link into the same tab.
    tab.shows("#saved", "Draft saved");
    tab.go_to(&server.link("s02"));
    tab.shows("#who", "s02");
    wait_for_source(&mut tab, &starter("s02", "python"));
    fill(&mut tab, ".cm-content", "# second");
    tab.shows("#saved", "Draft saved");
    assert_eq!(tab.eval("[localStorage.length, document.cookie, location.hash]"), json!([0, "", ""]));
    click(&mut tab, "#sign-out");
    tab.shows("#gate", "Open your personal link");
    assert_eq!(tab.eval("sessionStorage.length"), 0);

    // The tab has nothing left, as if it had been closed, so this draft comes from the server.
    tab.go_to(&server.link("s01"));
    wait_for_source(&mut tab, "# first");
    fill(&mut tab, ".cm-content", "# typed just before the link was replaced");
    let new_link = server.ask(TEACHER, "POST", "students/s01/link", "").json(200);
    tab.shows("#gate", "This link doesn't work");
    let new_link = new_link["link"].as_str().unwrap();
    fill(&mut tab, ".paste input", &new_link[..new_link.len() - 20]);
    click(&mut tab, ".paste button");
    tab.shows(".paste", "That isn't a whole link.");
    fill(&mut tab, ".paste input", new_link);
    tab.keystroke("Enter");
    tab.until("document.querySelector('#gate').hidden");
    wait_for_source(&mut tab, "# typed just before the link was replaced");

    // On a phone, the text and the two buttons are on the screen together.
    assert_fits_a_phone(&mut tab);
    let top_to_bottom = "document.querySelector('#hand-in').getBoundingClientRect().bottom \
        - document.querySelector('#language').getBoundingClientRect().top";
    assert!(tab.eval(top_to_bottom).as_f64().unwrap() <= 720.0);

    tab.forbid_storage();
    tab.reload();
    tab.shows("#gate", "Open your personal link");
    tab.go_to(&server.link("s02"));
    wait_for_source(&mut tab, "# second");
    assert_eq!(Vec::from_iter(tab.history().into_iter().filter(|address| address.contains('#'))), [""; 0]);
    assert_well_behaved(&browser, &server, &[401]);
}

#[test]
#[ignore = "needs Landlock"]
fn a_student_with_only_a_keyboard_watches_a_lost_game_and_goes_back_to_a_version() {
    let lab = Lab::new();
    let server = ClassServer::start(&lab, &format!("{PYTHON_CLASS}deadline = '2099-03-01 17:00'"));
    // It prints in every game and loses every game, so the first that is recorded will do.
    let talker = strategy("return self.me")
        .replace("= number", &format!("= number; print('{MARKUP} in seat', number)"));
    let mut browser = Browser::start(&lab);
    let mut tab = visit(&mut browser, &server.link("s01"));
    tab.set_time_zone("Asia/Tokyo");
    tab.reload();
    tab.shows("#deadline", "Mar 2, 2099");
    assert_has(&tab.text("#deadline"), "2:00");

    tab_to(&mut tab, "Tab", ".cm-content");
    tab.keystroke("Ctrl+a");
    tab.write("x");
    tab.keystroke("Tab");
    wait_for_source(&mut tab, "    x");
    tab.keystroke("Ctrl+a");
    tab.write(&talker);
    tab.keystroke("Ctrl+Enter");
    tab.shows("[aria-live] h2", "It plays");
    wait_for_source(&mut tab, &talker);
    tab.until("document.querySelector('.games button') && !document.querySelector('.spinner')");
    let tried = server.details("s01", &server.get("s01", "me")["versions"][0]);
    tab.shows(".figures", &format!("{} of {}", tried["score"]["place"], tried["score"]["of"]));
    assert_has(&tab.text(".figures"), tried["score"]["score"].as_str().unwrap());
    assert_has(&tab.text(".findings"), "shoots itself");
    assert_has(&tab.text(".opponents"), "It does worst against the built-in");

    tab.keystroke("Escape");
    tab_to(&mut tab, "Tab", ".prints summary");
    tab.keystroke("Enter");
    tab_to(&mut tab, "Tab", ".games button");
    tab.keystroke("Enter");
    tab.shows("dialog .printed", &format!("{MARKUP} in seat"));
    tab.press("ArrowRight");
    wait_for_polling(&mut tab, "me");
    assert!(tab.text("dialog .count").starts_with("1 / "));
    assert_eq!(
        tab.eval("[all('dialog .figure').length, getComputedStyle(all('dialog .plates')[0]).display].join()"),
        "3,grid"
    );
    assert_no_markup_ran(&mut tab);
    tab.keystroke("Escape");
    tab.until("document.activeElement.matches('.games button') && !document.querySelector('dialog')");
    assert_has(&tab.text(".prints"), MARKUP);

    // A second version is handed in, and then the first takes its place.
    tab_to(&mut tab, "Shift+Tab", ".cm-content");
    tab.keystroke("Ctrl+a");
    tab.write(&strategy("return None"));
    tab.keystroke("Escape");
    tab_to(&mut tab, "Tab", "#hand-in");
    tab.keystroke("Enter");
    tab.shows("#standing", "Handed in.");
    tab.shows("#hand-in", "This text is handed in.");
    tab.keystroke("Enter");
    tab_to(&mut tab, "Tab", ".versions .try .again");
    tab.keystroke("Enter");
    tab.until("document.querySelector('.versions li:first-child:nth-last-child(3).counts')");
    tab.shows("#hand-in", "This text isn't handed in yet.");
    assert_eq!(tab.text(".versions .tag"), "counts\nreplaced\nplays");
    assert_eq!(server.get("s01", "me")["versions"][0]["sha256"], tried["sha256"]);
    // The rows have moved down, so the rest of a double click would hand in the other version.
    tab.second_click(".versions .submission .again");
    tab_to(&mut tab, "Shift+Tab", ".versions .counts .open");
    tab.keystroke("Enter");
    wait_for_source(&mut tab, &talker);

    // A refused file leaves it counting.
    let name = format!("{MARKUP}{}.py", "W".repeat(60));
    lab.write(&name, strategy(&format!("raise ValueError('{MARKUP}')")));
    tab.choose_file("#hand-in-file-picker", &lab.path(&name));
    tab.shows("#standing", "Your newest submission was refused, so the earlier one still counts.");
    assert_eq!(marked_line(&mut tab), 9);
    assert_has(&tab.text(".errors"), MARKUP);
    assert_has(&tab.text(".versions"), "img-src-x");
    assert_eq!(items(&server.get("s01", "me")["versions"]).len(), 4);
    assert_no_markup_ran(&mut tab);
    tab.shows("#board .own", "Student 1");
    assert_fits_a_phone(&mut tab);
    assert_well_behaved(&browser, &server, &[]);
}

#[test]
#[ignore = "needs Landlock"]
fn a_teacher_goes_from_a_roster_to_the_sheet() {
    let lab = Lab::new();
    lab.write(
        "roster.csv",
        format!("login,name\ns01,First\ns02,{MARKUP}\ns03,Third\ns04,Fourth\ns05,Fifth\n"),
    );
    let server = ClassServer::start(&lab, &format!("{PYTHON_CLASS}deadline = '2099-03-01 17:00'"));
    let broken = strategy("return = 1");
    server.submit("s01", "aim.py", strategy("return game.opponents(self.me)[0]"));
    server.submit("s02", "air.py", format!("AUTHOR = '{MARKUP}'\n{}", strategy("return None")));
    server.submit("s03", "third.py", &broken);
    server.submit("s04", "fourth.py", format!("\n{broken}"));

    let mut browser = Browser::start(&lab);
    browser.save_downloads_in(&lab.path("tmp"));
    let mut tab = visit(&mut browser, &server.link(TEACHER));
    tab.set_time_zone("Asia/Tokyo");
    tab.reload();
    wait_for_page(&mut tab);
    click(&mut tab, "#save-links");
    assert_eq!(tab.downloaded(&lab.path("tmp/links.csv")), lab.read("links.csv"));

    assert_eq!(tab.text("#counts b"), "5\n2\n0\n0\n2\n0\n1");
    assert_eq!(tab.text("#common-errors b"), "2", "one mistake, in two files and at two lines");
    // A second press would take the filter away again.
    tab.double_click("#common-errors button");
    assert_eq!(tab.text("#student-rows button"), "s03\ns04");
    tab.double_tap("#counts [data-id=handed_in]");
    assert_eq!(tab.text("#student-rows button"), "s01\ns02");
    click(&mut tab, "#counts button");
    fill(&mut tab, "#search", "nobody");
    assert_eq!(tab.text("#listed"), "No match among 5 students");
    fill(&mut tab, "#search", "THÏRD");
    assert_eq!(tab.text("#student-rows button"), "s03");

    tab_to(&mut tab, "Tab", "#student-rows button");
    tab.keystroke("Enter");
    wait_for_source(&mut tab, &broken);
    assert_eq!(marked_line(&mut tab), 9);
    tab.eval("document.querySelector('dialog input').value = '2099-03-05T09:00'");
    click(&mut tab, ".extend");
    tab.shows("dialog .deadline", "Extended deadline");
    assert!(server.get("s03", "me")["deadline"].as_str().unwrap().starts_with("2099-03-05T00:00"));

    let leaked = server.link("s03");
    click(&mut tab, ".new-link");
    click(&mut tab, ".yes");
    tab.until("document.querySelector('.link input')");
    assert_eq!(tab.eval("document.querySelector('.link input').value"), server.link("s03"));
    assert_ne!(server.link("s03"), leaked);
    assert_has(&tab.text(".link"), "Only the server's own machine can open this link.");
    assert_fits_a_phone(&mut tab);
    // Over plain HTTP, a page has no clipboard of its own.
    tab.eval("delete Navigator.prototype.clipboard");
    click(&mut tab, ".link .copy");
    tab.shows(".link", "Copied.");
    click(&mut tab, ".link .close");
    click(&mut tab, ".one-student > .close");
    click(&mut tab, "#search");
    tab.keystroke("Ctrl+a");
    tab.keystroke("Ctrl+v");
    tab.until(&format!("document.querySelector('#search').value == {:?}", server.link("s03")));
    tab.keystroke("Escape");

    tab.shows("#board", "s02");
    click(&mut tab, "#project");
    tab.shows(".projector", MARKUP);
    assert_no_markup_ran(&mut tab);
    tab.until(&format!("{}.length == all('.projector .tier .row').length", crate::watch::ROWS_IN_SIGHT));
    fill(&mut tab, ".projector .find", "nobody");
    tab.shows(".projector .found", "No match");
    let name = tab.eval("all('.projector [data-key]')[0].dataset.key");
    fill(&mut tab, ".projector .find", name.as_str().unwrap());
    tab.shows(".projector .found", "1 of ");
    assert_eq!(tab.eval("all('.projector #alert').length"), 1);
    click(&mut tab, ".projector .close");

    fill(&mut tab, "#rubric", "plais = 4");
    click(&mut tab, "#run");
    tab.shows("dialog", "plais");
    click(&mut tab, "dialog .close");
    fill(&mut tab, "#rubric", "plays = 4\nno-faults = 1");
    fill(&mut tab, "#column", "Truel");
    click(&mut tab, "#run");
    tab.shows("#mark-heading", "of 5");
    tab.shows("#final-state", "The report and the sheet are ready.");
    assert_eq!(tab.text("#mark-rows b"), "5\n5\n–\n–\n–");
    fill(&mut tab, "#rubric", "plays = 7");
    click(&mut tab, "#mark-again");
    tab.shows("#mark-rows b", "7\n7\n");
    tab.shows("#final-state", "The report and the sheet are ready.");
    click(&mut tab, "#save-sheet");
    tab.downloaded(&lab.path("tmp/marks.csv"));
    assert_eq!(lab.columns("tmp/marks.csv", &["login", "Truel"]), ["s01 7", "s02 7", "s03", "s04", "s05"]);
    assert_has(&tab.text("#student-rows"), MARKUP);
    assert_no_markup_ran(&mut tab);
    assert_fits_a_phone(&mut tab);

    // The page goes on with the teacher's new link, and so does the report.
    click(&mut tab, "#own-link");
    click(&mut tab, ".yes");
    click(&mut tab, ".link .close");
    let links =
        tab.eval("all('#view-reveal, #view-report').map(link => link.checkVisibility() && link.href)");
    tab.go_to(links[1].as_str().unwrap());
    tab.shows("#stage", "entries played");
    assert!(!tab.text("body").contains("s01"));
    tab.go_to(links[0].as_str().unwrap());
    tab.until("!location.hash && document.querySelector('#standings')?.checkVisibility()");
    tab.shows("#standings", "s01");
    click(&mut tab, "[data-game]");
    tab.shows("#cinema .count", "0 / ");
    assert_no_markup_ran(&mut tab);
    assert_well_behaved(&browser, &server, &[400, 401]);
}

#[test]
#[ignore = "needs Landlock"]
fn the_rules_of_a_teachers_own_game_have_its_moves_its_view_and_its_options() {
    let lab = Lab::new();
    lab.write("served/rules.py", fs::read(repository().join("strategies/dilemma/rules.py")).unwrap());
    let server = ClassServer::start(&lab, &format!("{PYTHON_CLASS}game = 'rules.py'\nset = ['turns=7']"));
    let class = server.get("s01", "class");
    for part in [
        "<code>1</code> (<bdi>defect</bdi>)",
        "<code>turn</code> is a whole number: <bdi>from 0</bdi>",
        "<code>turns = 7</code>",
    ] {
        assert_has(class["rules"].as_str().unwrap(), part);
    }
}
