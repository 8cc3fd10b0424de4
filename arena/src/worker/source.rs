//! Where worker processes come from. It starts a forker for the first, and ends it with the last.

use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::child::{ARGUMENT, ForkerConfig, WorkerConfig};
use crate::linux::confine::Layers;
use crate::linux::forker::{Forked, Forker, NoCopy};

static SOURCES: Mutex<Vec<Weak<Source>>> = Mutex::new(Vec::new());

pub(super) struct Source {
    program: PathBuf,
    layers: Layers,
    forker: Mutex<Option<Forker>>,
}

impl Source {
    /// The source of such workers. It lasts while anybody holds it.
    pub fn of(program: &Path, layers: Layers) -> Arc<Self> {
        let mut sources = SOURCES.lock().unwrap_or_else(PoisonError::into_inner);
        sources.retain(|source| source.strong_count() > 0);
        let mut live = sources.iter().filter_map(Weak::upgrade);
        live.find(|source| source.program == program && source.layers == layers).unwrap_or_else(|| {
            let source = Arc::new(Self { program: program.into(), layers, forker: Mutex::new(None) });
            sources.push(Arc::downgrade(&source));
            source
        })
    }

    /// If the forker has ended, the next call starts another.
    pub fn worker(
        &self,
        config: &WorkerConfig,
        files: &[BorrowedFd<'_>],
        cancel: &AtomicBool,
    ) -> Result<Forked, NoCopy> {
        let message = serde_json::to_vec(config).map_err(|error| NoCopy::System(error.into()))?;
        let mut kept = self.forker.lock().unwrap_or_else(PoisonError::into_inner);
        let mut forker = kept.take().map_or_else(|| self.start_forker(), Ok).map_err(NoCopy::System)?;
        let worker = forker.fork(&message, files, cancel)?;
        *kept = Some(forker);
        Ok(worker)
    }

    fn start_forker(&self) -> io::Result<Forker> {
        let mut command = Command::new(&self.program);
        command.arg0("arena").arg(ARGUMENT);
        Forker::start(
            command,
            &serde_json::to_vec(&ForkerConfig { host_pid: std::process::id(), layers: self.layers })?,
        )
    }
}
