//! Takes a student's uploads and drafts, within their limits. It writes those to the disk.

use std::sync::Arc;
use std::time::Instant;
use std::{fs, io};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::limits::{
    BYTES_PER_REQUEST, KEPT_VERSIONS, MAX_STORED_BYTES, MAX_SUBMISSIONS, MAX_TRANSFERS, MAX_WAITING,
    REQUESTS, ROOM_FOR_TRIES, SUBMISSIONS, TRIES,
};
use super::refusal::{Answer, RefusalKind};
use super::state::{ClassServer, State};
use crate::classroom::login::Login;
use crate::classroom::server::{Holder, Kind, Status, Version, make_folder, safe_file_name, save};
use crate::entries::digest;

const DRAFT_FILE: &str = "draft.json";

#[derive(Serialize, Deserialize)]
pub(crate) struct Receipt {
    pub id: String,
    pub arrived: Timestamp,
    pub sha256: String,
}

/// An upload's time of arrival, and its place among its student's.
pub(crate) struct Arrival {
    login: Login,
    kind: Kind,
    number: u64,
    time: Timestamp,
}

/// One of a student's few transfers, until it is dropped.
pub(crate) struct Transfer(Arc<ClassServer>, Login);

impl Drop for Transfer {
    fn drop(&mut self) {
        self.0.state().activity(&self.1).transfers -= 1;
    }
}

impl State {
    fn check_deadline(&self, login: &Login, kind: Kind, time: Timestamp) -> Answer {
        let deadline =
            self.student(login)?.deadline.filter(|_| kind == Kind::Submission && !self.terms.late_work);
        deadline.filter(|deadline| deadline.is_before(time)).map_or(Ok(()), |deadline| {
            Err(RefusalKind::Forbidden.because(format!(
                "The deadline was {deadline}, so this wasn't handed in. Anything that you handed in before stands. Your \
                 teacher can give you an extension."
            )))
        })
    }
}

impl ClassServer {
    /// Whose a token is. This counts as one of a student's requests.
    pub fn identify(&self, token: &str) -> Answer<Holder> {
        let (terms, links) = (self.terms(), self.links());
        match links.holder(token) {
            Some(Holder::Teacher) => Ok(Holder::Teacher),
            Some(Holder::Student(login)) if terms.roster.has(&login) => {
                self.count_requests(&login, 1.0).map(|()| Holder::Student(login))
            }
            _ => Err(RefusalKind::UnknownLink.because(
                "This link isn't known here. Use all of it, with the part after the #, or ask your teacher for a new one.",
            )),
        }
    }

    /// Counts an answer of this size against its student's rate.
    pub fn count_answer(&self, login: &Login, bytes: u64) -> Answer {
        match (bytes as f64 / BYTES_PER_REQUEST).floor() {
            0.0 => Ok(()),
            requests => self.count_requests(login, requests),
        }
    }

    fn count_requests(&self, login: &Login, requests: f64) -> Answer {
        let taken = self.state().activity(login).requests.take(REQUESTS, requests, Instant::now());
        taken.map_err(|wait| {
            RefusalKind::TooMany.because(format!("This link has asked too often. Wait {wait} s."))
        })
    }

    pub fn begin_transfer(self: &Arc<Self>, login: &Login) -> Answer<Transfer> {
        let mut state = self.state();
        let transfers = &mut state.activity(login).transfers;
        if *transfers >= MAX_TRANSFERS {
            return Err(RefusalKind::TooMany
                .because(format!("{MAX_TRANSFERS} files of yours are still on their way. Wait for them.")));
        }
        *transfers += 1;
        Ok(Transfer(self.clone(), login.clone()))
    }

    /// Refuses what it can before any of an upload is read.
    pub fn admit(&self, login: &Login, kind: Kind) -> Answer {
        let mut state = self.state();
        state.check_deadline(login, kind, Timestamp::now())?;
        let activity = state.activity(login);
        let too_many = |message: String| Err(RefusalKind::TooMany.because(message));
        let (usage, rate, what) = match kind {
            Kind::Try => (&mut activity.tries, TRIES, "try"),
            Kind::Submission => {
                let all = activity.versions.iter().filter(|version| version.kind == kind);
                if all.clone().count() >= MAX_SUBMISSIONS
                    || all.map(Version::stored_bytes).sum::<u64>() >= MAX_STORED_BYTES
                {
                    let limits = format!("{MAX_SUBMISSIONS} submissions or {} GiB", MAX_STORED_BYTES >> 30);
                    return too_many(format!(
                        "You have reached the limit of {limits}. Ask your teacher to remove old ones."
                    ));
                }
                // Those that the machine holds up mustn't keep a student from handing in before the deadline.
                if activity.waiting().filter(|own| !activity.setbacks.contains_key(&own.number)).count()
                    >= MAX_WAITING
                {
                    return too_many(format!(
                        "{MAX_WAITING} submissions of yours are still to be checked. Wait for them."
                    ));
                }
                (&mut activity.submissions, SUBMISSIONS, "hand in")
            }
        };
        usage.take(rate, 1.0, Instant::now()).or_else(|wait| {
            too_many(format!(
                "You can {what} {} times a minute. Wait {wait} s, and send it again.",
                rate.per_minute
            ))
        })
    }

