//! The text of `report.html`, a page that needs no other file and so can be mailed. It reads the local time zone.

use minijinja::context;
use serde_json::{Value, json};

use super::chart::Chart;
use super::templates::{render, scale};
use crate::analysis::details::{Details, EntryDetails};
use crate::analysis::evolve::Evolution;
use crate::analysis::opponents::{HeadToHead, Meeting};
use crate::analysis::recording::Recording;
use crate::games::{Info, Scale};
use crate::report::listing::local_time;
use crate::report::notes;
use crate::report::opponents::{ends, on_reference_opponents};
use crate::report::slow::{Flags, on_sharing};
use crate::report::standings::rank;
use crate::report::table::score_and_margin;
use crate::store::run_record::RunRecord;
use crate::text::duration;
use crate::tournament::{Results, Sharing, Standing};

/// The heat map grows with the square of its entries, so it has only this many of the best.
const MAX_IN_HEAT_MAP: usize = 300;

/// The reveal unveils the ranks up to this one.
const LAST_REVEALED: usize = 10;

/// A name, and the score of each entry that has one.
type Column = (String, Vec<Option<f64>>);

/// All that a report is made from.
pub struct Report<'a> {
    pub game: &'a Info,
    /// They must have standings.
    pub results: &'a Results,
    /// It may be empty.
    pub record: &'a RunRecord,
    /// It may be empty.
    pub details: &'a Details,
    /// It is shown if it is of these entries, under these rules.
    pub evolution: Option<&'a Evolution>,
    /// For the whole class: only the ranks up to this one, and nobody's faults.
    pub top: Option<usize>,
}

