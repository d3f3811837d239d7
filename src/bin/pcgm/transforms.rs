//! The 4×4 matrices of `pcgm align`.

use std::io::Write;

use nalgebra::{Matrix4, Point3};
use pcgm::{Matrix, Mesh};

pub fn rows_of(transform: &Matrix) -> Vec<&[f64]> {
    transform.values().chunks(4).collect()
}

pub fn write_rows(file: &mut dyn Write, transform: &Matrix) -> std::io::Result<()> {
    let line = |row: &[f64]| Vec::from_iter(row.iter().map(f64::to_string)).join(" ");
    rows_of(transform).into_iter().try_for_each(|row| writeln!(file, "{}", line(row)))
}

pub fn move_by(scan: &mut Mesh, transform: &Matrix) {
    let transform = Matrix4::from_row_slice(transform.values());
    for vertex in &mut scan.vertices {
        *vertex = transform.transform_point(&Point3::from(*vertex)).into();
    }
}
