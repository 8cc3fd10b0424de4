//! What a submission is, however it was handed in. It touches nothing.

use std::time::SystemTime;

/// What was handed in as one entry. If that was several files, its hash is that of the plugin that they make.
#[derive(Clone)]
pub(crate) struct Submission {
    pub delivery: Delivery,
}

/// Who handed something in, and when.
#[derive(Clone)]
pub(crate) struct Delivery {
    pub login: String,
    pub arrived: SystemTime,
    /// Whether it came from the class folder's owner or from the user, and so not from some student.
    pub is_trusted: bool,
}
