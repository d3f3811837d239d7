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
        "1,2,{'k': 1, 'weight': 0.5}\n2,3,{'weight': 4, 'k': 1}\n",
        "source target\n1 2 {\"weight\": 0.5}\n2 3 {\"k\": 1, \"weight\": 4}\n",
        "# time source target weight\n100 1 2 0.5\n101 2 3 4\n",
        "# Format: (target, source, weight)\n2 1 0.5\n3 2 4\n",
        "# source target rating time\n1,2,0.5,100\n2,3,4,101\n",
        "# mails from May to June\n# sorted by year\n1 2 0.5\n2 3 4\n",
        "Links by year\n1,2,0.5\n2,3,4\n",
        "# Directed graph\n# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\tSign\n1\t2\t0.5\n2\t3\t4\n",
        "% asym posweighted\n% 2 3 3\n1 2 0.5\t1000\n2 3 4\t1001\n",
        "#node1\tnode2\tnode1_string_id\tnode2_string_id\thomology\tcombined_score\n\
         1\t2\t9606.a\t9606.b\t0\t0.5\n2\t3\t9606.b\t9606.c\t0\t4\n",
        "stringId_A\tstringId_B\tncbiTaxonId\tscore\tnscore\n1\t2\t9606\t0.5\t0\n2\t3\t9606\t4\t0\n",
        "start,end,node1,node2,weight\n7,8,1,2,0.5\n7,9,2,3,4\n",
        "source\ttarget\tfull name\tweight\n1\t2\ta b\t0.5\n2\t3\t\t4\n",
        "#write.py\n# GMT Mon Jan  1 00:00:00 2024\n# \n1 1\n2 {'weight': 0.5}\n2 1\n3 {'weight': 4}\n3 0\n",
        ",1,2,3\n1,0,0.5,0\n2,0,0,4\n3,0,0,0\n",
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
fn tables_and_lists_of_neighbours_are_read_as_such() {
    for text in [
        ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n",
        "node;c;a;b\na;;;1\nb;1;1;\nc;;;1\n",
        "\"a\" \"b\" \"c\"\n\"a\" 0 1 0\n\"b\" 1 0 1\n\"c\" 0 1 0\n",
        "#write.py\n# GMT Mon Jan  1 00:00:00 2024\n# \nb a c\na\nc\n",
        "#write.py\n# GMT Mon Jan  1 00:00:00 2024\n# \nb,a,c\na\nc\n",
        "b 2\na {}\nc {}\na 0\nc 0\n",
        "a b\t1\nb\tc 1\n",
        "0,1\na,b\nb,c\n",
        "\"one\" \"other\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n",
        "V1,V2\na,b\nb,c\n",
    ] {
        assert_eq!(edges(text, false).as_deref(), Ok("a>b:1 b>a:1 b>c:1 c>b:1"), "{text}");
    }
}

#[test]
fn a_comment_says_what_the_columns_hold() {
    let biogrid = "#BioGRID Interaction ID\tEntrez Gene Interactor A\tEntrez Gene Interactor B\t\
        BioGRID ID Interactor A\tBioGRID ID Interactor B\tAuthor\tScore\tSource Database\n\
        103\t-\t88\t1\t2\tDoe J (1997)\t-\tBIOGRID\n117\t88\t-\t2\t1\tRoe K (2000)\t0.3\tBIOGRID\n";
    let mitab = "#ID Interactor A\tID Interactor B\tAlt IDs Interactor A\tAlt IDs Interactor B\t\
        Source Database\tConfidence Values\n1\t2\ta|b\tc|d\tpsi-mi:\"MI:0463\"(biogrid)\tscore:7\n";
    for text in [biogrid, mitab, "# time source target\n100 1 2\n101 2 1\n", "% t i j\n100 1 2\n"] {
        assert_eq!(edges(text, false).as_deref(), Ok("1>2:1 2>1:1"), "{text}");
    }
    assert_eq!(edges("% sym positive\n1 2 1\n2 1 2\n", false).unwrap(), "1>2:3 2>1:3");
    let two_kinds = "% bip unweighted\n1 1\n1 2\n2 1\n";
    assert_eq!(edges(two_kinds, true).unwrap(), "L1>R1:1 L1>R2:1 L2>R1:1");
}

#[test]
fn a_few_weighted_edges_are_not_taken_for_a_table_or_a_list() {
    assert_eq!(edges("1 2 1\n2 3 1\n3 1 1\n", true).unwrap(), "1>2:1 2>3:1 3>1:1");
    assert_eq!(edges("0,1,2\n1,2,3\n2,3,4\n", true).unwrap(), "0>1:2 1>2:3 2>3:4");
    assert_eq!(edges("1 2 5\n2 3\n", true).unwrap(), "1>2:5 2>3:1");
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
        ("0 1 0\n1 0 1\n0 1 0\n".into(), "line 1: this could be an adjacency table"),
        ("a,b,c\n0,2,0\n0,0,5\n0,0,0\n".into(), "line 2: this could be an adjacency table"),
        (",x,y\na,1,0\nb,1,1\nc,0,1\n".into(), "line 2: this could be an adjacency table"),
        ("1 0 0 1 1\n0 1 0 1 0\n".into(), "line 1: this could be an adjacency table"),
        ("b,a,name\n1,0,a\n0,1,b\n".into(), "line 1: an adjacency table must have a row for each"),
        (",a,b\na,0,n/a\nb,1,0\n".into(), "line 2: \"n/a\" is not a weight"),
        ("#node1\tnode2\tscore\na\tb\t\nb\tc\t1\n".into(), "line 2: the weight is missing"),
        ("0 1 2\n1 3\n2 3\n".into(), "line 1: this could be an adjacency list"),
        ("1 2 3 4\n2 1 3 4\n3 1 2 4\n4 1 2 3\n".into(), "this could be an adjacency"),
        ("1: 2 3\n2: 3\n".into(), "line 1: this could be an adjacency list"),
        ("b 2\na {}\n".into(), "the file ends before the last node's neighbours"),
        ("# time a b\n100 1 2\n".into(), "line 1: the column \"time\" holds no nodes"),
        ("time,a,b\n100,1,2\n".into(), "line 1: the column \"time\" holds no nodes"),
        ("source,target\na,b,0.5\nb,c,1\n".into(), "line 1: the header has 2 names for 3"),
        ("from,to,weight\na,b,1\na,c,1,5\n".into(), "line 3: 4 cells"),
        ("source,target\n".into(), "no line has an edge"),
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