    /// To be called as soon as the last byte is here.
    pub fn note_arrival(&self, login: &Login, kind: Kind) -> Answer<Arrival> {
        let mut state = self.state();
        let time = Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default();
        state.check_deadline(login, kind, time)?;
        let activity = state.activity(login);
        activity.last_number += 1;
        Ok(Arrival { login: login.clone(), kind, number: activity.last_number, time })
    }

    /// It gives the receipt only once the bytes are on the disk.
    pub fn receive(
        &self,
        Arrival { login, kind, number, time }: Arrival,
        name: &str,
        bytes: &[u8],
    ) -> Answer<Receipt> {
        if bytes.is_empty() {
            return Err(RefusalKind::BadRequest.because("The file is empty. Save it, and send it again."));
        }
        if kind == Kind::Try && self.folder.free_bytes() < ROOM_FOR_TRIES {
            let message =
                "The server's disk is nearly full, so it takes only submissions. Tell your teacher.";
            return Err(RefusalKind::DiskFull.because(message));
        }
        let version = Version {
            id: format!("{:016x}", rand::random::<u64>()),
            number,
            kind,
            file: safe_file_name(name),
            arrived: time,
            sha256: digest(bytes),
            bytes: bytes.len() as u64,
            status: Status::Waiting,
            message: String::new(),
            plugin: None,
            score: None,
            has_follow_up: false,
        };
        self.files_of(&login, &version).create(&version, bytes)?;
        let receipt = Receipt { id: version.id.clone(), arrived: time, sha256: version.sha256.clone() };
        self.state().put(&login, version);
        self.has_work.notify_one();
        Ok(receipt)
    }

    /// Hands in the bytes of an earlier version as a new submission.
    pub fn hand_in_again(&self, login: &Login, id: &str) -> Answer<Receipt> {
        let (_, version) = self.find_version(&Holder::Student(login.clone()), id)?;
        self.admit(login, Kind::Submission)?;
        let arrival = self.note_arrival(login, Kind::Submission)?;
        self.receive(arrival, &version.file, &fs::read(self.files_of(login, &version).upload())?)
    }

    /// Removes old tries, what was built for each but the newest, and the details of old submissions. No job of the student's is running.
    pub(super) fn remove_old_versions(&self, login: &Login) {
        let old = |kind| {
            let mut state = self.state();
            let own = state.activity(login).versions.iter().rev().filter(|version| version.kind == kind);
            own.skip(KEPT_VERSIONS).take(4 * KEPT_VERSIONS).cloned().collect::<Vec<_>>()
        };
        for version in old(Kind::Try) {
            let mut state = self.state();
            state.activity(login).versions.retain(|own| own.number != version.number);
            state.activity(login).setbacks.remove(&version.number);
            drop(state);
            self.files_of(login, &version).remove();
        }
        let mut state = self.state();
        let passed =
            state.activity(login).versions.iter_mut().rev().skip(1).filter(|own| own.kind == Kind::Try);
        let built: Vec<Version> = passed.filter_map(|own| own.plugin.take().map(|_| own.clone())).collect();
        drop(state);
        // What can't be removed only takes room, and most of the details are gone already.
        built.iter().for_each(|version| _ = fs::remove_file(self.files_of(login, version).plugin()));
        old(Kind::Submission)
            .iter()
            .for_each(|version| _ = fs::remove_file(self.files_of(login, version).details()));
    }

    /// It is JSON, whose form is the page's own business.
    pub fn draft(&self, login: &Login) -> Answer<Vec<u8>> {
        match fs::read(self.folder_of(login).join(DRAFT_FILE)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(b"null".into()),
            read => Ok(read?),
        }
    }

    pub fn save_draft(&self, login: &Login, draft: &[u8]) -> Answer {
        serde_json::from_slice::<serde::de::IgnoredAny>(draft)
            .map_err(|_| RefusalKind::BadRequest.because("A draft must be JSON."))?;
        let folder = self.folder_of(login);
        make_folder(&folder)?;
        Ok(save(&folder.join(DRAFT_FILE), draft)?)
    }
}
