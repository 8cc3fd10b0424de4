//! Whether a file is late, and by how many days. It touches nothing.

use super::class_record::Upload;
use super::deadline::{Deadline, Deadlines};
use super::login::Login;
use super::roster::Student;
use crate::entries::Origin;
use crate::text::counted;

pub(crate) struct Late {
    /// Each day that has begun counts. A platform's mark alone doesn't tell.
    pub days: Option<u32>,
    /// As the reason why the file is left out.
    pub why: String,
}

/// `None` if the file is on time. `login` is its student's, and `student` their row of the roster.
pub(crate) fn lateness(
    origin: &Origin,
    upload: Option<&Upload>,
    login: Option<&Login>,
    student: Option<&Student>,
    deadlines: &Deadlines,
) -> Option<Late> {
    let after = |deadline: &Deadline| Late {
        days: Some(deadline.days_before(origin.arrived)),
        why: format!(
            "late: it arrived at {}, and the deadline was {deadline}",
            deadline.spell(origin.arrived)
        ),
    };
    let extension = upload.and_then(|upload| upload.extension);
    let by_the_clock = || {
        let missed = deadlines.missed(login.map_or("", Login::as_str), origin.arrived)?;
        let latest = extension.filter(|&own| missed.is_before(own)).map_or(missed.clone(), Deadline::at);
        latest.is_before(origin.arrived).then(|| after(&latest))
    };
    let Some(upload) = upload else { return by_the_clock() };
    let by_days = |days: u32| {
        let why = format!("late: by {}, as the roster says", counted(days.into(), "day", "days"));
        (days > 0).then_some(Late { days: Some(days), why })
    };
    if let Some(days) = student.and_then(|student| student.days_late).filter(|_| upload.marked_late) {
        return by_days(days);
    }
    let own_deadline = student.and_then(|student| student.deadline.as_ref());
    match (upload.time, own_deadline, student.and_then(|student| student.reported_days_late)) {
        (Some(_), ..) if deadlines.class.is_some() => by_the_clock(),
        _ if !upload.marked_late => None,
        (Some(time), Some(own), _) => own.is_before(time).then(|| after(own)),
        (_, _, Some(days)) => by_days(days),
        _ => Some(Late { days: None, why: "late: the course platform marks it so".into() }),
    }
}
