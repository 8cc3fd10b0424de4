//! Starts Chromium, and drives it over its DevTools pipe. It opens only the tests' own files and loopback ports.
//! WebDriver has no standard commands for the console's errors or a page's requests, so its clients save no code here.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Lab, eventually};

/// The features that are turned off load pages for the toolbar of each window, which costs seconds of CPU time.
/// Without `--allow-pre-commit-input`, Chromium drops what is typed before it has first drawn a page.
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --allow-pre-commit-input \
    --disable-features=InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI \
    --disable-component-update --disable-sync --remote-debugging-pipe --force-prefers-reduced-motion --window-size=1280,900";

/// A function of a selector, which scrolls to the first match and returns its middle, or null if there is nothing to
/// click. A live page can move before the mouse gets there. So until `clickGuard` is aborted, a click that lands
/// elsewhere is kept from the page, and one that lands on the match aborts it.
const AIM: &str = "selector => {
    const part = document.querySelector(selector);
    if (!part?.checkVisibility() || part.disabled) return null;
    const guard = window.clickGuard = new AbortController();
    const check = event => {
        if (!document.querySelector(selector)?.contains(event.target)) {
            event.preventDefault();
            event.stopImmediatePropagation();
        } else if (event.type == 'click') guard.abort();
    };
    for (const type of ['mousedown', 'mouseup', 'click']) addEventListener(type, check, {capture: true, signal: guard.signal});
    part.scrollIntoView({block: 'center'});
    const {x, y, width, height} = part.getBoundingClientRect();
    return {x: x + width / 2, y: y + height / 2};
}";

pub struct Browser {
    child: Child,
    commands: ChildStdin,
    messages: BufReader<ChildStdout>,
    sent: u64,
    /// Exceptions, and errors in the console.
    pub errors: Vec<String>,
    /// Every address that a page asked for.
    pub requests: Vec<String>,
    /// How the last download ended, until a test has looked.
    download_outcome: Option<String>,
}

pub struct Tab<'a>(&'a mut Browser, String);

impl Browser {
    pub fn start(lab: &Lab) -> Self {
        let as_root = if rustix::process::geteuid().is_root() { "--no-sandbox" } else { "" };
        let script = format!(
            "exec \"${{CHROMIUM:-chromium}}\" {FLAGS} {as_root} --user-data-dir=tmp/chromium 3<&0 4>&1 &>/dev/null </dev/null"
        );
        let mut child = lab
            .program("bash")
            .args(["-c", &script])
            .env("HOME", lab.path("tmp"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let commands = child.stdin.take().unwrap();
        let messages = BufReader::new(child.stdout.take().unwrap());
        Self {
            child,
            commands,
            messages,
            sent: 0,
            errors: Vec::new(),
            requests: Vec::new(),
            download_outcome: None,
        }
    }

    fn call(&mut self, session: Option<&str>, method: &str, params: Value) -> Value {
        self.sent += 1;
        let mut command = json!({"id": self.sent, "method": method, "params": params});
        session.into_iter().for_each(|session| command["sessionId"] = session.into());
        write!(self.commands, "{command}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.messages.read_until(0, &mut bytes).unwrap();
            assert!(bytes.pop().is_some(), "Chromium ended; is it installed?");
            let message: Value = serde_json::from_slice(&bytes).unwrap();
            let event = &message["params"];
            if message["method"] == "Runtime.exceptionThrown"
                || event["type"] == "error"
                || event["entry"]["level"] == "error"
            {
                self.errors.push(event.to_string());
            }
            self.requests.extend(event["request"]["url"].as_str().map(String::from));
            if message["method"] == "Browser.downloadProgress" && event["state"] != "inProgress" {
                self.download_outcome = event["state"].as_str().map(String::from);
            }
            if message["id"] == self.sent {
                return message["result"].clone();
            }
        }
    }

    /// Opens a window, and returns its handle for [`Browser::tab`].
    pub fn open(&mut self, url: &str) -> String {
        self.open_window(url, json!({"url": "about:blank", "newWindow": true}))
    }

    /// Opens a window that shares no storage with any other, as if it were on another person's machine.
    pub fn open_apart(&mut self, url: &str) -> String {
        let mut window = self.call(None, "Target.createBrowserContext", json!({}));
        window["url"] = "about:blank".into();
        self.open_window(url, window)
    }

    fn open_window(&mut self, url: &str, window: Value) -> String {
        let target = self.call(None, "Target.createTarget", window);
        let session = self.call(
            None,
            "Target.attachToTarget",
            json!({"targetId": target["targetId"], "flatten": true}),
        );
        let session = session["sessionId"].as_str().unwrap().to_owned();
        for domain in ["Runtime", "Log", "Network"] {
            self.call(Some(&session), &format!("{domain}.enable"), json!({}));
        }
        self.call(Some(&session), "Page.navigate", json!({"url": url}));
        self.tab(&session).until("location.href != 'about:blank' && document.readyState == 'complete'");
        session
    }

    pub fn save_downloads_in(&mut self, folder: &Path) {
        self.call(
            None,
            "Browser.setDownloadBehavior",
            json!({"behavior": "allow", "downloadPath": folder, "eventsEnabled": true}),
        );
    }

    pub fn tab(&mut self, handle: &str) -> Tab<'_> {
        Tab(self, handle.to_owned())
    }
}

impl Tab<'_> {
    fn call(&mut self, method: &str, params: Value) -> Value {
        self.0.call(Some(&self.1), method, params)
    }

