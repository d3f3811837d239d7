use std::fmt;
use std::path::PathBuf;

/// What a user should be told about the files of a call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// A file that may hold a person's work was in the way.
    SetAside {
        /// Its former name.
        file: PathBuf,
        /// Its name now.
        kept: PathBuf,
    },
    /// A person's landmarks stay under their name.
    LeftInPlace {
        /// Those landmarks.
        file: PathBuf,
        /// The result that would have replaced them.
        result: PathBuf,
    },
    /// An earlier result, which nobody had changed, has no place in the new one.
    Removed(PathBuf),
    /// A study was cut short, so this folder keeps its earlier files.
    NotWritten(PathBuf),
}

impl fmt::Display for Notice {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::SetAside { file, kept } => {
                write!(
                    to,
                    "{} may hold your work, and is kept as {}",
                    file.display(),
                    kept.display()
                )
            }
            Self::LeftInPlace { file, result } => write!(
                to,
                "{} holds your work, and is kept; the new result is {}",
                file.display(),
                result.display()
            ),
            Self::Removed(file) => {
                write!(to, "{} was a result for what is now gone, and is removed", file.display())
            }
            Self::NotWritten(folder) => write!(
                to,
                "the run was cut short, so the earlier files in {} are kept; run again to finish",
                folder.display()
            ),
        }
    }
}
