//! Gives one student their mark: that of their best entry, or of late work if that is worth more. It may start workers.

use super::kept_run::{Comparer, KeptRun};
use super::late_files::LateWork;
use crate::actions::Result;
use crate::analysis::latecomer::{Measured, Placement};
use crate::analysis::reference::ReferenceScore;
use crate::classroom::late_record::LateEntry;
use crate::classroom::login::Login;
use crate::classroom::mark::{Mark, Part, Performance, sum};
use crate::classroom::rubric::Rubric;
use crate::classroom::work::{ClassWork, NO_FILE, StudentWork, rank_among};
use crate::entries::LeftOutKind;
use crate::tournament::{EntryRecord, Standing};

/// What a mark rests on.
#[derive(Clone, Copy)]
pub(super) enum Basis<'a> {
    Ranked(&'a Standing),
    Placed(&'a LateEntry, &'a Placement),
}

impl<'a> Basis<'a> {
    pub fn standing(self) -> &'a Standing {
        match self {
            Self::Ranked(standing) => standing,
            Self::Placed(_, placement) => &placement.standing,
        }
    }
}

pub(super) struct Marker<'a> {
    pub run: &'a KeptRun<'a>,
    pub class: &'a ClassWork<'a>,
    pub rubric: &'a Rubric,
    pub comparer: Comparer<'a>,
}

impl<'a> Marker<'a> {
    pub fn mark(
        &mut self,
        login: &Login,
        student: &StudentWork<'a>,
        late: &'a [LateWork],
    ) -> Result<(Mark, Option<Basis<'a>>)> {
        let mut bases =
            Vec::from_iter(student.work.ranked.first().map(|&(standing, _)| (Basis::Ranked(standing), 0)));
        let mut kinds: Vec<LeftOutKind> = Vec::new();
        let mut reasons = student.flags.clone();
        for work in late {
            match work {
                LateWork::Measured { entry, days_late } => match &entry.measured {
                    Measured::Placed(placement) => bases.push((Basis::Placed(entry, placement), *days_late)),
                    Measured::LeftOut { kind, reason, .. } => {
                        kinds.push(*kind);
                        reasons.push(format!("{}: {reason}", entry.file.origin.file));
                    }
                },
                LateWork::Flagged(flag) => reasons.push(flag.clone()),
                LateWork::Unmarked { file, kind, why, fix } => {
                    kinds.push(*kind);
                    reasons.push(format!("{file}: {why}{}{fix}", if fix.is_empty() { "" } else { "; " }));
                }
            }
        }
        let mut best: Option<(Basis<'a>, u32, Vec<Part>)> = None;
        for (basis, days_late) in bases {
            let parts = self.rubric.parts(&self.performance(basis, days_late)?);
            if best.as_ref().is_none_or(|(.., known)| sum(&parts) > sum(known)) {
                best = Some((basis, days_late, parts));
            }
        }
        // What the run said of a late file, or of there being none, is out of date once that file was looked at again.
        let own = student.work.left_out.iter().map(|(out, _)| out.kind);
        let is_current = |kind: &LeftOutKind| late.is_empty() || *kind != LeftOutKind::Late;
        kinds.extend(own.filter(is_current));
        reasons.extend(self.class.reasons_where(student, |out| is_current(&out.kind)));
        let status = match (&best, kinds.iter().max()) {
            (Some((_, 0, _)), _) => "ranked",
            (Some(_), _) => "late",
            (None, Some(kind)) if student.doubts.is_empty() => kind.word(),
            (None, _) => student.status(),
        };
        if let Some((Basis::Placed(entry, _), ..)) = &best {
            reasons.insert(0, format!("{} was measured after the run", entry.file.origin.file));
        }
        reasons.extend((status == "missing").then(|| NO_FILE.into()));
        let basis = best.as_ref().map(|&(basis, ..)| basis);
        let parts = best.map(|(.., parts)| parts);
        let mark = Mark {
            login: login.clone(),
            status,
            mark: parts.as_deref().map(sum),
            parts: parts.unwrap_or_default(),
            entry: basis.map(|basis| basis.standing().name.clone()),
            reason: reasons.join(" | "),
        };
        Ok((mark, basis))
    }

    fn performance(&mut self, basis: Basis<'_>, days_late: u32) -> Result<Performance> {
        let standing = basis.standing();
        let is_compared = !self.rubric.beats.is_empty() || self.rubric.effort.is_some();
        let (record, reference): (EntryRecord, Option<ReferenceScore>) = match basis {
            Basis::Placed(entry, placement) => (entry.file.record(&entry.name), placement.reference),
            Basis::Ranked(_) => {
                let record = self.run.record_of(&standing.name)?;
                (record.clone(), is_compared.then(|| self.comparer.score(record)).transpose()?.flatten())
            }
        };
        let mut leads = Vec::new();
        for (rival, _) in &self.rubric.beats {
            leads.push(reference.map(|own| self.comparer.lead(&record, own, rival)).transpose()?.flatten());
        }
        // Both met the same trees, so a search that is right scores exactly what the built-in one does.
        let chooses_rightly = reference.is_some_and(|own| own.lead.difference >= 0.0);
        let ranks = &self.class.best_ranks;
        // A latecomer's own rank isn't among those of the run.
        let own = usize::from(matches!(basis, Basis::Ranked(_)));
        Ok(Performance {
            is_tied: ranks.iter().filter(|&&rank| rank == standing.rank).count() > own,
            faults: standing.faults,
            leads,
            scale: self.run.saved.results.scale(),
            rank: rank_among(ranks, standing.rank),
            last_rank: ranks.last().map_or(1, |&last| rank_among(ranks, last)),
            effort: standing.effort.filter(|_| chooses_rightly),
            days_late,
        })
    }
}
