//! What becomes of the file that is in an output's way.
//!
//! The writer of each format takes only a path. So who is writing, and who is to be told, are set
//! for the thread, around its call.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use tempfile::NamedTempFile;

use super::draft::{fill, new_draft};
use super::ledger::{Author, Digest, Hashing, Ledger, Origin, digest_of, folder_of};
use super::notice::Notice;

const MOST_LINKS: usize = 40;
/// Ends the name of a result whose own name is a person's. No reader takes this ending.
const BESIDE: &str = ".new";

thread_local!(static CURRENT: RefCell<Outputs> = RefCell::default());

/// Gathers the [`Notice`]s of the calls that it watches. Its clones share them.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("skull.fcsv");
/// std::fs::write(&path, "placed by hand").unwrap();
/// let notices = pcgm::io::Notices::default();
/// notices.watch(|| pcgm::write_landmarks(&path, &[[1.0, 2.0, 3.0]], None))?;
/// assert!(notices.take()[0].to_string().ends_with("skull.fcsv.1.bak"));
/// # Ok::<(), pcgm::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Notices(Arc<Mutex<Vec<Notice>>>);

impl Notices {
    /// Does `work`, and gathers the notices of the calls that it makes on this thread.
    pub fn watch<T>(&self, work: impl FnOnce() -> T) -> T {
        Outputs { notices: Some(self.clone()), ..Outputs::default() }.write(work)
    }

    /// Those that were gathered since the last call.
    pub fn take(&self) -> Vec<Notice> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// The outputs of one author.
#[derive(Clone, Default)]
pub struct Outputs {
    author: Author,
    notices: Option<Notices>,
    /// If there is one, a person's file keeps its name. It gets the digest of the new content.
    yielding: Option<Arc<OnceLock<Digest>>>,
}

impl Outputs {
    /// Their notices go to whoever is watching this thread.
    pub fn of(author: Author) -> Self {
        Self { author, notices: CURRENT.with_borrow(|now| now.notices.clone()), yielding: None }
    }

