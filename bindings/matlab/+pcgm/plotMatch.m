function drawn = plotMatch(varargin)
%PLOTMATCH Show two shapes side by side in matching colours.
%   PCGM.PLOTMATCH(V1, F1, V2, F2, MATCH) colours the target by position, with a checkerboard if it
%   is a mesh, and each source vertex as its partner. Unmatched ones are grey. Shapes in space are
%   turned, in their own units, to stand upright and show the same side. The source's title has the
%   confidence. F is [] for points, which may be 2-D. MATCH is a result or a map.
%
%   PCGM.PLOTMATCH(..., VALUES) colours the source by a value from 0 to 1 for each vertex instead,
%   from red to blue. DRAWN = PCGM.PLOTMATCH(...) returns the two graphics objects.
%
%   Example:
%     pair = pcgm.creature(1500); S = pair.source; T = pair.target;
%     pcgm.plotMatch(S.vertices, S.faces, T.vertices, T.faces, pair.truth);
%
%   See also PCGM.MATCHSHAPES, PCGM.MATCHPOINTS.
[source, given] = pcgm.internal.takeMesh(varargin);
[target, given] = pcgm.internal.takeMesh(given);
if isempty(given) || numel(given) > 2
    error('pcgm:invalid', 'two shapes and a match are needed');
end
[V1, F1, V2, F2, match] = deal(source{:}, target{:}, given{1});
caption = captionOf(match);
if isstruct(match)
    match = match.map;
end
map = double(match(:));
if numel(map) ~= size(V1, 1) || ~all(ismember(map, 0:size(V2, 1)))
    error('pcgm:invalid', 'the map must hold a row of V2, or 0, for each row of V1');
end
V1 = inSpace(V1);
V2 = inSpace(V2);
names = {'x', 'y'};
if any(V1(:, 3)) || any(V2(:, 3))
    [V1, V2] = turned({V1, F1}, {V2, F2}, map);
    names = {'across', 'up'};
end
colours = coloursOf(V2, F2);
choices = [0.7 0.7 0.7; colours];
carried = choices(map + 1, :);
if numel(given) == 2
    carried = heat(given{2}, numel(map));
end
both = [draw(1, caption, V1, F1, carried, names), draw(2, 'target', V2, F2, colours, names)];
if numel(given) == 2
    area = get(both(1), 'Parent');
    colormap(area, heat(linspace(0, 1, 64), 64));
    caxis(area, [0 1]);
    colorbar('peer', area, 'SouthOutside');
end
if nargout > 0
    drawn = both;
end
end

function caption = captionOf(match)
caption = 'source';
for name = {'match_confidence', 'confidence'}
    if isfield(match, name{1}) && isscalar(match.(name{1}))
        caption = sprintf('source (confidence %.2f)', match.(name{1}));
        return
    end
end
end

function V = inSpace(V)
V = [full(double(V)), zeros(size(V, 1), 3)];
V = V(:, 1:3);
V(~isfinite(V)) = NaN;
end

function colours = coloursOf(V, F)
offsets = V - min(V, [], 1);
colours = offsets ./ max(max(offsets, [], 1), realmin);
if ~isempty(F)
    % Only vertices have colours, so a square must span several.
    edges = sqrt(sum((V(F(:, 1), :) - V(F(:, 2), :)) .^ 2, 2));
    side = max(norm(max(offsets, [], 1)) / 20, 5 * median([0; edges(~isnan(edges))]));
    waves = prod(sin(pi * offsets(:, 1:2) / side), 2);
    colours = (0.25 + 0.75 * colours) .* (0.8 + 0.2 * tanh(5 * waves));
end
end

function colours = heat(values, count)
if ~isnumeric(values) || numel(values) ~= count || any(values(:) < 0 | values(:) > 1)
    error('pcgm:invalid', 'values must hold a number from 0 to 1 for each row of V1');
end
scale = [200 30 35; 245 130 70; 255 235 160; 165 210 230; 65 125 200] / 255;
colours = interp1(linspace(0, 1, 5), scale, double(values(:)));
colours(isnan(colours)) = 0.7;
end

function [V1, V2] = turned(source, target, map)
session = pcgm.internal.Session();
session.setShapes({source, target});
session.call('set_vertex_map', map, [], [], 0);
found = session.run('viewpoints');
V1 = source{1} * found.turns(1:3, :)';
V2 = target{1} * found.turns(4:6, :)';
end

function drawn = draw(place, caption, V, F, colours, names)
area = subplot(1, 2, place);
cla(area, 'reset');
if isempty(F)
    drawn = scatter3(area, V(:, 1), V(:, 2), V(:, 3), 20, colours, 'filled');
else
    % Not every renderer hides what lies behind, so the nearest faces come last.
    [~, order] = sort(V(F(:, 1), 3) + V(F(:, 2), 3) + V(F(:, 3), 3));
    drawn = patch('Parent', area, 'Vertices', V, 'Faces', double(F(order, :)), ...
        'FaceVertexCData', colours, 'FaceColor', 'interp', 'EdgeColor', 'none');
end
view(area, 2);
axis(area, 'equal', 'tight');
% Few ticks, so that their numbers stay apart along a short side too.
limits = [get(area, 'XLim'); get(area, 'YLim')];
least = max(diff(limits, 1, 2)) / 7;
steps = [1 2 5 10] * 10 ^ floor(log10(least));
step = steps(find(steps >= least, 1));
ticks = @(k) step * (ceil(limits(k, 1) / step):floor(limits(k, 2) / step)) + 0;
set(area, 'XTick', ticks(1), 'YTick', ticks(2));
xlabel(area, names{1});
ylabel(area, names{2});
title(area, caption);
end
