//! What the ABI promises: the header, the exports, the constants and the layouts.

use std::collections::BTreeSet;
use std::mem::offset_of;

use pcgm::ffi::*;

const HEADER: &str = include_str!("../../include/pcgm.h");

/// Lines may be added to this file, and never changed or removed.
const PROMISED: &str = include_str!("promised.txt");

/// The header's prototypes and constants, each on one line.
fn declarations() -> BTreeSet<String> {
    let (constants, code): (Vec<_>, Vec<_>) = HEADER
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .partition(|line| line.starts_with('#'));
    let code = code.join(" ");
    let (_, functions) = code.split_once("extern \"C\" {").unwrap();
    let (functions, _) = functions.split_once('}').unwrap();
    let constants = constants.into_iter().filter(|line| line.starts_with("#define"));
    let tidy = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    functions.split(';').chain(constants).map(tidy).filter(|text| !text.is_empty()).collect()
}

pub fn exports() -> BTreeSet<&'static str> {
    let name = |line: &'static str| line.split_once('(')?.0.rsplit([' ', '*']).next();
    PROMISED.lines().filter_map(name).collect()
}

#[test]
fn prototypes_and_constants_are_as_promised() {
    let (declared, promised) = (declarations(), PROMISED.lines().map(String::from).collect());
    let differences = Vec::from_iter(declared.symmetric_difference(&promised).cloned());
    assert!(differences.is_empty(), "promised.txt differs in\n{}\n", differences.join("\n"));
}

#[test]
#[cfg(target_pointer_width = "64")]
fn layouts_are_as_promised() {
    macro_rules! layout {
        ($name:ident, $size:literal: $($field:ident $offset:literal),+) => {
            assert_eq!(size_of::<$name>(), $size);
            $(assert_eq!(offset_of!($name, $field), $offset, stringify!($field));)+
        };
    }
    layout!(pcgm_matrix, 88: struct_size 0, data 8, r#type 16, layout 20, rows 24, cols 32,
        row_stride 40, col_stride 48, offsets 56, indices 64, index_type 72, stored 80);
    layout!(pcgm_field, 48: struct_size 0, name 8, kind 16, rank 20, rows 24, cols 32, length 40);
    layout!(pcgm_option, 40: struct_size 0, name 8, takes 16, default_value 24, help 32);
    layout!(pcgm_progress, 32: struct_size 0, user_data 8, stage 16, fraction 24);
}

#[test]
fn every_status_is_on_its_page() {
    let page = include_str!("../../docs/statuses.md");
    for status in PCGM_OK..=PCGM_INTERNAL {
        let name = unsafe { std::ffi::CStr::from_ptr(pcgm_status_name(status)) }.to_str().unwrap();
        let constant = format!("PCGM_{}", name.to_uppercase());
        assert!(HEADER.contains(&format!("#define {constant} {status}")), "{constant}");
        assert!(page.contains(&format!("| {status} | `{constant}` |")), "{constant}");
    }
}
