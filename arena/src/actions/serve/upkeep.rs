//! Keeps the class folder, the links and the terms in step with each other. It reads and writes their files.

use std::collections::HashSet;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::state::ClassServer;
use super::terms::Terms;
use crate::actions::prepare::RULES_STEM;
use crate::classroom::layout::{name_of, paths_in};
use crate::classroom::login::Login;
use crate::classroom::server::{ClassFiles, Handins, Links, Version, counted, save, save_json};
use crate::entries::digest;
use crate::linux::process;
use crate::report::csv;
use crate::runtimes::tools::io_message;

pub(super) const LINKS_FILE: &str = "links.json";
pub(super) const LINKS_COLUMNS: [&str; 2] = ["login", "link"];
const LOOK_EVERY: Duration = Duration::from_millis(500);
/// What has failed is tried again after so many looks.
const LOOKS_BETWEEN_RETRIES: u64 = 10;

impl ClassServer {
    /// Takes in each change to the settings or the roster, and tries again what a full disk has kept from being written.
    pub(super) fn keep_up(&self) -> ! {
        let stamp = || self.terms().stamp(&self.folder.class, &self.roster_file);
        let mut read_at = stamp();
        let mut looks = 0;
        loop {
            std::thread::sleep(LOOK_EVERY);
            looks += 1;
            let has_failed =
                |topic| looks % LOOKS_BETWEEN_RETRIES == 0 && self.state().problems.contains_key(topic);
            let now = stamp();
            if now != read_at || has_failed("terms") {
                read_at = now;
                let terms = Terms::read(&self.folder.class, &self.roster_file, self.frontend);
                let taken =
                    terms.map_err(|error| error.message()).and_then(|terms| self.take_terms(Arc::new(terms)));
                self.set_problem(
                    "terms",
                    taken.err().map(|problem| {
                        format!("the earlier settings and roster still hold, since {problem}")
                    }),
                );
            }
            if looks % LOOKS_BETWEEN_RETRIES == 0 {
                // It runs for a term, and shouldn't hold on to the memory of one busy minute.
                process::return_free_memory();
            }
            if has_failed("folder") {
                let _ = self.update_folder(&mut self.files(), None);
            }
        }
    }

    /// Gives each new student a link, and applies the deadlines. An error has the cause and the fix.
    pub(super) fn take_terms(&self, terms: Arc<Terms>) -> Result<(), String> {
        let files = &mut self.files();
        let stem = |name: String| name.split('.').next().unwrap_or_default().to_lowercase();
        let mut taken: HashSet<String> =
            paths_in(&self.folder.class).iter().map(|path| stem(name_of(path))).collect();
        taken.insert(RULES_STEM.into());
        self.change_links(files, |links| links.enrol(&terms.roster, taken))
            .map_err(|error| io_message("write", &self.folder.path(LINKS_FILE), &error))?;
        self.state().terms = terms;
        // A failure is shown as a problem of its own.
        let _ = self.update_folder(files, None);
        self.write_links_file();
        Ok(())
    }

    /// `_files` shows that nobody else is changing them.
    pub(super) fn change_links(
        &self,
        _files: &mut ClassFiles,
        change: impl FnOnce(&mut Links),
    ) -> io::Result<()> {
        let old = self.links();
        let mut links = Links::clone(&old);
        change(&mut links);
        // A server must be able to start on a full disk.
        if links != *old {
            save_json(&self.folder.path(LINKS_FILE), &links)?;
        }
        let mut state = self.state();
        links.students.keys().for_each(|login| _ = state.activity(login));
        state.links = Arc::new(links);
        Ok(())
    }

    /// Each enrolled student's link, as CSV.
    pub fn links_sheet(&self) -> Vec<u8> {
        let (terms, links) = (self.terms(), self.links());
        let rows = terms.roster.students.iter().filter_map(|student| {
            Some(vec![student.login.to_string(), self.link(&links.students.get(&student.login)?.token)])
        });
        csv::as_file(csv::sheet(&LINKS_COLUMNS, rows))
    }

    /// A failure is shown as a problem of its own.
    pub(super) fn write_links_file(&self) {
        let sheet = self.links_sheet();
        let outdated =
            self.links_file.iter().filter(|path| std::fs::read(path).ok().as_ref() != Some(&sheet));
        let written = outdated
            .into_iter()
            .try_for_each(|path| save(path, &sheet).map_err(|error| io_message("write", path, &error)));
        self.set_problem("links", written.err());
    }

    /// Makes the class folder hold what counts. `decided` is a version whose verdict isn't in memory yet.
    pub(super) fn update_folder(
        &self,
        files: &mut ClassFiles,
        decided: Option<(&Login, &Version)>,
    ) -> Result<(), String> {
        let state = self.state();
        let terms = state.terms.clone();
        let mut wanted = Vec::new();
        // One who has left the roster no longer plays.
        for (login, person) in state.links.students.iter().filter(|(login, _)| terms.roster.has(login)) {
            let mut versions = &state.students[login].versions;
            let with_verdict: Vec<Version>;
            if let Some((_, new)) = decided.filter(|(own, _)| *own == login) {
                with_verdict = versions
                    .iter()
                    .map(|old| if old.number == new.number { new } else { old })
                    .cloned()
                    .collect();
                versions = &with_verdict;
            }
            let handins = Handins {
                login,
                name_on_disk: &person.name_on_disk,
                folder: &self.folder.student(&person.name_on_disk),
                counted: counted(versions, terms.deadline_of(login, person).as_ref()),
                extension: terms.extension_of(login, person).map(|own| own.end()),
            };
            wanted.extend(handins.lines());
        }
        drop(state);
        let updated = files.update(wanted);
        self.set_problem("folder", updated.as_ref().err().cloned());
        let lines = updated?;
        let marked_by =
            (&lines, &terms.played_under, Vec::from_iter(terms.roster.students.iter().map(|own| &own.login)));
        let fingerprint = digest(&serde_json::to_vec(&marked_by).map_err(|error| error.to_string())?);
        let mut state = self.state();
        (state.in_folder, state.fingerprint) = (Arc::new(lines), fingerprint);
        Ok(())
    }
}
