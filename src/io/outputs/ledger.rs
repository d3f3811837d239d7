//! A folder's hidden list of what was written in it, with a line "digest author name" for each file.
//!
//! A line is added before its file appears. One that is lost or damaged only makes a file count as
//! the user's, so no failure of the ledger is an error.

use std::collections::{BTreeMap, HashMap};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sha2::{Digest as _, Sha256};

use super::draft::remove_if_abandoned;

const NAME: &str = ".pcgm-outputs";
const MOST_BYTES: u64 = 1 << 28;
/// A longer ledger is tidied once for each time that it grows by this much, and not at each write.
const SHORT_BYTES: u64 = 1 << 16;
/// A process that is suspended with the lock must not hold up the others for ever.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// A SHA-256 hash in hexadecimal.
pub type Digest = String;

/// On whose behalf a file is written.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Author {
    /// A program that saves its own points or mesh. To every job, such a file is the user's.
    #[default]
    Caller,
    /// A command that is told the name of each output.
    Command,
    Batch,
    Study,
    /// A study that was cut short.
    RoughStudy,
}

const AUTHORS: [(Author, &str); 5] = [
    (Author::Caller, "caller"),
    (Author::Command, "command"),
    (Author::Batch, "batch"),
    (Author::Study, "study"),
    (Author::RoughStudy, "rough-study"),
];

/// Where the content under a name comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// There is no file, or an empty one.
    Blank,
    Written(Author),
    /// The ledger has the name, but with other content.
    Changed,
    Unlisted,
}

impl Origin {
    /// Whether nothing speaks against it.
    pub fn may_be_written_by(self, author: Author) -> bool {
        [Self::Blank, Self::Unlisted, Self::Written(author)].contains(&self)
    }
}

/// Passes bytes on, and hashes them.
pub struct Hashing<W>(W, Sha256);

impl<W> Hashing<W> {
    pub fn new(inner: W) -> Self {
        Self(inner, Sha256::new())
    }

    pub fn digest(self) -> Digest {
        self.1.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&count| self.1.update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub fn digest_of_bytes(bytes: &[u8]) -> Digest {
    Hashing((), Sha256::new_with_prefix(bytes)).digest()
}

/// That of a regular file that can be read.
pub fn digest_of(path: &Path) -> Option<Digest> {
    let mut file = path.is_file().then(|| File::open(path))?.ok()?;
    let mut hashing = Hashing::new(io::sink());
    io::copy(&mut file, &mut hashing).ok().map(|_| hashing.digest())
}

pub fn folder_of(path: &Path) -> PathBuf {
    path.with_file_name(".")
}

/// Removes the drafts that a kill has left in `folder`, and the lines that are out of date.
pub fn tidy(folder: &Path) {
    _ = Ledger::open(folder, false).tidy();
}

struct Line<'a> {
    digest: &'a str,
    author: Author,
    name: &'a str,
}

impl<'a> Line<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let mut words = text.splitn(3, ' ');
        let (digest, author, name) = (words.next()?, words.next()?, words.next()?);
        Some(Self { digest, author: AUTHORS.iter().find(|known| known.1 == author)?.0, name })
    }

    fn text(&self) -> String {
        format!("{} {} {}\n", self.digest, AUTHORS[self.author as usize].1, self.name)
    }
}

/// A file's name as a line holds it.
fn spelt(name: &OsStr) -> String {
    name.as_encoded_bytes().escape_ascii().to_string()
}

/// It locks the folder against pcgm's other writers while it lives.
pub struct Ledger {
    folder: PathBuf,
    file: Option<File>,
    is_locked: bool,
    is_untidy: bool,
}

