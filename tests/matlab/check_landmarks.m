function check_landmarks()
%CHECK_LANDMARKS Landmark files, templates, and points across a match.
pair = pcgm.creature(1400);
S = pair.source;
T = pair.target;
points = [S.vertices([5 900], :); NaN(1, 3)];
pcgm.writeLandmarks('a.mrk.json', points, {'first', 'second', 'lost'});
landmarks = pcgm.readLandmarks('a.mrk.json');
assert(isequaln(landmarks.points, points) && isequal(landmarks.labels, {'first'; 'second'; 'lost'}));

match = pcgm.matchShapes(S.vertices, S.faces, T.vertices, T.faces);
carried = match.transfer(points);
assert(norm(carried(1:2, :) - match.images([5 900], :)) < 1e-9 && all(isnan(carried(3, :))));
found = pcgm.transferLandmarks({S, 'a.mrk.json'; {S.vertices, S.faces}, points}, T);
assert(norm(found.points(1:2, :) - carried(1:2, :)) < 1e-9 && all(found.bent));
refuses('invalid', 'landmarks(2)', @() pcgm.transferLandmarks({S, [points(1, :); 9 9 9]}, T));

pcgm.writePly('a.ply', S.vertices, S.faces);
batch = pcgm.transferFiles({'a.ply', 'a.mrk.json'}, {'gone.ply', 'a.ply'}, 'placed', 'format', 'tps');
assert(isequal(cellfun(@isempty, batch.errors), [false; true]) && exist('placed/a.tps', 'file'));
assert(norm(batch.points(1:2, :, 2) - points(1:2, :)) < 1e-3);
assert(all(batch.confidence(2, 1:2) > 0.9) && batch.confidence(2, 3) == 0 && ~any(batch.mirror_fits_better));

collection = pcgm.matchCollection([S, T, S], 'template', 2);
assert(collection.template_shape == 2 && isequal(collection.duplicate_of, [0; 0; 1]));
end
