use pcgm::{Kernel, Options, convexity_bound, sample_kernel};

use crate::Desk;

#[test]
fn there_is_a_row_for_each_kernel() {
    let (desk, _) = Desk::with_pair();
    let text = desk.text("concavity a.off b.off --metric euclidean --samples 40");
    let rows: Vec<Vec<_>> =
        text.lines().skip(1).map(|line| line.split_whitespace().collect()).collect();
    assert!(rows.iter().map(|row| row[0]).eq(Kernel::NAMES.iter().copied()));
    // Theorem 1 covers every kernel of Euclidean distances.
    assert!(rows.iter().all(|row| row[1..] == ["yes", "0", "0"]), "{text}");
}

#[test]
fn the_numbers_are_those_of_the_library() {
    let (desk, pair) = Desk::with_pair();
    let options =
        Options { kernel: Some(Kernel::Squared), draws: Some(5000), ..Options::default() };
    let [a, b] = [pair.source, pair.target].map(|mesh| {
        sample_kernel(&mesh, &Options { draws: None, ..options.clone() }).unwrap().matrix
    });
    let expected = convexity_bound(&a, &b, 400, &Options { kernel: None, ..options }).unwrap();
    let line = "concavity a.off b.off --kernel squared --draws 5000 --dimension 400";
    let row = &desk.json(line)["kernels"][0];
    assert!((row["log_bound"].as_f64().unwrap() - expected.log_bound).abs() < 1e-9);
    assert_eq!(row["estimate"].as_f64(), expected.estimate);

    // The bound is far below the smallest double, and is printed all the same.
    let text = desk.text(line);
    let (digits, power) =
        text.lines().nth(1).unwrap().split_whitespace().nth(2).unwrap().split_once('e').unwrap();
    let printed = digits.parse::<f64>().unwrap().ln() + power.parse::<f64>().unwrap() * 10f64.ln();
    assert!(expected.bound == 0.0 && (printed - expected.log_bound).abs() < 0.06);
}
