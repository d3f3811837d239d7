function check_bad_input()
%CHECK_BAD_INPUT Each mistake is an error with an identifier, and the session lives.
A = rand(4);
refuses('invalid', 'A is complex', @() pcgm.matchGraphs(A * 1i, A));
refuses('invalid', 'B is complex', @() pcgm.matchGraphs(A, sparse(A * 1i)));
refuses('invalid', 'class cell', @() pcgm.matchGraphs({A}, A));
refuses('invalid', 'class char', @() pcgm.matchGraphs('A', A));
refuses('invalid', 'class struct', @() pcgm.linearAssignment(struct()));
refuses('invalid', 'class function_handle', @() pcgm.linearAssignment(@sin));
refuses('invalid', 'more than 2 dimensions', @() pcgm.matchGraphs(rand(2, 2, 2), A));
refuses('invalid', 'must be square', @() pcgm.matchGraphs(A(1:3, :), A));
refuses('invalid', 'unknown option', @() pcgm.matchGraphs(A, A, 'sead', 1));
refuses('invalid', 'has no value', @() pcgm.matchGraphs(A, A, 'seed'));
refuses('invalid', 'name-value', @() pcgm.matchGraphs(A, A, 1, 2));
refuses('invalid', 'must be text', @() pcgm.matchGraphs(A, A, 'matching', ['a'; 'b']));
refuses('invalid', '"100%s"', @() pcgm.matchGraphs(A, A, 'matching', '100%s'));
refuses('invalid', 'function handle', @() pcgm.matchGraphs(A, A, 'progress', 1));
refuses('invalid', 'fixed(1, 1) is 0', @() pcgm.matchGraphs(A, A, 'fixed', [0 1]));
refuses('invalid', 'dimension is -1', @() pcgm.convexityBound(A, A, -1));
refuses('invalid', 'shape must be', @() pcgm.solveQuadratic(A, 4));
refuses('invalid', 'a shape is missing', @() pcgm.matchShapes(A(:, 1:3), [1 2 3], A));
refuses('invalid', 'F(1, 1) is 0', @() pcgm.matchShapes(A(:, 1:3), [0 1 2], A(:, 1:3), []));
refuses('invalid', 'shape 2 must be', @() pcgm.matchCollection({{A, []}, A}));
refuses('invalid', 'uint8', @() pcgm.matchCollection({}, 'known', A));
refuses('io', 'none.off', @() pcgm.readMesh('none.off'));
refuses('out_of_memory', 'TB', @() pcgm.frankWolfe(speye(1e6), speye(1e6)));
refuses('out_of_order', 'affinities', @() solve(pcgm.Solver()));
refuses('invalid', 'no command', @() pcgm.internal.gateway());
refuses('stale', 'deleted', @() pcgm.internal.gateway('start', 'x', 'match_graphs'));
match = pcgm.linearAssignment([9 1; 1 9]);
assert(isequal(match.map, [2; 1]));
end
