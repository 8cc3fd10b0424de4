//! Follows the helper that ranks the class, and has the board drawn anew for each change.

use std::sync::Arc;
use std::time::Duration;

use super::board::{Sources, with_hashes};
use super::helper::{Helper, News};
use super::refusal::{Answer, RefusalKind};
use super::scoring::{Classmate, Rivals};
use super::standings::{BoardEvent, BoardOrder};
use super::state::ClassServer;
use crate::classroom::login::Login;
use crate::classroom::settings::values::Leaderboard;
use crate::classroom::submission::ledger::Line;

const RESTART_AFTER: Duration = Duration::from_secs(5);

impl ClassServer {
    pub(super) fn keep_board(&self) -> ! {
        let mut sources = Sources::default();
        loop {
            let problem = self.follow_standings(&mut sources);
            self.set_problem("board", Some(format!("the leaderboard has stopped, since {problem}")));
            std::thread::sleep(RESTART_AFTER);
        }
    }

    /// Returns why the helper has ended.
    fn follow_standings(&self, sources: &mut Sources) -> String {
        let helper =
            match Helper::start(&BoardOrder { class: self.folder.class.clone() }, &self.folder.scratch()) {
                Ok(helper) => helper,
                Err(problem) => return problem,
            };
        let mut drawn_under = None;
        loop {
            let news = helper.next();
            let state = self.state();
            let (terms, links, lines) = (state.terms.clone(), state.links.clone(), state.in_folder.clone());
            drop(state);
            match news {
                News::Event(BoardEvent::Standings(standings)) => sources.standings = *standings,
                News::Event(BoardEvent::Refused(refused)) => {
                    self.set_problem("board", None);
                    sources.refused = with_hashes(refused, &lines);
                }
                News::Event(BoardEvent::Struck(struck)) => sources.struck = with_hashes(struck, &lines),
                News::Event(BoardEvent::Problem(problem)) => self.set_problem("board", Some(problem)),
                News::Quiet if drawn_under.as_ref().is_some_and(|own| Arc::ptr_eq(own, &terms)) => continue,
                News::Quiet => {}
                News::Failed(problem) => return problem,
                News::Finished | News::Crashed => return "its process has ended".into(),
            }
            let board = Arc::new(sources.draw(&terms, &links, &lines));
            self.state().board = board;
            drawn_under = Some(terms);
        }
    }

    /// As HTML.
    pub fn board(&self, has_real_names: bool) -> Answer<Arc<str>> {
        let state = self.state();
        match state.terms.leaderboard {
            _ if has_real_names => Ok(state.board.for_teacher.clone()),
            Leaderboard::Hidden => Err(RefusalKind::Forbidden.because("This class has no leaderboard.")),
            _ => Ok(state.board.for_students.clone()),
        }
    }

    /// The entries of the others that will really play.
    pub(super) fn rivals_of(&self, login: &Login) -> Rivals {
        let state = self.state();
        let is_late = |line: &Line| {
            let deadline = state.student(&line.upload.login).ok().and_then(|student| student.deadline);
            deadline.zip(line.upload.time).is_some_and(|(deadline, time)| deadline.is_before(time))
        };
        let plays =
            |line: &&Line| line.sha256().is_some() && state.board.left_out(line).is_none() && !is_late(line);
        let classmate = |line: &Line| {
            let row = state.board.row(line);
            Classmate {
                login: line.upload.login.clone(),
                file: line.file.clone(),
                estimate: row.map(|row| row.estimate),
                is_slow: row.is_some_and(|row| row.is_slow),
            }
        };
        let others = state.in_folder.iter().filter(|line| line.upload.login != *login);
        Rivals {
            classmates: others.filter(plays).map(classmate).collect(),
            shows_places: state.terms.leaderboard != Leaderboard::Hidden,
        }
    }
}
