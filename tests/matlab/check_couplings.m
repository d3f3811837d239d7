function check_couplings()
%CHECK_COUPLINGS Pairs counted from 1, projections, and matrices of energies.
x = [0; 0; 1; 4]; y = [4; 1; 0];
A = abs(x - x'); B = abs(y - y');
found = pcgm.gromovWasserstein(A, sparse(B), 'targetWeights', [1 1 2]);
assert(isequal(found.pairs, [1 3; 2 3; 3 2; 4 1]) && isequal(found.map, [3; 3; 2; 1]));
assert(found.energy < 1e-12 && isequal(full(found.coupling), [0 0 1; 0 0 1; 0 1 0; 1 0 0] / 4));
assert(isequal(found.project(y), x) && isequal(found.project(x', 'reverse', true), y));
smooth = pcgm.gromovWasserstein(x, y, 'metric', 'euclidean', 'epsilon', 10, 'mass', 0.5);
assert(nnz(smooth.coupling) == 12 && abs(sum(smooth.mass) - 0.5) < 1e-6);

plain = pcgm.gromovWasserstein(A, B);
D = pcgm.distanceMatrix({A, B, B}, 'weights', {[], [], [1 1 2]});
assert(D(2, 1) == plain.energy && plain.energy > 0.1 && D(1, 3) < 1e-12);
assert(pcgm.distanceMatrix({B, A, B}, 'pairs', [2 3]) == plain.energy);
bound = pcgm.convexityBound(A, B, 'mass', 1);
assert(bound.concave);

refuses('invalid', 'target_weights(2) is -1', @() pcgm.gromovWasserstein(A, B, 'targetWeights', [1 -1 2]));
refuses('invalid', 'items(2): A is 3', @() pcgm.distanceMatrix({A, y}));
refuses('invalid', 'each of the 3 target nodes', @() found.project(x));
end
