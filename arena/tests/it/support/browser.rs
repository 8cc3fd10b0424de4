//! Starts Chromium, and drives it over its DevTools pipe. It opens only the tests' own files and loopback ports.
//! WebDriver has no standard commands for the console's errors or a page's requests, so its clients save no code here.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Lab, eventually};

/// The features that are turned off load pages for the toolbar of each window, which costs seconds of CPU time.
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-features=InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI \
    --disable-component-update --disable-sync --remote-debugging-pipe --force-prefers-reduced-motion --window-size=1280,900";

pub struct Browser {
    child: Child,
    commands: ChildStdin,
    messages: BufReader<ChildStdout>,
    sent: u64,
    /// Exceptions, and errors in the console.
    pub errors: Vec<String>,
    /// Every address that a page asked for.
    pub requests: Vec<String>,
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
        Self { child, commands, messages, sent: 0, errors: Vec::new(), requests: Vec::new() }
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
            if message["id"] == self.sent {
                return message["result"].clone();
            }
        }
    }

    /// Opens a window, and returns its handle for [`Browser::tab`].
    pub fn open(&mut self, url: &str) -> String {
        let target = self.call(None, "Target.createTarget", json!({"url": "about:blank", "newWindow": true}));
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
        self.call(None, "Browser.setDownloadBehavior", json!({"behavior": "allow", "downloadPath": folder}));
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

    /// Clicks the middle of the first element that matches, with the mouse. Returns false if none matches.
    pub fn click(&mut self, selector: &str) -> bool {
        self.click_times(selector, 1)
    }

    /// With 2, it is a double click.
    pub fn click_times(&mut self, selector: &str, times: u32) -> bool {
        let place = self.eval(&format!("(part => (part.scrollIntoView({{block: 'center'}}), part.getBoundingClientRect().toJSON()))(document.querySelector({selector:?}))"));
        let middle = |start: &str, size: &str| Some(place[start].as_f64()? + place[size].as_f64()? / 2.0);
        let Some((x, y)) = middle("x", "width").zip(middle("y", "height")) else { return false };
        for count in 1..=times {
            for kind in ["mousePressed", "mouseReleased"] {
                self.call(
                    "Input.dispatchMouseEvent",
                    json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": count}),
                );
            }
        }
        true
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
