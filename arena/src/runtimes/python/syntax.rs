//! Has Python compile a stranger's file, confined and without running it, to find a syntax error before a run does.

use std::process::Command;

use super::interpreter::installation;
use crate::runtimes::compiler;
use crate::runtimes::tools::private_folder_in;
use crate::text::decoded;

const FILE: &str = "source";
/// This is in what `syntax.py` says of a syntax error.
const MARK: &str = ": syntax error: ";

/// Any other trouble, such as a missing Python, is left for a run to find.
pub(super) fn check_syntax(bytes: &[u8], file_name: &str) -> Result<(), String> {
    let (Ok(found), Ok(folder)) = (installation(), private_folder_in(&std::env::temp_dir())) else {
        return Ok(());
    };
    let mut python = Command::new(&found.installed.program);
    python.args(["-I", "-S", "-Wignore", "-c", include_str!("syntax.py"), FILE, file_name]);
    let outcome = compiler::write_files(folder.path(), [(FILE, &*decoded(bytes))])
        .and_then(|()| compiler::run(python, folder.path(), &[], &found.installed.readable));
    outcome.or_else(|reason| if reason.contains(MARK) { Err(reason) } else { Ok(()) })
}
