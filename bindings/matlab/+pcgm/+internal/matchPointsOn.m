function match = matchPointsOn(session, X, Y)
%MATCHPOINTSON Match two point sets with the options that SESSION has.
session.call('set_points', rowsOf(X), rowsOf(Y));
match = session.run('match_points');
side = size(match.transform, 1);
match.transforms = permute(reshape(match.transforms', side, side, []), [2 1 3]);
end

function points = rowsOf(points)
% OpenCV's n-by-1-by-d points as n-by-d.
if ndims(points) == 3 && size(points, 2) == 1
    points = reshape(points, size(points, 1), size(points, 3));
end
end