    /// The value of a JavaScript expression, or null while the page is loading.
    pub fn eval(&mut self, code: &str) -> Value {
        self.0.call(Some(&self.1), "Runtime.evaluate", json!({"expression": code, "returnByValue": true}))["result"]["value"].clone()
    }

    #[track_caller]
    pub fn until(&mut self, condition: &str) {
        patiently(|| self.eval(&format!("!!({condition})")) == true)
    }

    /// The visible text of each element that matches, one after another on separate lines.
    pub fn text(&mut self, selector: &str) -> String {
        let text = self.eval(&format!(
            "[...document.querySelectorAll({selector:?})].map(part => part.innerText).join('\\n')"
        ));
        text.as_str().unwrap_or_default().to_owned()
    }

    #[track_caller]
    pub fn shows(&mut self, selector: &str, text: &str) {
        patiently(|| self.text(selector).contains(text))
    }

    /// Clicks the middle of the first element that matches, with the mouse, and aims again if it has moved meanwhile.
    /// Returns false if none matches, or if that one is hidden or disabled.
    #[track_caller]
    pub fn click(&mut self, selector: &str) -> bool {
        self.first_click(selector).is_some()
    }

    /// The second click lands on whatever is in that place by then, as a person's does.
    #[track_caller]
    pub fn double_click(&mut self, selector: &str) {
        let place = self.first_click(selector).expect("something to click");
        self.click_at(&place, 2);
    }

    /// The second half of a double click, for when what matches has come under the mouse since the first.
    #[track_caller]
    pub fn second_click(&mut self, selector: &str) {
        let place = self.middle_of(selector);
        self.click_at(&place, 2);
    }

    /// Taps twice within a fifth of a second by the events' own clock, in a browser that doesn't count taps.
    #[track_caller]
    pub fn double_tap(&mut self, selector: &str) {
        let (place, now) = (self.middle_of(selector), self.eval("Date.now() / 1000").as_f64().unwrap());
        for time in [now - 0.2, now] {
            for kind in ["mousePressed", "mouseReleased"] {
                self.call(
                    "Input.dispatchMouseEvent",
                    json!({"type": kind, "x": place["x"], "y": place["y"], "button": "left", "clickCount": 1,
                        "pointerType": "pen", "timestamp": time}),
                );
            }
        }
    }

    #[track_caller]
    fn middle_of(&mut self, selector: &str) -> Value {
        let place = self.eval(&format!("(place => (clickGuard.abort(), place))(({AIM})({selector:?}))"));
        assert!(place["x"].is_number(), "there is no {selector} to click");
        place
    }

