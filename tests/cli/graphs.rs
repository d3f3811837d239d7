use crate::Desk;

/// A triangle with a tail, at whose end are two twins.
fn with_graphs() -> Desk {
    let desk = Desk::new();
    desk.write(
        "a.csv",
        "from,to,weight\nAda,Bo,1\nBo,Cy,2\nCy,Ada,3\nCy,Di Lu,1\nDi Lu,Ed,1\nDi Lu,Flo,1\n",
    );
    let entries = "6 6 6\n6 5 1\n5 4 2\n6 4 3\n4 3 1\n3 2 1\n3 1 1\n";
    desk.write("b.mtx", format!("%%MatrixMarket matrix coordinate integer symmetric\n{entries}"));
    desk
}

#[test]
fn pairs_are_written_by_name_and_read_back() {
    let desk = with_graphs();
    let report = desk.json("graphs a.csv b.mtx --out map.txt --confidence sure.txt");
    assert_eq!(
        (&report["matched"], &report["energy"], &report["source"]["edges"]),
        (&6.into(), &0.0.into(), &6.into())
    );
    assert!(desk.read("map.txt").starts_with("Ada 6\nBo 5\nCy 4\n\"Di Lu\" 3\n"));
    let twin =
        desk.read("sure.txt").lines().last().unwrap().rsplit(' ').next().unwrap().parse::<f64>();
    assert!(twin.unwrap() <= 0.5);
    desk.text("graphs a.csv b.mtx --out again.txt --fixed sure.txt");
    assert_eq!(desk.read("again.txt"), desk.read("map.txt"));
}

#[test]
fn files_of_names_settle_the_twins() {
    let desk = with_graphs();
    for (flo, ed) in [(1, 2), (2, 1)] {
        desk.write("pair.txt", format!("Flo {flo}\n"));
        desk.write("ours.csv", "name,age\nFlo,90\nEd,10\nAda,1\nBo,1\nCy,1\nDi Lu,1\n");
        desk.write("theirs.txt", format!("{flo} 91\n{ed} 9\n3 1\n4 1\n5 1\n6 1\n"));
        for flags in
            ["--fixed pair.txt", "--source-descriptors ours.csv --target-descriptors theirs.txt"]
        {
            desk.text(&format!("graphs a.csv b.mtx --out map.txt {flags}"));
            assert!(desk.read("map.txt").ends_with(&format!("Ed {ed}\nFlo {flo}\n")), "{flags}");
        }
    }
}

#[test]
fn an_unknown_name_and_an_overwritten_input_are_refused() {
    let desk = with_graphs();
    desk.write("pair.txt", "Gus 1\n");
    desk.assert_fails(
        "graphs a.csv b.mtx --out map.txt --candidates pair.txt",
        "the source has no node \"Gus\"",
    );
    desk.assert_fails("graphs a.csv b.mtx --out pair.txt --fixed pair.txt", "is an input");
}

#[test]
fn the_options_tables_may_have_their_header_in_a_comment() {
    let (desk, pair) = Desk::with_pair();
    let [a, b] = [100, 900].map(|vertex| pair.truth[vertex]);
    for text in [
        format!("# target source\n{a} 100\n{b} 900\n"),
        format!("# target vertices\n100 {a}\n900 {b}\n"),
        format!("Target landmarks\n100,{a}\n900,{b}\n"),
    ] {
        desk.write("marks", &text);
        desk.text("match a.off b.off --out map --landmarks marks --starts 20");
        let map = Vec::from_iter(desk.read("map").lines().map(|line| line.parse().ok()));
        assert_eq!([map[100], map[900]], [Some(a), Some(b)], "{text}");
    }
}
