//! The two frames that 3D Slicer saves meshes and landmarks in. All points are read into LPS.

use crate::base::{Error, Result};

/// What a written mesh has in its header.
pub(super) const LPS_MARK: &str = "SPACE=LPS";
const RAS_MARK: &[u8] = b"SPACE=RAS";

/// Where x, y and z point: left, posterior and superior, or right, anterior and superior.
#[derive(Clone, Copy, PartialEq)]
pub enum AnatomicalFrame {
    Lps,
    Ras,
}

impl AnatomicalFrame {
    /// Old versions of Slicer wrote numbers.
    pub fn named(name: &str) -> Result<Self> {
        match name.trim().to_ascii_uppercase().as_str() {
            "LPS" | "1" => Ok(Self::Lps),
            "RAS" | "0" => Ok(Self::Ras),
            _ => Err(Error::Format(format!("the coordinate system {name:?} is not LPS or RAS"))),
        }
    }

    /// That of a mesh file with this `header`. As no mark means LPS too, only that of RAS counts.
    pub fn marked_in(header: &[u8]) -> Self {
        let is_ras = header.windows(RAS_MARK.len()).any(|text| text == RAS_MARK);
        if is_ras { Self::Ras } else { Self::Lps }
    }

    pub fn to_lps(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        if self == Self::Ras { [0.0 - x, 0.0 - y, z] } else { [x, y, z] }
    }
}
