//! Starts `jdb` on the user's terminal, for a worker's JVM to connect to. It starts a process and a thread.
//!
//! It is `jdb` that listens. A JVM that listened would let any account on the machine run code as the user.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};

use rustix::fs::{FlockOperation, flock};

use crate::linux::memory;
use crate::runtimes::loader::Start;
use crate::text::io_reason;

/// Gives the JVM's option. Only one worker at a time gets a debugger, since there is only one terminal.
pub(super) fn start(start: &Start<'_>) -> Result<Option<String>, String> {
    let failed = |error: io::Error| format!("can't run jdb ({})", io_reason(&error));
    let lock = File::open(memory::path_of(start.library)).map_err(failed)?;
    if flock(&lock, FlockOperation::NonBlockingLockExclusive).is_err() {
        return Ok(None);
    }
    // The program is `lib/server/libjvm.so` in the JDK's folder.
    let home = start.installed.program.ancestors().nth(3).ok_or("the JDK has no folder")?;
    let users_folder = format!("/proc/{}/cwd", std::os::unix::process::parent_id());
    let mut jdb = Command::new(home.join("bin/jdb"));
    jdb.args([
        "-sourcepath",
        &users_folder,
        "-connect",
        "com.sun.jdi.SocketListen:localAddress=127.0.0.1,port=0",
    ]);
    let printed = jdb.stdout(Stdio::piped()).spawn().map_err(failed)?.stdout.take();
    let mut printed = BufReader::new(printed.expect("it was piped"));
    let mut line = String::new();
    printed.read_line(&mut line).map_err(failed)?;
    let port: u16 = line
        .trim()
        .rsplit(':')
        .next()
        .and_then(|port| port.parse().ok())
        .ok_or(format!("jdb says: {line}"))?;
    std::thread::spawn(move || {
        let _lock = lock;
        io::copy(&mut printed, &mut io::stderr())
    });
    Ok(Some(format!("-agentlib:jdwp=transport=dt_socket,server=n,suspend=y,address=127.0.0.1:{port}")))
}
