use pcgm::Run;
use pcgm::internal::multiply;

use crate::reference::*;

#[test]
fn products_of_any_shape_and_orientation_match_the_definition() {
    let (random, run) = (&mut random(0), Run::serial());
    for (rows, depth, cols) in
        [(2, 2, 2), (3, 9, 8), (9, 4, 8), (9, 8, 1), (6, 7, 8), (0, 3, 2), (20, 31, 17)]
    {
        let (left, right) = (uniform(rows, depth, random), uniform(depth, cols, random));
        let (left_t, right_t) = (left.transposed().unwrap(), right.transposed().unwrap());
        for product in [
            multiply(&left, &right, &run),
            multiply(&left, right_t.t(), &run),
            multiply(left_t.t(), &right, &run),
            multiply(left_t.t(), right_t.t(), &run),
        ] {
            for (at, &found) in product.unwrap().values().iter().enumerate() {
                assert_close(
                    found,
                    (0..depth).map(|k| left[(at / cols, k)] * right[(k, at % cols)]).sum(),
                );
            }
        }
    }
}
