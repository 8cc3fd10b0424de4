//! What 1.0 had in the folders of its four games, and in the truel's solver.

pub(crate) mod maze {
    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub use crate::games::maze::game::GameState as Table;
}

pub(crate) mod peter {
    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub use crate::games::peter::game::GameState as Table;
}
