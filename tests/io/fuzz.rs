use pcgm::internal::Limits;
use pcgm::io::parse_mesh;
use pcgm::{Error, Run};

use crate::mutation::fuzz;
use crate::samples::*;

#[test]
fn any_bytes_give_a_valid_mesh_or_an_error_that_names_the_file() {
    let mut seeds = [all_files(&pyramid()), cloud_files(&pyramid())].concat();
    let rich = [("m.off", RICH_OFF), ("m.obj", RICH_OBJ), ("m.ply", RICH_PLY)];
    seeds.extend(rich.map(|(name, text)| (name, text.into())));
    fuzz(seeds, |name, bytes| {
        // Small inputs must need little of either: running out of them is a fault.
        let limits =
            Limits { memory_limit: Some(2e6), time_limit: Some(30.0), ..Limits::default() };
        match parse_mesh(bytes, name, &Run::new(&limits)) {
            Ok(mesh) => {
                let count = mesh.vertices.len();
                assert!(mesh.faces.as_flattened().iter().all(|&corner| (corner as usize) < count));
                true
            }
            Err(Error::Format(text) | Error::TooLarge(text)) => {
                assert!(text.starts_with(name) && !text.contains(char::is_control), "{text}");
                false
            }
            Err(other) => panic!("{other}"),
        }
    });
}
