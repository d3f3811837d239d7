use super::message::Message;
use super::stop::StopReason;

/// The result of anything that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call gave no answer. The text names the argument, the position and the value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument or an option is wrong.
    #[error("{0}")]
    Invalid(Message),
    /// The forbidden pairs leave no matching of the kind asked for.
    #[error("infeasible: {0}")]
    Infeasible(Message),
    /// The job needs more memory than the limit allows or the system gives.
    #[error("out of memory: {0}")]
    OutOfMemory(String),
    /// The input is past a documented limit on size.
    #[error("too large: {0}")]
    TooLarge(String),
    /// A file cannot be read or written.
    #[error("{0}")]
    Io(String),
    /// A file's content is malformed.
    #[error("{0}")]
    Format(String),
    /// A time limit or a cancel came before there was any answer.
    #[error("stopped before there was an answer ({0})")]
    Stopped(StopReason),
}

/// An [`Error::Invalid`] from the arguments of `message!`.
macro_rules! invalid {
    ($($text:tt)*) => { $crate::base::Error::Invalid($crate::base::message!($($text)*)) };
}
pub(crate) use invalid;

/// `outcome`, or `so_far` if the job stopped.
pub fn or_if_stopped<T>(outcome: Result<T>, so_far: Option<T>) -> Result<T> {
    match (outcome, so_far) {
        (Err(Error::Stopped(_)), Some(so_far)) => Ok(so_far),
        (outcome, _) => outcome,
    }
}