    /// Repeats Enter, Escape or the space bar, and lets it go, as if it had been down since before the page last changed.
    pub fn keep_holding(&mut self, key: &str) {
        let (code, text) = match key {
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            _ => (32, " "),
        };
        for kind in ["keyDown", "keyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text, "autoRepeat": kind == "keyDown"}),
            );
        }
    }

    /// The addresses that Back and Forward lead to, and the present one.
    pub fn history(&mut self) -> Vec<String> {
        let history = self.call("Page.getNavigationHistory", json!({}));
        let addresses =
            history["entries"].as_array().unwrap().iter().map(|entry| entry["url"].as_str().unwrap());
        addresses.filter(|&address| address != "about:blank").map(String::from).collect()
    }

    /// From the next page on, as in a browser that is set to keep no site's data.
    pub fn forbid_storage(&mut self) {
        let source = "for (const name of ['localStorage', 'sessionStorage']) \
            Object.defineProperty(window, name, {get() { throw new DOMException('', 'SecurityError') }})";
        self.call("Page.enable", json!({}));
        self.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": source}));
    }

    /// Returns the place that was clicked.
    #[track_caller]
    fn first_click(&mut self, selector: &str) -> Option<Value> {
        eventually(|| {
            let place = self.eval(&format!("({AIM})({selector:?})"));
            if place.is_null() {
                return Some(None);
            }
            self.click_at(&place, 1);
            // A click that leads to another page leaves no guard behind.
            let has_missed =
                self.eval("window.clickGuard?.signal.aborted === false && (clickGuard.abort(), true)");
            (has_missed != true).then_some(Some(place))
        })
    }

    fn click_at(&mut self, place: &Value, count: u32) {
        for kind in ["mousePressed", "mouseReleased"] {
            self.call(
                "Input.dispatchMouseEvent",
                json!({"type": kind, "x": place["x"], "y": place["y"], "button": "left", "clickCount": count}),
            );
        }
    }

    /// Waits for a download to end, and reads it from where [`Browser::save_downloads_in`] has it put.
    #[track_caller]
    pub fn downloaded(&mut self, file: &Path) -> String {
        patiently(|| {
            // This also takes in the browser's news.
            assert_eq!(self.text("dialog [role=alert]"), "", "the page reports a failure");
            self.0.download_outcome.is_some()
        });
        assert_eq!(self.0.download_outcome.take().unwrap(), "completed");
        std::fs::read_to_string(file).unwrap()
    }

    pub fn press(&mut self, key: &str) {
        for kind in ["keyDown", "keyUp"] {
            self.0.call(Some(&self.1), "Input.dispatchKeyEvent", json!({"type": kind, "key": key}));
        }
    }

    /// Presses a key such as `Tab` or `Ctrl+Enter`. Unlike [`Tab::press`], it also has the browser's own effect, such as
    /// moving the focus or pressing a button.
    pub fn keystroke(&mut self, keys: &str) {
        let key = keys.rsplit('+').next().unwrap();
        let code = match key {
            "Tab" => 9,
            "Enter" => 13,
            "Escape" => 27,
            letter => letter.to_ascii_uppercase().as_bytes()[0],
        };
        let modifiers = 2 * u8::from(keys.contains("Ctrl+")) + 8 * u8::from(keys.contains("Shift+"));
        let text = if keys == "Enter" { "\r" } else { "" };
        for kind in ["keyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "modifiers": modifiers, "text": text}),
            );
        }
    }

    /// Gives a file to the file input that matches, as its dialog would.
    pub fn choose_file(&mut self, selector: &str, file: &Path) {
        let input = self
            .call("Runtime.evaluate", json!({"expression": format!("document.querySelector({selector:?})")}));
        self.call("DOM.setFileInputFiles", json!({"objectId": input["result"]["objectId"], "files": [file]}));
    }

    /// Goes to an address, as if it had been pasted into the address bar.
    pub fn go_to(&mut self, url: &str) {
        self.call("Page.navigate", json!({"url": url}));
    }

    /// Returns once the old page is gone.
    pub fn reload(&mut self) {
        self.eval("window.isOld = true, location.reload()");
        self.until("!window.isOld && document.readyState == 'complete'");
    }

    /// Takes a name such as `Asia/Tokyo`, and has times written in American English. A page that is open already must be
    /// loaded again.
    pub fn set_time_zone(&mut self, zone: &str) {
        self.call("Emulation.setLocaleOverride", json!({"locale": "en-US"}));
        self.call("Emulation.setTimezoneOverride", json!({"timezoneId": zone}));
    }

    pub fn write(&mut self, text: &str) {
        self.0.call(Some(&self.1), "Input.insertText", json!({"text": text}));
    }

    pub fn narrow_to(&mut self, width: u32) {
        self.resize(width, 800);
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        self.call(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}),
        );
    }
}

/// Each look costs the browser some work, so the longer the wait has been, the less often it looks.
#[track_caller]
fn patiently(mut is_there: impl FnMut() -> bool) {
    let began = Instant::now();
    eventually(|| {
        if is_there() {
            return Some(());
        }
        std::thread::sleep((began.elapsed() / 8).min(Duration::from_millis(250)));
        None
    })
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = write!(self.commands, "{}\0", json!({"id": 0, "method": "Browser.close"}));
        let _ = self.child.wait();
    }
}

#[test]
fn a_click_reaches_a_button_that_moves_away_and_not_the_one_that_takes_its_place() {
    let lab = Lab::new();
    lab.write(
        "page.html",
        "<div><button id=other hidden onclick='clicked.push(id)'>other</button></div>\
         <div><button id=wanted onclick='clicked.push(id)'>wanted</button></div>\
         <script>clicked = []; wanted.onpointerdown = () => other.hidden = false</script>",
    );
    let mut browser = Browser::start(&lab);
    let page = browser.open(&format!("file://{}", lab.path("page.html").display()));
    let mut tab = browser.tab(&page);
    assert!(!tab.click("#other"));
    assert!(tab.click("#wanted"));
    assert_eq!(tab.eval("clicked"), json!(["wanted"]));
}