    /// Does `work`, whose files are this author's.
    pub fn write<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(Outputs);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(std::mem::take(&mut self.0));
            }
        }
        let _restore = Restore(CURRENT.replace(self.clone()));
        work()
    }

    /// As [`Self::write`] for one file, which goes beside a person's and does not take its name.
    /// Gives the digest of what was written.
    pub(in crate::io) fn write_yielding<E>(
        &self,
        work: impl FnOnce() -> Result<(), E>,
    ) -> Result<Digest, E> {
        let digest = Arc::new(OnceLock::new());
        Self { yielding: Some(Arc::clone(&digest)), ..self.clone() }.write(work)?;
        Ok(digest.get().cloned().unwrap_or_default())
    }

    /// Writes a file of stored work. Its own content shows whether it `is_sound`, not a ledger.
    pub(in crate::io) fn write_store(
        &self,
        path: &Path,
        is_sound: bool,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let path = behind_links(path)?;
        let is_foreign = !is_sound && fs::metadata(&path).is_ok_and(|old| old.len() > 0);
        self.put(drafted(&path, content)?.0, &path, is_foreign)
    }

    /// Counts `path` as this author's, if it has the `digest` of what the author wrote there.
    pub(in crate::io) fn adopt(&self, path: &Path, digest: &str) -> bool {
        let Ok(path) = behind_links(path) else { return false };
        let is_same = digest_of(&path).is_some_and(|found| found == digest);
        if is_same {
            Ledger::open(&folder_of(&path), true).enter(&path, digest, self.author);
        }
        is_same
    }

    /// Removes `path` if it is this author's, and so too a result that was put beside it.
    pub(in crate::io) fn remove(&self, path: &Path) {
        let ledger = Ledger::open(&folder_of(path), false);
        self.remove_own(&ledger, &ended(path, BESIDE));
        if self.remove_own(&ledger, path) {
            self.tell(Notice::Removed(path.into()));
        }
    }

    /// Gives `path` the first free name of `path.1.bak`, `path.2.bak` and so on.
    pub(in crate::io) fn set_aside(&self, path: &Path) -> io::Result<()> {
        let mut names = (1..).map(|number: u64| ended(path, &format!(".{number}.bak")));
        let kept = names.find(|name| fs::symlink_metadata(name).is_err()).unwrap_or_default();
        fs::rename(path, &kept)?;
        self.tell(Notice::SetAside { file: path.into(), kept });
        Ok(())
    }

    pub(in crate::io) fn tell(&self, notice: Notice) {
        if let Some(Notices(all)) = &self.notices {
            all.lock().unwrap_or_else(PoisonError::into_inner).push(notice);
        }
    }

    fn may_replace(&self, origin: Origin) -> bool {
        match (self.author, origin) {
            (_, Origin::Blank)
            | (Author::Caller, Origin::Written(_))
            | (Author::Study, Origin::Written(Author::RoughStudy)) => true,
            (author, origin) => origin == Origin::Written(author),
        }
    }

    /// Whether content with this `digest` would cost someone's work at `path`.
    fn would_lose(&self, ledger: &Ledger, path: &Path, digest: &Digest) -> bool {
        let old = digest_of(path);
        old.as_ref() != Some(digest) && !self.may_replace(ledger.origin(path, old.as_ref()))
    }

    fn remove_own(&self, ledger: &Ledger, path: &Path) -> bool {
        fs::symlink_metadata(path).is_ok_and(|old| old.is_file() && !old.permissions().readonly())
            && ledger.origin(path, digest_of(path).as_ref()) == Origin::Written(self.author)
            && fs::remove_file(path).is_ok()
    }

    fn put(&self, draft: NamedTempFile, path: &Path, is_foreign: bool) -> io::Result<()> {
        if let Ok(old) = fs::metadata(path) {
            // A file that may not be written stays as it is.
            File::options().append(true).open(path)?;
            draft.as_file().set_permissions(old.permissions())?;
        }
        if is_foreign {
            self.set_aside(path)?;
        }
        Ok(draft.persist(path).map(drop)?)
    }
}

/// Writes what `content` gives it, for the author that is set for this thread.
pub fn write(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
        return fill(File::create(path)?, content);
    }
    let (outputs, path) = (CURRENT.with_borrow(Outputs::clone), behind_links(path)?);
    let (draft, digest) = drafted(&path, content)?;
    let mut ledger = Ledger::open(&folder_of(&path), true);
    let is_foreign = outputs.would_lose(&ledger, &path, &digest);
    if let Some(written) = &outputs.yielding {
        let result = ended(&path, BESIDE);
        written.get_or_init(|| digest.clone());
        if is_foreign {
            let is_foreign = outputs.would_lose(&ledger, &result, &digest);
            ledger.enter(&result, &digest, outputs.author);
            outputs.put(draft, &result, is_foreign)?;
            outputs.tell(Notice::LeftInPlace { file: path, result });
            return Ok(());
        }
        outputs.remove_own(&ledger, &result);
    }
    ledger.enter(&path, &digest, outputs.author);
    outputs.put(draft, &path, is_foreign)
}

pub fn origin_of(path: &Path) -> Origin {
    let path = behind_links(path).unwrap_or_else(|_| path.into());
    Ledger::open(&folder_of(&path), false).origin(&path, digest_of(&path).as_ref())
}

fn drafted(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<(NamedTempFile, Digest)> {
    let draft = new_draft(&folder_of(path))?;
    let mut hashing = Hashing::new(draft.as_file());
    fill(&mut hashing, content)?;
    let digest = hashing.digest();
    draft.as_file().sync_all().map(|()| (draft, digest))
}

/// The file that `path` leads to, which need not exist. A link stays a link.
pub fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = path.with_file_name(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its links run in a circle"))
}

fn ended(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}
