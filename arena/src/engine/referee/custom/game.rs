//! A teacher's rules under chosen options, as an [`AnyGame`]. It lends each referee a table, and keeps some tables' workers
//! for the next, since every entry's trial has a referee of its own.

use std::sync::{Arc, Mutex, OnceLock};

use plugin_api::abi::Ticket;
use plugin_api::abi::custom::StrategyAnswer;

use super::referee::{CustomReferee, Tables};
use super::table::Table;
use crate::engine::custom::{Configured, Rules, Trouble};
use crate::engine::{AnyGame, AnyReferee, Contest};
use crate::games::custom::Facts;
use crate::games::{BadOption, Format, Info, Options, Purpose};
use crate::worker::Layout;

pub(in crate::engine) struct CustomGame {
    format: Format,
    tables: Tables,
    trouble: Arc<OnceLock<Trouble>>,
}

impl CustomGame {
    pub fn configure(rules: &'static Rules, options: &Options) -> Result<Box<dyn AnyGame>, BadOption> {
        let configured = rules.configure(options)?;
        let format = configured.facts.format(configured.options.clone(), &rules.file().hash);
        Ok(Box::new(Self { format, tables: Tables::new(configured), trouble: Arc::default() }))
    }

    fn configured(&self) -> &Configured {
        &self.tables.rules
    }
}

impl AnyGame for CustomGame {
    fn info(&self) -> &'static Info {
        self.configured().rules.info
    }

    fn format(&self) -> &Format {
        &self.format
    }

    fn layout(&self) -> Layout {
        let facts = &self.configured().facts;
        Layout {
            capacity: self.format.in_flight,
            question_size: size_of::<Ticket>() + facts.view.question_size(facts.most_moves),
            answer_size: size_of::<StrategyAnswer>(),
        }
    }

    fn with_options(&self, options: &Options, _purpose: Purpose) -> Result<Box<dyn AnyGame>, BadOption> {
        Self::configure(self.configured().rules, options)
    }

    fn referee<'a>(&'a self, contest: &'a Contest<'a>, max_workers: usize) -> Box<dyn AnyReferee + 'a> {
        let loan = self.tables.lend(|| Table {
            facts: self.configured().facts.clone(),
            format: self.format.clone(),
            worker: Mutex::new(None),
            trouble: self.trouble.clone(),
        });
        Box::new(CustomReferee::new(loan, contest, max_workers))
    }

    fn custom(&self) -> Option<Arc<Facts>> {
        Some(self.configured().facts.clone())
    }

    fn trouble(&self) -> Option<String> {
        self.trouble.get().cloned().map(Trouble::message)
    }
}
