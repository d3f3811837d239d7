use pcgm::internal::Limits;
use pcgm::io::{parse_mesh, parse_painted_mesh, read_graph_within, read_quadratic};
use pcgm::{Error, Run};

use crate::mutation::fuzz;
use crate::samples::*;

#[test]
fn any_bytes_give_a_valid_mesh_or_an_error_that_names_the_file() {
    let mut seeds = [all_files(&pyramid()), cloud_files(&pyramid())].concat();
    let rich = [("m.off", RICH_OFF), ("m.obj", RICH_OBJ), ("m.ply", RICH_PLY)];
    seeds.extend(rich.map(|(name, text)| (name, text.into())));
    seeds.extend(crate::appearance::PAINTED.map(|(name, text)| (name, text.into())));
    let tables =
        ["# id x [m] y [m] z [m]\n2\n1 2 3 4\n2 5 6 7\n", "\"V1\",\"V2\",\"V3\"\n\"a\",1,2,3\n"];
    seeds.extend(tables.map(|text| ("m.xyz", text.into())));
    fuzz(seeds, |name, bytes| {
        // Small inputs must need little of either: running out of them is a fault.
        let limits =
            Limits { memory_limit: Some(2e6), time_limit: Some(30.0), ..Limits::default() };
        match parse_mesh(bytes, name, &Run::new(&limits)) {
            Ok(mesh) => {
                let count = mesh.vertices.len();
                assert!(mesh.faces.as_flattened().iter().all(|&corner| (corner as usize) < count));
                let (same, look) = parse_painted_mesh(bytes, name, &Run::new(&limits)).unwrap();
                assert!(same.faces == mesh.faces && same.vertices.len() == count);
                assert!([0, count].contains(&look.colours.len()));
                assert!(look.colours.as_flattened().iter().all(|x| x.is_nan() || x.abs() <= 1.0));
                for rows in [look.uv.len(), look.face_materials.len()] {
                    assert!([0, mesh.faces.len()].contains(&rows));
                }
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

#[test]
fn any_bytes_give_a_valid_graph_or_an_error_that_names_the_file() {
    let texts = [
        "# a comment\r\n1\t2\t0.5\r\n2\t3\t4\r\n",
        "My network\nSource,Target,Type,Weight\na,\"b, c\",Directed,0.5\nd,a,Directed,4",
        "\"from\" \"to\" \"weight\"\n\"1\" 1 2 0.5\n\"2\" 2 3 4\n",
        "1 2 {'colour': 'red', 'weight': 0.5}\n2 3 {'weight': np.float64(4.0)}\n",
        "% bip positive\n% t u v\n7 1 2\t1\n8 2 1\t1\n",
        ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n",
        "#x\n# GMT today\nb a c\na\nc\n",
        "b 2\na {}\nc {'weight': 2}\na 0\nc 0\n",
        "%%MatrixMarket matrix coordinate real general\n% a comment\n3 3 2\n1 2 0.5\n2 3 4\n",
        "%%MatrixMarket matrix array integer symmetric\n3 3\n0\n1\n0\n0\n0\n1\n",
    ];
    let seeds =
        texts.iter().flat_map(|&text| [false, true].map(|directed| (directed, text.into())));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("edges.txt");
    fuzz(seeds.collect(), |&directed, bytes| {
        // Writing over a file makes some file systems wait for the disk.
        _ = std::fs::remove_file(&path);
        std::fs::write(&path, bytes).unwrap();
        let limits =
            Limits { memory_limit: Some(2e7), time_limit: Some(30.0), ..Limits::default() };
        match read_graph_within(&path, directed, &Run::new(&limits)) {
            Ok(graph) => {
                let is_named = |node: u32| (node as usize) < graph.names.len();
                assert!(graph.matrix.entries().all(|(i, k, _)| is_named(i) && is_named(k)));
                true
            }
            Err(Error::Format(text) | Error::TooLarge(text)) => {
                assert!(text.contains("edges.txt") && !text.contains(char::is_control), "{text}");
                false
            }
            Err(other) => panic!("{other}"),
        }
    });
}

#[test]
fn any_bytes_give_a_quadratic_problem_or_an_error_that_names_the_file() {
    let texts = [
        "c small\np 2 2 3 1\na 0 0 0 -1\na 1 1 1 -1.5\na 2 1 0 2\ne 0 1 -2\ni0 0 1 2\n",
        "2\n\n0 1\n1 0\n\n0 3\n3 0\n",
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("problem.txt");
    fuzz(texts.map(|text| ((), text.into())).into(), |(), bytes| {
        _ = std::fs::remove_file(&path);
        std::fs::write(&path, bytes).unwrap();
        let limits = Limits { memory_limit: Some(2e7), ..Limits::default() };
        match read_quadratic(&path, &Run::new(&limits)) {
            Ok(_) => true,
            Err(Error::Format(text) | Error::OutOfMemory(text)) => {
                assert!(text.contains("problem.txt") && !text.contains(char::is_control), "{text}");
                false
            }
            Err(other) => panic!("{other}"),
        }
    });
}
