//! Why a query was cut short.

use std::fmt;

use crate::diagnostic::Diagnostic;

/// Why a query or a load was cut short. The session is still usable afterwards.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The query has a syntax error, or raised an exception that nothing caught.
    Exception(Diagnostic),
    /// The program called `halt/0` or `halt/1`, with this exit status.
    Halted(i32),
    /// The program called `abort/0`, the user pressed Ctrl-C, or a [`Stopper`](crate::Stopper) was used.
    Interrupted,
    /// The query reached the session's [limit on time](crate::Session::limit_time).
    OutOfTime,
    /// The query reached the session's [limit on inferences](crate::Session::limit_inferences).
    OutOfInferences,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Exception(diagnostic) => diagnostic.fmt(f),
            Error::Halted(status) => write!(f, "the program halted with status {status}"),
            Error::Interrupted => f.write_str("the query was interrupted"),
            Error::OutOfTime => f.write_str("the query ran out of time"),
            Error::OutOfInferences => f.write_str("the query made too many inferences"),
        }
    }
}

impl std::error::Error for Error {}
