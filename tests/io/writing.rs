use std::fs;

use pcgm::internal::write_file;
use pcgm::io::write_ply;
use pcgm::read_mesh;

use crate::samples::pyramid;

#[test]
fn a_coloured_ply_file_holds_the_mesh_and_its_colours() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("coloured.ply");
    let colours: Vec<_> = (0..5).map(|vertex| [vertex, 100, 200]).collect();
    write_ply(&path, &pyramid(), &colours).unwrap();
    assert_eq!(read_mesh(&path).unwrap(), pyramid());
    let bytes = fs::read(&path).unwrap();
    assert!(bytes[..bytes.len() - 6 * 13].ends_with(&[4, 100, 200]));
    assert!(write_ply(&path, &pyramid(), &colours[1..]).is_err());
}

#[test]
fn ply_is_not_written_under_the_name_of_another_format() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["x.obj", "x.STL", "x.off", "x.xyz"] {
        let error = write_ply(folder.path().join(name), &pyramid(), &[]).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains("must end in .ply"), "{error}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    for name in ["x.PLY", "x", "x.tmp"] {
        write_ply(folder.path().join(name), &pyramid(), &[]).unwrap();
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.txt");
    fs::write(&path, "old").unwrap();
    let error = write_file(&path, |file| {
        file.write_all(&[0; 100_000])?;
        Err(std::io::Error::other("disk full"))
    });
    assert!(error.unwrap_err().to_string().ends_with("map.txt: disk full"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
