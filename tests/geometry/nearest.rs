use pcgm::Run;
use pcgm::internal::{Point, PointTree, normal, stream};

#[test]
fn the_tree_agrees_with_brute_force() {
    let mut random = stream(3, 0);
    let mut draw = || Point::from_fn(|_, _| (4.0 * normal(&mut random)).round());
    for count in [1, 5, 13, 700] {
        let points: Vec<Point> = (0..count).map(|_| draw()).collect();
        let (tree, mut found) = (PointTree::new(&points, &Run::serial()).unwrap(), Vec::new());
        for query in (0..50).map(|_| draw()) {
            let mut truth: Vec<f64> = points.iter().map(|p| (p - query).norm_squared()).collect();
            truth.sort_by(f64::total_cmp);
            truth.truncate(8);
            tree.several_nearest(&query, 8, &mut found);
            let squared = |point: u32| (points[point as usize] - query).norm_squared();
            assert_eq!(found.iter().map(|near| squared(near.0)).collect::<Vec<_>>(), truth);
            assert_eq!(squared(tree.nearest(&query).0), truth[0]);
        }
    }
}
