use pcgm::{Error, Mesh, Mirror, Options, Scale, match_collection, match_pairs};

use crate::lumps::*;

#[test]
fn no_shape_one_shape_and_twins_give_an_ordinary_result() {
    for count in [0, 1, 2, 3] {
        let found = match_collection(&vec![lump(0.0); count], &Options::default()).unwrap();
        assert_eq!((found.embedding.rows(), found.embedding.cols()), (count, 2));
        assert!(found.dissimilarity.values().iter().all(|&distance| distance < 1e-6));
        assert_eq!(found.mirrored, vec![false; count]);
    }
}

#[test]
fn bad_input_is_named() {
    let (two, plain) = (series(2), Options::default);
    let giant = [lump(0.0), moved(&lump(0.0), 1e9, 1)];
    let cases = [
        (match_collection(&[lump(0.0), Mesh::default()], &plain()).err(), "shapes[1]"),
        (
            match_collection(&two, &Options { landmarks: vec![[0, 0]], ..plain() }).err(),
            "landmarks",
        ),
        (
            match_collection(&two, &Options { mirror: Some(Mirror::Require), ..plain() }).err(),
            "mirror",
        ),
        (match_collection(&two, &Options { samples: Some(70_000), ..plain() }).err(), "samples"),
        (match_collection(&giant, &Options { scale: Some(Scale::Keep), ..plain() }).err(), "units"),
        (match_collection(&two, &plain()).unwrap().motion(0, 2).err(), "(0, 2)"),
        (match_pairs(&two, &[[0, 1], [1, 2]], &plain()).err(), "pairs[1]"),
        (match_pairs(&two, &[[1, 1]], &plain()).err(), "pairs[0]"),
    ];
    for (error, words) in cases {
        assert!(matches!(&error, Some(Error::Invalid(text)) if text.contains(words)), "{error:?}");
    }
}

#[test]
fn a_collection_that_cannot_fit_is_refused_at_once() {
    let refused = match_collection(&vec![Mesh::default(); 1_000_000], &Options::default());
    assert!(matches!(refused, Err(Error::OutOfMemory(_))));
}
