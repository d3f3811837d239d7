function check_carrying()
%CHECK_CARRYING Values, labels and UVs across a match, their files, and the plot.
pair = pcgm.creature(1400);
S = pair.source;
T = pair.target;
match = pcgm.matchShapes(S, T, 'starts', 20);
count = size(T.vertices, 1);
near = @(a, b) isequal(size(a), size(b)) && max(abs(a(:) - b(:))) < 1e-6;
assert(near(match.carry(T.vertices), match.images));
stacked = match.carry(single(cat(3, T.vertices, -T.vertices)));
assert(isa(stacked, 'single') && near(stacked, cat(3, match.images, -match.images)));
assert(isequal(match.carry(int32(1:count)), int32(match.map)));
assert(isequal(match.carry((1:count)', 'blend', false), match.map));
assert(isequal(match.carry(uint16(1:size(S.vertices, 1)), 'reverse', true), uint16(match.reverse.map)));
bytes = uint8(randi(255, count, 3));
assert(isequal(match.carry(bytes, 'blend', true), uint8(match.carry(double(bytes)))));
refuses('invalid', 'reverse', @() match.carry(S.vertices));

gappy = match;
[gappy.map(2), gappy.faces(2)] = deal(0);
carry = pcgm.internal.Carry(gappy, 'carry');
names = carry(cellstr(num2str((1:count)')));
assert(str2double(names{1}) == match.map(1) && isempty(names{2}));
assert(isequal(find(isnan(carry(T.vertices(:, 1)))), 2));
painted = carry(bytes, 'fill', [9 8 7]);
assert(isequal(painted(2, :), uint8([9 8 7])));

corners = @(values, F) reshape(values(F, :), [], 3, 2);
uv = match.carryUv(corners(T.vertices(:, 1:2), T.faces));
assert(isequal(uv, match.carryUv(T.vertices(:, 1:2))));
assert(mean(abs(uv(:) - reshape(match.images(S.faces, 1:2), [], 1)) < 1e-9) > 0.99);
colours = rand(size(S.vertices));
pcgm.writeMesh('a.obj', S, 'colours', colours, 'uv', uv, 'texture', 'skin.png');
[V, F, look] = pcgm.readMesh('a.obj');
assert(isequal({V, F, look.colours, look.uv}, {S.vertices, S.faces, colours, uv}));
pcgm.writeMesh('a.ply', V, F, look);
[~, ~, again] = pcgm.readMesh('a.ply');
assert(near(again.uv, uv) && endsWith(again.texture, 'skin.png'));
pcgm.writeMesh('a.off', V, F);
[~, ~, plain] = pcgm.readMesh('a.off');
assert(all(structfun(@isempty, plain)));
pcgm.writeMesh('a.stl', V, F, plain);
refuses('invalid', 'STL cannot hold colours', @() pcgm.writeMesh('a.stl', V, F, colours));
refuses('invalid', 'not color', @() pcgm.writeMesh('a.ply', V, F, 'color', colours));

figure('Visible', 'off');
turn = [0 1 0; 0 0 1; 1 0 0];
same = struct('map', 1:size(V, 1), 'confidence', 0.5);
drawn = pcgm.plotMatch(V, F, V * turn, F, same);
[areas, shown] = deal(get(drawn, 'Parent'), get(drawn, 'Vertices'));
assert(strcmp(get(get(areas{1}, 'Title'), 'String'), 'source (confidence 0.50)'));
up = V \ shown{1}(:, 2);
assert(up(2) > 0.9 && near(shown{:}));
assert(strcmp(get(areas{2}, 'Visible'), 'on') && strcmp(get(get(areas{2}, 'YLabel'), 'String'), 'up'));
drawn = pcgm.plotMatch(S, T, match, zeros(size(match.map)));
assert(near(unique(get(drawn(1), 'FaceVertexCData'), 'rows'), [200 30 35] / 255));
end
