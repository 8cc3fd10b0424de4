//! Keeps what was built, under a hash of all that went into it. It reads and writes the user's build cache.

use std::fs::{self, DirBuilder};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;

use sha2::{Digest, Sha256};

use super::tools::{build_cache, io_message};
use crate::linux::staged::Staged;

/// The place for what is built from `inputs`. Only the user can enter its folder, which holds students' work.
pub(super) fn path_for<'a>(inputs: impl IntoIterator<Item = &'a [u8]>) -> Result<PathBuf, String> {
    let cache = build_cache()?;
    let folder = cache.join("arena-built");
    fs::create_dir_all(&cache)
        .and_then(|()| DirBuilder::new().recursive(true).mode(0o700).create(&folder))
        .map_err(|error| io_message("build in", &cache, &error))?;
    let digest =
        inputs.into_iter().fold(Sha256::new(), |digest, input| digest.chain_update(Sha256::digest(input)));
    Ok(folder.join(format!("{:x}", digest.finalize())))
}

/// What `build` gave for these `inputs` before, or else what it gives now. Without a cache it only takes longer.
pub(super) fn kept_or<'a, E>(
    inputs: impl IntoIterator<Item = &'a [u8]>,
    build: impl FnOnce() -> Result<Vec<u8>, E>,
) -> Result<Vec<u8>, E> {
    let Ok(path) = path_for(inputs) else { return build() };
    fs::read(&path).or_else(|_| {
        let built = build()?;
        let _ = Staged::new(&path, &built).and_then(Staged::commit);
        Ok(built)
    })
}