impl Report<'_> {
    pub fn render(&self) -> String {
        self.render_shared(None)
    }

    /// The same for a run that may be a shared look, in a game of so many seats.
    pub(crate) fn render_shared(&self, sharing: Option<(&Sharing, usize)>) -> String {
        let results = self.results;
        let is_for_teacher = self.top.is_none();
        let impure = if is_for_teacher { &self.record.impure[..] } else { &[] };
        let flags = &Flags::new(impure, sharing.map(|(sharing, _)| sharing));
        let shown: Vec<&Standing> =
            results.standings.iter().filter(|standing| self.shows(standing)).collect();
        let head_to_head = HeadToHead::new(results, shown.iter().copied());
        let recordings = self.recordings(&shown);
        let entry = |standing: &&Standing| self.entry(standing, flags, head_to_head.as_ref(), &recordings);
        let entries: Vec<Value> = shown.iter().map(entry).collect();
        let left_out = if is_for_teacher { &results.left_out[..] } else { &[] };
        // The finale is for the projector, so it has no fault in the teacher's report either.
        let finale = self.details.finale.as_ref().filter(|finale| !finale.tells_a_fault());
        let data = json!({
            "game": self.game.kind(),
            "names": shown.iter().map(|standing| &standing.name).collect::<Vec<_>>(),
            "ranks": entries.iter().map(|entry| &entry["rank"]).collect::<Vec<_>>(),
            "leads": head_to_head.map(|all| self.leads(&all, &shown)).unwrap_or_default(),
            "places": results.scale().places(1),
            "tiers": self.tiers(&shown),
            "wins": self.game.wins,
            "left_out": left_out.iter().map(|out| (&out.file, out.kind.word(), &out.reason)).collect::<Vec<_>>(),
            "recordings": recordings.iter().map(|(_, recording)| recording).collect::<Vec<_>>(),
            "finale": finale.map(|finale| self.anonymised(finale, 0)),
        });
        let mut notes = match is_for_teacher {
            true => notes::on_games(results, self.record.ending),
            false => notes::on_trust(results, self.record.ending),
        };
        let sharing = sharing.filter(|_| is_for_teacher).into_iter();
        notes.extend(sharing.flat_map(|(sharing, seats)| on_sharing(results, sharing, seats)));
        notes.extend(notes::on_fair_play(results).filter(|_| is_for_teacher));
        render(
            "report.html",
            context! {
                title => self.game.title,
                wins => self.game.wins,
                scale => scale(results.scale()),
                effort => self.game.effort,
                benchmark => self.game.builtins[0].name,
                count => results.standings.len(),
                games => results.games,
                top => self.top,
                chart => Chart::flagged(results, flags, |standing| self.shows(standing)),
                finished => (!self.record.arena.is_empty()).then(|| local_time(self.record.finished)),
                breakdowns => self.breakdowns(&shown),
                reference_opponents => on_reference_opponents(self.game),
                left_out,
                command => is_for_teacher.then_some(&self.record.command),
                evolution => self.evolution(),
                heat_map_size => MAX_IN_HEAT_MAP,
                entries,
                notes,
                data,
            },
        )
    }

    fn shows(&self, standing: &Standing) -> bool {
        self.top.is_none_or(|top| standing.rank <= top)
    }

    fn shows_name(&self, name: &str) -> bool {
        self.top.is_none()
            || self.results.standings.iter().any(|standing| standing.name == name && self.shows(standing))
    }

    fn details_of(&self, standing: &Standing) -> Option<&EntryDetails> {
        self.details.entries.get(&standing.name)
    }

    /// The sample games of those who are shown, each with its id in the run.
    fn recordings(&self, shown: &[&Standing]) -> Vec<(&str, Recording)> {
        let details = || shown.iter().filter_map(|standing| self.details_of(standing));
        let is_sample = |id: &String| details().any(|own| own.won.contains(id) || own.lost.contains(id));
        let samples = self.details.recordings.iter().filter(|own| is_sample(&own.id) && !own.tells_a_fault());
        samples.zip(1..).map(|(own, number)| (&*own.id, self.anonymised(own, number))).collect()
    }

    /// Without the names of those who aren't shown. An id has each player's place among all the names, so a report for
    /// the class has `number` instead.
    fn anonymised(&self, recording: &Recording, number: usize) -> Recording {
        let name = |(seat, name): (usize, &String)| {
            if self.shows_name(name) { name.clone() } else { format!("seat {seat}") }
        };
        Recording {
            id: self.top.map_or(recording.id.clone(), |_| number.to_string()),
            names: recording.names.iter().enumerate().map(name).collect(),
            frames: recording.frames.clone(),
        }
    }

    /// The entries of each rank that the reveal unveils, from the first down.
    fn tiers(&self, shown: &[&Standing]) -> Vec<Value> {
        let holder = |standing: &&Standing| {
            let (score, margin) = score_and_margin(&standing.estimate, self.results.scale());
            json!({"name": standing.name, "author": standing.author, "score": score, "margin": margin})
        };
        let tiers = shown.chunk_by(|a, b| a.rank == b.rank).take_while(|tied| tied[0].rank <= LAST_REVEALED);
        let tier = |tied: &[&Standing]| {
            json!({
                "place": tied[0].rank,
                "rank": rank(self.results, tied[0]).trim(),
                "holders": tied.iter().map(holder).collect::<Vec<_>>(),
            })
        };
        tiers.map(tier).collect()
    }

    fn entry(
        &self,
        standing: &Standing,
        flags: &Flags,
        head_to_head: Option<&HeadToHead<'_>>,
        recordings: &[(&str, Recording)],
    ) -> Value {
        let name = &standing.name;
        let details = self.details_of(standing);
        let record = self.results.record_of(name);
        let origin = self.record.origin_of(self.results, name);
        let used = self.record.entries.iter().find(|used| used.name == *name && used.calls > 0);
        let answers: f64 =
            details.iter().flat_map(|details| details.habits.values()).map(|&count| count as f64).sum();
        let mut habits: Vec<_> = details
            .iter()
            .flat_map(|details| &details.habits)
            .map(|(habit, &count)| (habit, count as f64 / answers.max(1.0)))
            .collect();
        habits.sort_by(|a, b| b.1.total_cmp(&a.1));
        let samples = details.iter().flat_map(|details| {
            details.won.iter().map(|id| ("won", id)).chain(details.lost.iter().map(|id| ("lost", id)))
        });
        let reference = details.and_then(|details| details.panel);
        let id_in_page = |id: &str| recordings.iter().find(|(own, _)| *own == id).map(|(_, own)| &own.id);
        let opponents = head_to_head.and_then(|all| all.opponents(standing));
        json!({
            "standing": standing,
            "rank": rank(self.results, standing).trim(),
            "opponents": opponents.map(|own| ends(&own, self.results.scale(), |other| other.name.clone())),
            "flags": flags.of(name).collect::<Vec<_>>(),
            "file": record.and_then(|record| record.file.as_ref()),
            "sha256": record.and_then(|record| record.sha256.as_ref()),
            "arrived": origin.and_then(|origin| origin.arrival()).map(local_time),
            "call": used.map(|used| duration(used.seconds / used.calls as f64)),
            "faults": self.results.faults.iter().find(|faults| faults.name == *name && self.top.is_none()),
            "reference": reference.map(|reference| (reference.estimate.score, reference.verdict())),
            "habits": habits,
            "samples": samples.map(|(outcome, id)| (outcome, id, id_in_page(id))).collect::<Vec<_>>(),
        })
    }

    /// Each one's score less each other's in the games that they shared, in units of the last decimal place that is shown.
    fn leads(&self, head_to_head: &HeadToHead<'_>, shown: &[&Standing]) -> Vec<Vec<Option<i64>>> {
        let scale = self.results.scale();
        let steps = 10f64.powi(scale.places(1) as i32);
        let lead =
            |meeting: Option<Meeting<'_>>| Some((steps * scale.in_points(meeting?.lead())).round() as i64);
        let row = |own: &&Standing| head_to_head.meetings(own).take(MAX_IN_HEAT_MAP).map(lead).collect();
        shown.iter().take(MAX_IN_HEAT_MAP).map(row).collect()
    }

    /// The columns of scores for each facet, the seat and the handicap.
    fn breakdowns(&self, shown: &[&Standing]) -> Vec<Value> {
        let by_facet = self.game.facets.iter().chain(&["seat"]).filter_map(|&facet| {
            let column = |value: &String| {
                (value.clone(), shown.iter().map(|standing| Some(standing.score_in(facet, value))).collect())
            };
            Some((facet, shown.first()?.score_by.get(facet)?.keys().map(column).collect::<Vec<Column>>()))
        });
        let by_handicap = self.game.handicaps.map(|(what, bands)| {
            let score = |standing: &Standing, band: usize| {
                self.details_of(standing)?
                    .by_handicap
                    .get(band)
                    .filter(|counts| counts[1] > 0)
                    .map(|&[wins, games]| wins as f64 / games as f64)
            };
            let columns = bands.iter().enumerate().map(|(band, name)| {
                (name.to_string(), shown.iter().map(|standing| score(standing, band)).collect::<Vec<_>>())
            });
            (what, columns.filter(|(_, scores)| scores.iter().any(Option::is_some)).collect())
        });
        let group = |(what, columns): (&str, Vec<Column>)| {
            json!({
                "name": what,
                "is_sampled": self.game.handicaps.is_some_and(|(handicap, _)| handicap == what),
                "columns": columns.iter().map(|column| shaded(column, self.results.scale())).collect::<Vec<_>>(),
            })
        };
        by_facet.chain(by_handicap).filter(|(_, columns)| columns.len() > 1).map(group).collect()
    }

    /// For each lineage: its name, its last share, and its line in a box of 100 by 100, on a logarithmic axis
    /// of time.
    fn evolution(&self) -> Option<Value> {
        let hash_of =
            |name: &str| self.results.index_of(name).map(|index| &self.results.entries[index].sha256);
        let evolution = self.evolution.filter(|evolution| {
            evolution.entries.iter().all(|lineage| hash_of(&lineage.name) == Some(&lineage.sha256))
                && evolution.options == self.results.settings.options
        })?;
        let last = f64::from(*evolution.generations.last().filter(|&&last| last > 0)?);
        let across = |generation: f64| (1e3 * generation.ln_1p() / last.ln_1p()).round() / 10.0;
        let point = |(&generation, share): (_, &f64)| {
            format!("{},{:.1}", across(f64::from(generation)), 100.0 - 100.0 * share)
        };
        let shown = evolution.entries.iter().filter(|lineage| self.shows_name(&lineage.name));
        let lineages = shown.map(|lineage| {
            let points: Vec<String> = evolution.generations.iter().zip(&lineage.shares).map(point).collect();
            let share = lineage.shares.last().copied().unwrap_or(0.0);
            json!({"name": lineage.name, "share": share, "points": points.join(" ")})
        });
        let ticks = [0, 10, 100, 1000].map(|generation| (across(generation.into()), generation));
        Some(json!({"lineages": lineages.collect::<Vec<_>>(), "ticks": ticks}))
    }
}

/// Each score, with how far up its column it is, in percent.
fn shaded((name, scores): &Column, scale: Scale) -> Value {
    let least = scores.iter().flatten().copied().fold(f64::INFINITY, f64::min);
    let spread = scores.iter().flatten().map(|score| score - least).fold(scale.difference(0.02), f64::max);
    let cell = |score: f64| (score, (100.0 * (score - least) / spread).round());
    json!({"name": name, "cells": scores.iter().map(|score| score.map(cell)).collect::<Vec<_>>()})
}
