function check_points()
%CHECK_POINTS Transforms, groups and tables of candidates, counted from 1; and scans.
X = [mod((1:60)'.^2 * 0.377, 1), mod((1:60)'.^2 * 0.713, 1)];
Y = [2 * X(1:50, :) * [0 1; -1 0] + repmat([5 7], 50, 1); 6 + X(51:60, :)];
Y(51:60, :) = Y([53 58 51 60 57 52 59 54 56 55], :);
nearest = [mod(7 * (1:60)', 60) + 1, (1:60)', zeros(60, 1)];
match = pcgm.matchPoints(reshape(X, 60, 1, 2), Y, 'candidates', nearest, 'maxTurn', 100);
assert(isequal(match.map, [(1:50)'; zeros(10, 1)]) && isequal(match.groups, double(match.map > 0)));
assert(strcmp(match.model, 'similarity') && match.match_confidence > 0.99);
assert(norm(match.transform - [0 -2 5; 2 0 7; 0 0 1]) < 1e-6);
assert(isequal(match.transforms, match.transform));
empty = pcgm.matchPoints(zeros(0, 2), Y);
assert(isequal(size(empty.transforms), [3 3 0]));

pair = pcgm.creature(3000);
V = pair.target.vertices;
alignment = pcgm.alignScans(pair.target, V(:, [2 3 1]) + 1, 'samples', 1000);
assert(norm(alignment.transform - [0 1 0 1; 0 0 1 1; 1 0 0 1; 0 0 0 1]) < 0.01);
assert(alignment.confidence > 0.9);
alignment = pcgm.alignScans(V, 50 * V, 'samples', 1000, 'scale', 'remove');
assert(abs(alignment.scale - 50) < 0.1);
end
