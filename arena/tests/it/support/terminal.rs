//! Runs a script on a real pseudo-terminal, types into it, and waits for what it shows.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::process::{Child, Command};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};

use super::eventually;

pub struct Terminal {
    child: Child,
    keyboard: File,
    screen: Arc<Mutex<Vec<u8>>>,
    reader: Option<JoinHandle<()>>,
    /// How much of the screen earlier expectations have used up.
    seen: usize,
}

impl Terminal {
    /// Starts a script. `setsid` makes the terminal its controlling one, so that Ctrl-C reaches it.
    pub fn run(lab: &super::Lab, script: &str) -> Self {
        let master =
            File::from(openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap());
        grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
        tcsetwinsize(&master, Winsize { ws_row: 40, ws_col: 120, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let name = ptsname(&master, []).unwrap().into_string().unwrap();
        let side =
            || File::options().read(true).write(true).custom_flags(libc::O_NOCTTY).open(&name).unwrap();
        let mut command: Command = lab.program("setsid");
        command.args(["--ctty", "env", "--default-signal=INT", "bash", "-c", script]).env("TERM", "xterm");
        let child = command.stdin(side()).stdout(side()).stderr(side()).spawn().unwrap();
        drop(command);

        let screen = Arc::new(Mutex::new(Vec::new()));
        let mut output = master.try_clone().unwrap();
        let shared = screen.clone();
        let reader = std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut buffer) {
                shared.lock().unwrap().extend(&buffer[..count]);
            }
        });
        Self { child, keyboard: master, screen, reader: Some(reader), seen: 0 }
    }

    /// The process of the script, or of the program that it replaced itself with.
    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.screen.lock().unwrap()).into_owned()
    }

    /// Waits for `text` to appear after whatever was last expected.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> &mut Self {
        let found = eventually(|| {
            let is_over = self.reader.as_ref().is_none_or(JoinHandle::is_finished);
            let found = self.text().get(self.seen..)?.find(text);
            assert!(found.is_some() || !is_over, "the script ended without showing {text:?}");
            found
        });
        self.seen += found + text.len();
        self
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Waits for the end, and returns the exit status and all that was shown.
    pub fn finish(&mut self) -> (Option<i32>, String) {
        let status = eventually(|| self.child.try_wait().unwrap());
        self.reader.take().unwrap().join().unwrap();
        (status.code(), self.text().replace("\r\n", "\n"))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        // A wait that times out can't say what came instead.
        if std::thread::panicking() {
            eprintln!("The terminal showed:\n{}", self.text());
        }
    }
}
