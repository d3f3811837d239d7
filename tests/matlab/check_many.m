function check_many()
%CHECK_MANY Labels and groups counted from 1, in cells and pages, and shares of the work.
k = (1:14)'; X = [sin(k .^ 2), cos(k .^ 3)];
sets = {X, flipud(X) * [0 1; -1 0], [X(3:end, :); 5 5], zeros(0, 2)};
found = pcgm.matchManyPoints(sets);
assert(isequal(found.labels, {k; flipud(k); [k(3:end); 0]; zeros(0, 1)}) && found.count == 14);
assert(min(found.confidence{2}) > 0.9 && found.confidence{3}(end) == 0);
shares = arrayfun(@(share) {pcgm.matchManyPoints(sets, 'share', [share 8])}, 1:8);
assert(isequal(pcgm.matchManyPoints(sets, 'known', shares), found));
% With no time for pairs, only those that are known can give labels.
hurried = pcgm.matchManyPoints(sets, 'known', shares, 'time_limit', 0);
assert(isequal(hurried.labels{2}, flipud(k)));

A = sin(k * k' + (k + k') .^ 3);
found = pcgm.matchManyGraphs({A, sparse(rot90(A, 2)), A(1:12, 1:12)});
assert(isequal(found.labels, {k; flipud(k); k(1:12)}));
none = pcgm.matchManyGraphs({});
assert(isempty(none.labels) && none.count == 0);
refuses('invalid', 'graphs(2)', @() pcgm.matchManyGraphs({A, X}));
refuses('invalid', 'share must be', @() pcgm.matchManyGraphs({A}, 'share', [3 2]));

pair = pcgm.creature(3000); V = pair.target.vertices;
poses = pcgm.alignManyScans({V, V(:, [2 3 1]) + 1, V(1:2, :), V - 2}, 'samples', 1000);
assert(isequal(poses.groups, [1; 1; 0; 1]) && isequal(size(poses.transforms), [4 4 4]));
assert(norm(poses.transforms(:, :, 2) - [0 0 1 -1; 1 0 0 -1; 0 1 0 -1; 0 0 0 1]) < 0.02);
end
