//! Keeps a folder's standings up to date. One thread looks at the folder, and another plays whatever is there.

mod folder;
mod playing;
mod update;

pub(crate) use folder::FolderWatcher;
pub(crate) use update::Update;
