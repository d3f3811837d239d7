//! Edge lists and Matrix Market files.

use pcgm::Result;
use pcgm::io::read_graph;

/// The edges as sorted words such as "a>b:1".
fn edges(text: &str, directed: bool) -> Result<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let graph = read_graph(&file, directed)?;
    let word = |(i, k, weight)| {
        format!("{}>{}:{weight}", graph.names[i as usize], graph.names[k as usize])
    };
    let mut words: Vec<String> = graph.matrix.entries().map(word).collect();
    words.sort();
    Ok(words.join(" "))
}

#[test]
fn edge_lists_read_alike_however_they_were_saved() {
    for text in [
        "1 2 0.5\n2 3 4\n",
        "\u{feff}# a comment\r\n% another\r\n1\t2\t0.5\r\n\r\n2\t3\t4 # the last\r\n",
        "Links of my network\nSource,Target,Type,Weight\n1,2,Directed,0.5\n2,3,Directed,4",
        ",to,from,synapses\n0,2,1,0.5\n1,3,2,4\n",
        "\"from\" \"to\" \"weight\"\n\"1\" 1 2 0.5\n\"2\" 2 3 4\n",
        "u;v;w\r1;2;0.5\r2;3;1\r2;3;3\r;;\r",
        "1.000000e+00 2.000000e+00 5.0e-01\n2.000000e+00   3.000000e+00 4.0e+00\n",
        "1 2 {'colour': 'red', 'weight': 0.5}\n2 3 {'weight': np.float64(4.0), 'a': 1}\n",
        "%%MatrixMarket matrix coordinate real general\n% a comment\n3 3 2\n1 2 0.5\n2 3 4\n",
        "%%MatrixMarket matrix array real general\n3 3\n0\n0\n0\n0.5\n0\n0\n0\n4\n0\n",
    ] {
        assert_eq!(edges(text, true).as_deref(), Ok("1>2:0.5 2>3:4"), "{text}");
    }
}

#[test]
fn an_undirected_edge_counts_once() {
    for text in [
        "1 2\n2 1\n1 2\n3 3\n",
        "node1,node2,year\n2,1,1999\n3,3,2004\n",
        "1 2 {}\n3 3 {}\n",
        "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 3\n",
        "%%MatrixMarket matrix array integer symmetric\n3 3\n0\n1\n0\n0\n0\n1\n",
    ] {
        assert_eq!(edges(text, false).as_deref(), Ok("1>2:1 2>1:1 3>3:1"), "{text}");
    }
}

#[test]
fn names_are_kept_and_not_taken_for_a_header() {
    let quoted = "gene A,gene B\n\"Doe, J.\",Ève #1\n007,Ève #1\n";
    assert_eq!(edges(quoted, true).unwrap(), "007>Ève #1:1 Doe, J.>Ève #1:1");
    assert_eq!(edges("node1 node2\nnode2 node3\n", true).unwrap(), "node1>node2:1 node2>node3:1");
}

#[test]
fn a_bad_file_is_refused_with_its_place() {
    let matrix = |rest| format!("%%MatrixMarket matrix coordinate real general\n{rest}");
    for (text, words) in [
        ("a b\n\nc\nd e\n".into(), "line 3: an edge needs two names"),
        ("a;b;1\nb;c;1,5\n".into(), "line 2: \"1,5\" is not a weight"),
        ("a b 1\nb c nan\n".into(), "line 2: \"nan\" is not a weight"),
        ("from,to,weight\na,b,n/a\nb,c,1\n".into(), "line 2: \"n/a\" is not a weight"),
        ("a b inf\nb c 1\n".into(), "line 1: \"inf\" is not a weight"),
        ("from,to,weight\na,b,\nb,c,1\n".into(), "line 2: the weight is missing"),
        ("%%MatrixMarket matrix coordinate real symetric\n1 1 0\n".into(), "the banner must say"),
        ("a b 1\nb a 2\n".into(), "read the graph as directed"),
        ("a,b\n\"b,c\nc,d\n".into(), "line 2: a quotation mark"),
        ("# nothing\n".into(), "no line has an edge"),
        (matrix("3 4 0\n"), "must be square"),
        (matrix("3 3 2\n1 2 1\n"), "ends before its 2 entries"),
        (matrix("3 3 1\n1 2 1\n1 3 1\n"), "line 4: there are more than 1"),
        (matrix("3 3 1\n0 2 1\n"), "line 3: the index is 0"),
        (matrix("3 3 99999999999\n"), "too short"),
    ] {
        let error = edges(&text, false).unwrap_err().to_string();
        assert!(error.contains(words), "{text}: {error}");
    }
}
