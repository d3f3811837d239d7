"""Runs each job of whichever pcgm is installed, in a folder with source.off and target.off."""

import numpy as np

import pcgm

X = np.random.default_rng(0).random((6, 2))
A = np.linalg.norm(X[:, None] - X, axis=2)
same = np.arange(6)
for found in (
    pcgm.match_graphs(A, A),
    pcgm.frank_wolfe(A, A, same),
    pcgm.concave_search(A, A, same),
    pcgm.solve_qap(A, -A),
    pcgm.solve_quadratic(-np.kron(A, A), (6, 6)),
    pcgm.linear_assignment(A),
    pcgm.gromov_wasserstein(A, A),
    pcgm.edit_distance(A, A),
    pcgm.common_subgraph(A, A),
    pcgm.match_points(X, 2 * X),
):
    assert (found.map == same).all(), found
assert pcgm.convexity_bound(A, A).concave
assert pcgm.distance_matrix([A, A])[0, 1] < 1e-12
assert (pcgm.match_many_graphs([A, A, A]).map(0, 2) == same).all()
assert (pcgm.match_many_points([X, 2 * X, X]).map(1, 2) == same).all()

V, F = pcgm.read_mesh("source.off")
size = np.ptp(V)
assert pcgm.match_shapes("source.off", "target.off").confidence > 0.5
assert pcgm.match_collection([(V, F), (V + 1, F)]).dissimilarity[0, 1] < 0.01
moved = pcgm.transfer_landmarks([((V, F), V[:3])], (V + 1, F)).points
assert np.allclose(moved, V[:3] + 1, atol=0.01 * size)
assert np.allclose(pcgm.align_scans((V, F), (V + 1, F)).transform[:3, 3], 1, atol=0.01 * size)
assert (pcgm.align_many_scans([(V, F), (V + 1, F)]).groups == 0).all()
print("passed")
