function check_edits()
%CHECK_EDITS Labels as texts, edits counted from 1, and a search by distance.
chain = [0 1 0; 1 0 2; 0 2 0]; pair = sparse([0 2; 2 0]);
found = pcgm.editDistance(chain, pair, 'sourceLabels', 'NCO', 'targetLabels', {'S', 'C'}, 'editCosts', [1 2 1 4]);
assert(found.distance == 7 && found.optimal && isequal(found.map, [0; 2; 1]));
assert(isequal(found.edits.kind, {'delete_edge'; 'delete_node'; 'substitute_node'}));
assert(isequal([found.edits.source, found.edits.target, found.edits.cost], [1 2 0 0 4; 1 1 0 0 2; 3 3 1 1 1]));
same = pcgm.editDistance(chain, chain);
assert(same.distance == 0 && isempty(same.edits.kind) && isempty(same.edits.source));
common = pcgm.commonSubgraph(chain, pair, 'connected', true);
assert(isequal(common.common_edges, [2 3]) && common.lower_bound == 1);
match = pcgm.matchGraphs(ones(3), ones(3), 'source_labels', 'abc', 'target_labels', 'cab');
assert(isequal(match.map, [2; 3; 1]));

D = pcgm.distanceMatrix({chain, pair, chain}, 'job', 'edit_distance', 'labels', {'NCO', 'CS', 'NCN'}, 'at_most', 2);
assert(isequal(D(1, :), [0 Inf 1]));
refuses('invalid', 'edit_costs(2) is -1', @() pcgm.editDistance(chain, pair, 'edit_costs', [1 -1 1 1]));
refuses('invalid', 'all numbers or all texts', @() pcgm.editDistance(chain, pair, 'source_labels', 1:3, 'target_labels', 'ab'));
end
