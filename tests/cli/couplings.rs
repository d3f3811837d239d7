use crate::Desk;

/// Four points on a line, and three of them backwards, of which the first weighs double.
fn with_lines() -> Desk {
    let desk = Desk::new();
    desk.write("a.csv", "x,y\n0,0\n0,0\n1,0\n4,0\n");
    desk.write("b.txt", "4\n1\n0\n");
    desk.write("q.txt", "1\n1\n2\n");
    desk.write("a_gaps.csv", "0,0,1,4\n0,0,1,4\n1,1,0,3\n4,4,3,0\n");
    desk.write("b_gaps.csv", ",0,1,2\n0,0,3,4\n1,3,0,1\n2,4,1,0\n");
    desk
}

#[test]
fn points_and_matrices_give_the_coupling_and_its_projection() {
    let desk = with_lines();
    for sides in ["a.csv b.txt --metric euclidean", "a_gaps.csv b_gaps.csv"] {
        let outputs = "--out t.txt --map map.txt --project b.txt on_b.csv";
        let report = desk.json(&format!("gw {sides} --target-weights q.txt {outputs}"));
        assert!(report["energy"].as_f64().unwrap() < 1e-12);
        assert_eq!(desk.read("t.txt"), "0 2 2.5e-1\n1 2 2.5e-1\n2 1 2.5e-1\n3 0 2.5e-1\n");
        assert_eq!(desk.read("map.txt"), "0 2\n1 2\n2 1\n3 0\n");
        assert_eq!(desk.read("on_b.csv"), "0.0\n0.0\n1.0\n4.0\n");
    }
    desk.assert_fails("gw a.csv b.txt --json", "give a metric");
    desk.assert_fails("gw a_gaps.csv b_gaps.csv --source-weights q.txt --json", "has 3 entries");
    desk.assert_fails("gw a_gaps.csv b_gaps.csv --target-weights q.txt --out q.txt", "is an input");
    desk.assert_fails("gw b_gaps.csv a_gaps.csv --project b.txt c.csv", "b.txt: 3 rows");
}

#[test]
fn graphs_go_by_their_names() {
    let desk = Desk::new();
    desk.write("a.txt", "Ada Bo\nBo Cy\n");
    desk.write("b.txt", "x y\ny z\n");
    desk.write("known.txt", "Ada z\n");
    desk.text("gromov-wasserstein a.txt b.txt --graphs --fixed known.txt --map map.txt");
    assert_eq!(desk.read("map.txt"), "Ada z\nBo y\nCy x\n");
}

#[test]
fn distances_are_the_energies_of_pairs() {
    let desk = with_lines();
    let energy = desk.json("gw a_gaps.csv b_gaps.csv")["energy"].as_f64().unwrap();
    desk.text("distances a_gaps.csv b_gaps.csv --out d.csv");
    assert!(energy > 0.1 && desk.read("d.csv") == format!("0.0,{energy}\n{energy},0.0\n"));
    desk.write("p.txt", "1\n1\n1\n1\n");
    let report = desk.json("distances a_gaps.csv b_gaps.csv --weights p.txt q.txt");
    assert!(report["distances"][0][1].as_f64().unwrap() < 1e-12);
    desk.assert_fails("distances a_gaps.csv a.csv --json", "a.csv: items[1]: A is 4×2");
}