impl Ledger {
    pub fn open(folder: &Path, creates: bool) -> Self {
        let (path, mut options) = (folder.join(NAME), File::options());
        // In a shared folder, someone else may have put a link or a pipe there.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(
            &mut options,
            libc::O_NOFOLLOW | libc::O_NONBLOCK,
        );
        let writable = options.read(true).clone().write(true).create(creates).open(&path);
        let file = writable.or_else(|_| options.open(&path)).ok();
        let file = file.filter(|file| file.metadata().is_ok_and(|about| about.is_file()));
        let is_locked = file.as_ref().is_some_and(lock);
        Self { folder: folder.into(), file, is_locked, is_untidy: false }
    }

    /// The origin of the file `path`, whose content has this `digest`.
    pub fn origin(&self, path: &Path, digest: Option<&Digest>) -> Origin {
        if fs::metadata(path).map_or(true, |about| about.is_file() && about.len() == 0) {
            return Origin::Blank;
        }
        let (text, name) = (self.text(), spelt(path.file_name().unwrap_or_default()));
        let lines = text.lines().filter_map(Line::parse).filter(|line| line.name == name);
        lines.fold(Origin::Unlisted, |origin, line| match origin {
            _ if digest.is_some_and(|digest| digest == line.digest) => Origin::Written(line.author),
            Origin::Unlisted => Origin::Changed,
            earlier => earlier,
        })
    }

    pub fn enter(&mut self, path: &Path, digest: &str, author: Author) {
        let name = &spelt(path.file_name().unwrap_or_default());
        let line = Line { digest, author, name }.text();
        self.is_untidy |= self.append(&line).is_ok_and(|before| {
            before < SHORT_BYTES || before % SHORT_BYTES + line.len() as u64 + 1 >= SHORT_BYTES
        });
    }

    fn text(&self) -> String {
        let mut bytes = Vec::new();
        if let Some(mut file) = self.file.as_ref() {
            _ = file.rewind().and_then(|()| file.take(MOST_BYTES).read_to_end(&mut bytes));
        }
        String::from_utf8_lossy(&bytes).into()
    }

    /// Adds `lines`, after one that a kill may have cut short, and gives the former length.
    fn append(&self, lines: &str) -> io::Result<u64> {
        let mut file = self.file.as_ref().ok_or(io::ErrorKind::NotFound)?;
        let length = file.seek(SeekFrom::End(0))?;
        file.write_all(format!("\n{lines}").as_bytes()).map(|()| length)
    }

    /// Leaves a line for each file that is there, in the order of their names.
    fn tidy(&self) -> io::Result<()> {
        let mut present: HashMap<String, OsString> = HashMap::new();
        for entry in fs::read_dir(&self.folder)? {
            let name = entry?.file_name();
            remove_if_abandoned(&self.folder, &name);
            present.insert(spelt(&name), name);
        }
        let Some(mut file) = self.file.as_ref().filter(|_| self.is_locked) else { return Ok(()) };
        let (old, mut by_name) = (self.text(), BTreeMap::<_, Vec<_>>::new());
        for line in old.lines().filter_map(Line::parse) {
            by_name.entry(line.name).or_default().push(line);
        }
        let current = |(name, lines): (&str, Vec<Line>)| {
            let path = self.folder.join(present.get(name)?);
            let digest = (lines.len() > 1).then(|| digest_of(&path)).flatten();
            let true_one = lines.iter().rfind(|line| Some(line.digest) == digest.as_deref());
            true_one.or(lines.last()).map(Line::text)
        };
        let new: String = by_name.into_iter().filter_map(current).collect();
        if new != old {
            // The file stays, as it holds the lock. The copy at its end outlives a kill midway.
            self.append(&new)?;
            file.rewind()?;
            file.write_all(new.as_bytes())?;
            file.set_len(new.len() as u64)?;
        }
        Ok(())
    }
}

impl Drop for Ledger {
    fn drop(&mut self) {
        if self.is_untidy {
            _ = self.tidy();
        }
        // Closing is not enough if the host has forked meanwhile.
        _ = self.file.as_ref().map(File::unlock);
    }
}

fn lock(file: &File) -> bool {
    let start = Instant::now();
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if start.elapsed() < LONGEST_WAIT => {
                std::thread::sleep(Duration::from_millis(1));
            }
            outcome => return outcome.is_ok(),
        }
    }
}
