//! What 1.0 had in `arena::report`, as aliases and wrappers of `store`, `classroom` and `report`.

use crate::classroom::work::Work;
use crate::engine::Conditions;
use crate::games::{Game, Options, Purpose};
use crate::report::command::Replays;
use crate::report::evidence::Evidence;
use crate::report::table::{STRONG, styled};
use crate::store::read::ReadError;
use crate::store::saved::Saved;

impl Replays {
    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn new<G: Game>(options: &Options, conditions: &Conditions) -> Self {
        let usual = G::configure(&Options::new(), Purpose::Play).map(|game| game.format().options.clone());
        Self::differing(G::INFO, &usual.unwrap_or_default(), options, conditions)
    }
}

impl Evidence<'_> {
    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn of_author(&self, login: &str, work: &Work<'_>) -> Vec<String> {
        [
            vec![styled(STRONG, &format!("{login}: {}", work.status()))],
            self.of_files(work, |out| out.reason.clone()),
        ]
        .concat()
    }
}

impl Saved {
    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn configure<G: Game>(&self) -> Result<G, ReadError> {
        G::configure(self.options()?, Purpose::Tournament)
            .map_err(|bad| self.lacks(&format!("a valid {}", bad.name)))
    }
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub mod checkpoint {
    pub use crate::store::checkpoint::{CHECKPOINT_FILE, Launch, Saver, Stored};
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub mod class_list {
    use std::collections::HashMap;

    use crate::classroom::deadline::Deadline;
    use crate::classroom::login::Login;
    use crate::classroom::roster::{Roster, RowOf};
    pub use crate::store::checkpoint::RosterFile;

    #[derive(Debug, PartialEq)]
    pub struct ClassList {
        pub header: Vec<String>,
        pub students: Vec<(String, Vec<String>)>,
        pub later: HashMap<String, Deadline>,
    }

    impl ClassList {
        pub fn read(columns: &RosterFile) -> Result<Self, String> {
            let roster = Roster::read(columns)?;
            let login = |of: &RowOf| match *of {
                RowOf::Student(index) => roster.students[index].login.to_string(),
                _ => String::new(),
            };
            let cells = roster.sheet.rows.iter().map(|row| row.cells.clone());
            Ok(Self {
                header: roster.sheet.header.cells.clone(),
                students: roster.rows.iter().map(login).zip(cells).collect(),
                later: roster.deadlines(None).later,
            })
        }
    }

    pub fn login_key(login: &str) -> String {
        Login::new(login).to_string()
    }
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub mod folder {
    pub use crate::store::folder::{
        AUTHORS_FILE, DETAILS_FILE, ENTRIES_FOLDER, EVOLUTION_FILE, OutFolder, REPORT_FILE, RESULTS_FILE,
        RUN_FILE, STANDINGS_FILE, WriteError, kept_file,
    };
    pub use crate::store::run_record::{EntryRun, RunRecord};
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub mod marks {
    use std::collections::BTreeMap;
    use std::sync::LazyLock;

    use super::class_list::ClassList;
    use crate::analysis::details::Details;
    use crate::classroom::class_record::ClassRecord;
    use crate::classroom::owners::Owners;
    use crate::classroom::roster::Roster;
    use crate::classroom::work::ClassWork;
    pub use crate::classroom::work::Work;
    use crate::games::Info;
    use crate::report::marks_sheet::authors_sheet;
    use crate::store::run_record::RunRecord;
    use crate::tournament::Results;

    static NO_RECORD: LazyLock<ClassRecord> = LazyLock::new(ClassRecord::default);

    fn class_work<'a>(results: &'a Results, record: &'a RunRecord, roster: Option<&Roster>) -> ClassWork<'a> {
        ClassWork::of_run(
            results,
            &Owners::decide(&record.files, &NO_RECORD.files, roster),
            &NO_RECORD,
            roster,
        )
    }

    pub fn by_author<'a>(results: &'a Results, record: &'a RunRecord) -> BTreeMap<String, Work<'a>> {
        let students = class_work(results, record, None).students.into_iter();
        students.map(|(login, student)| (login.to_string(), student.work)).collect()
    }

    pub fn sheet(
        game: &Info,
        results: &Results,
        record: &RunRecord,
        details: &Details,
        list: Option<&ClassList>,
    ) -> (Vec<u8>, Vec<String>) {
        let roster = list.map(|list| Roster::of_rows(&list.header, &list.students));
        let class = class_work(results, record, roster.as_ref());
        (authors_sheet(game, &class, details, roster.as_ref()), class.warnings(roster.as_ref()))
    }
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub mod recent {
    pub use crate::store::recent::keep;
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub mod saved {
    pub use crate::store::read::{ReadError, read};
    pub use crate::store::saved::Saved;
}

pub(crate) mod table {
    use crate::games::Scale;
    use crate::report::table::with_margin;
    use crate::tournament::Estimate;

    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn score(estimate: &Estimate) -> String {
        with_margin(estimate, Scale::Wins)
    }
}

pub(crate) mod exhibition {
    use crate::games::{Info, Scale};
    use crate::report::exhibition::seat_table;
    use crate::tournament::Exhibition;

    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn table(game: &Info, exhibition: &Exhibition) -> Vec<String> {
        seat_table(game, Scale::Wins, exhibition)
    }
}

pub(crate) mod student {
    use crate::analysis::compare::Comparison;
    use crate::analysis::sampling::Difference;
    use crate::games::Scale;
    use crate::report::student::{on_comparison, with_interval};

    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn points(difference: &Difference) -> String {
        with_interval(difference, Scale::Wins)
    }

    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn comparison(names: [&str; 2], compared: &Comparison) -> Vec<String> {
        on_comparison(names, compared, Scale::Wins)
    }
}
