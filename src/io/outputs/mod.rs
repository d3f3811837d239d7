//! The one rule for every output: a file is replaced or removed only if the same job wrote it, and
//! nobody has changed it since. Any other is kept, and a [`Notice`] says where.

mod checks;
mod draft;
mod ledger;
mod notice;
pub(super) mod rule;

pub use checks::{FileSet, require_writable};
pub(super) use draft::new_file_in;
pub use ledger::Author;
pub(super) use ledger::{Digest, Origin, digest_of, digest_of_bytes, folder_of, tidy};
pub use notice::Notice;
pub(super) use rule::origin_of;
pub use rule::{Notices, Outputs};
