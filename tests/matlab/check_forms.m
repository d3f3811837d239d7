function check_forms()
%CHECK_FORMS Shapes, paths and text in the forms that users hold them.
pair = pcgm.creature(1400);
[S, T] = deal(pair.source, pair.target);
few = {'starts', 4, 'metric', 'euclidean'};
expected = pcgm.matchShapes(S.vertices, S.faces, T.vertices, T.faces, few{:});
triangles = Triangles();
[triangles.Points, triangles.ConnectivityList] = deal(T.vertices, T.faces);
assert(isequal(pcgm.matchShapes(S, triangles, 'Starts', 4, 'METRIC', 'Euclidean'), expected));
prepared = pcgm.PreparedShape(triangles, few{:});
patch = struct('Vertices', S.vertices, 'Faces', S.faces);
assert(isequal(pcgm.matchShapes(patch, prepared, 'starts', 4), expected));
assert(isequal(pcgm.sampleKernel(S), pcgm.sampleKernel(S.vertices, S.faces)));
refuses('invalid', 'but is a struct', @() pcgm.matchShapes(struct('V', 1), T));

home = fullfile(pwd, 'home');
mkdir(fullfile(home, 'bones'));
setenv('HOME', home);
name = native2unicode(uint8([102 195 169 109 117 114 32 233 170 168]), 'UTF-8');
pcgm.writePly(['~/bones/' name '.ply'], S);
pcgm.writePly('~/bones/a.PLY', T.vertices, T.faces);
assert(isequal(pcgm.matchShapes(['~/bones/' name '.ply'], '~/bones/a.PLY', few{:}), expected));
study = pcgm.matchCollection('~/bones', 'out', '~/study');
direct = pcgm.matchCollection({T, S});
assert(isequal(study.dissimilarity, direct.dissimilarity));
assert(~isempty(strfind(fileread(fullfile(home, 'study', 'embedding.csv')), name)));
assert(isempty(setdiff(readdir('.'), {'.', '..', 'home'})));
refuses('io', [name '.off'], @() pcgm.readMesh([name '.off']));
refuses('io', 'no mesh file', @() pcgm.matchCollection('~/study/pairs'));

platforms = {
    'win64-mingw64', 'x86_64-pc-windows-gnu'
    'win64-MSVC170', 'x86_64-pc-windows-msvc'
    'x86_64-w64-mingw32', 'x86_64-pc-windows-gnu'
    'maci64-Clang', 'x86_64-apple-darwin'
    'maca64-Clang', 'aarch64-apple-darwin'
    'aarch64-apple-darwin23.4.0', 'aarch64-apple-darwin'
    'glnxa64-gcc', 'own'};
for row = platforms'
    assert(pcgm.internal.rustTarget(row{1}, 'own'), row{2});
end
end
