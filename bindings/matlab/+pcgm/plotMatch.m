function drawn = plotMatch(varargin)
%PLOTMATCH Show two shapes side by side in matching colours.
%   PCGM.PLOTMATCH(V1, F1, V2, F2, MATCH) colours the target by position, and each source vertex as
%   its partner. Unmatched ones are grey. F is [] for points, which may be 2-D. MATCH is a result or
%   a map. DRAWN = PCGM.PLOTMATCH(...) returns the two graphics objects.
%
%   Example:
%     pair = pcgm.creature(1500); S = pair.source; T = pair.target;
%     pcgm.plotMatch(S.vertices, S.faces, T.vertices, T.faces, pair.truth);
%
%   See also PCGM.MATCHSHAPES, PCGM.MATCHPOINTS.
[source, given] = pcgm.internal.takeMesh(varargin);
[target, given] = pcgm.internal.takeMesh(given);
if numel(given) ~= 1
    error('pcgm:invalid', 'two shapes and a match are needed');
end
[V1, F1, V2, F2, match] = deal(source{:}, target{:}, given{1});
if isstruct(match)
    match = match.map;
end
map = double(match(:));
if numel(map) ~= size(V1, 1) || ~all(ismember(map, 0:size(V2, 1)))
    error('pcgm:invalid', 'the map must hold a row of V2, or 0, for each row of V1');
end
V1 = inSpace(V1);
V2 = inSpace(V2);
low = min(V2, [], 1);
colours = (V2 - low) ./ max(max(V2, [], 1) - low, realmin);
choices = [0.7 0.7 0.7; colours];
both = [draw(1, 'source', V1, F1, choices(map + 1, :)), draw(2, 'target', V2, F2, colours)];
if nargout > 0
    drawn = both;
end
end

function V = inSpace(V)
V = [full(double(V)), zeros(size(V, 1), 3)];
V = V(:, 1:3);
V(~isfinite(V)) = NaN;
end

function drawn = draw(place, name, V, F, colours)
area = subplot(1, 2, place);
cla(area);
if isempty(F)
    drawn = scatter3(area, V(:, 1), V(:, 2), V(:, 3), 20, colours, 'filled');
else
    drawn = patch('Parent', area, 'Vertices', V, 'Faces', double(F), ...
        'FaceVertexCData', colours, 'FaceColor', 'interp', 'EdgeColor', 'none');
end
view(area, 2 + any(V(:, 3)));
axis(area, 'equal', 'tight', 'off');
title(area, name);
end
