function check_shapes()
%CHECK_SHAPES Prepared shapes, files, plots and collections.
pair = pcgm.creature(1400);
S = pair.source;
T = pair.target;
match = pcgm.matchShapes(S.vertices, S.faces, T.vertices, int32(T.faces));
target = pcgm.PreparedShape(T.vertices, T.faces);
solver = pcgm.Solver();
assert(isequal(solver.matchShapes(S.vertices, S.faces, target), match));
assert(isequal(target.Report, match.target_report));
delete(target);
refuses('stale', 'deleted', @() pcgm.matchShapes(S.vertices, S.faces, target));

figure('Visible', 'off');
drawn = pcgm.plotMatch(S.vertices, S.faces, T.vertices, T.faces, match);
colours = get(drawn, 'FaceVertexCData');
assert(isequal(colours{1}, colours{2}(match.map, :)));
drawn = pcgm.plotMatch(rand(3, 2), [], [0 0; 1 1], [], [2 0 1]);
assert(isequal(get(drawn(1), 'CData'), [1 1 0; 0.7 0.7 0.7; 0 0 0]));

pcgm.writePly('target.ply', T.vertices, T.faces, colours{2});
shapes = {{S.vertices, S.faces}, 'target.ply', struct('vertices', -S.vertices, 'faces', S.faces)};
whole = pcgm.matchCollection(shapes);
assert(xor(whole.mirrored(1), whole.mirrored(3)) || whole.dissimilarity(1, 3) < 0.01);
pairs = nchoosek(1:3, 2);
parts = cell(1, 2);
parfor k = 1:2
    parts{k} = pcgm.matchPairs(shapes, pairs(k:2:end, :), 'threads', 1);
end
merged = pcgm.matchCollection(shapes, 'known', parts, 'out', 'study', 'groups', [1 1 2]);
assert(merged.computed == 0 && isequal(merged.dissimilarity, whole.dissimilarity));
assert(~isempty(strfind(fileread('study/embedding.csv'), 'target.ply,')));
refuses('invalid', 'pairs(1) is (1, 4)', @() pcgm.matchPairs(shapes, [1 4]));
end
