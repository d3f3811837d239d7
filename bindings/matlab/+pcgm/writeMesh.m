function writeMesh(path, varargin)
%WRITEMESH Write a PLY, OBJ, OFF or STL file, as the name says.
%   PCGM.WRITEMESH(PATH, V, F, NAME, VALUE, ...) takes a shape in any of the forms of
%   PCGM.MATCHSHAPES. What the format cannot hold is an error.
%
%   'colours'  n-by-3: integers up to 255, or reals up to 1. NaN is grey
%   'uv'       k-by-3-by-2, for each corner of each face; or n-by-2, for each vertex
%   'texture'  the path of their image. An OBJ file names it in a .mtl file beside it
%
%   PCGM.WRITEMESH(PATH, V, F, APPEARANCE) takes these as the struct that PCGM.READMESH gives, and
%   PCGM.WRITEMESH(PATH, V, F, COLOURS, UV) takes the first two in order. [] stands for none.
%
%   Example:
%     pair = pcgm.creature(1500); S = pair.source; T = pair.target;
%     match = pcgm.matchShapes(S, T);
%     file = [tempname '.obj'];
%     pcgm.writeMesh(file, S, 'colours', match.carry(rand(size(T.vertices))));
%     delete(file)
%
%   See also PCGM.READMESH, PCGM.MATCHSHAPES.
[shape, given] = pcgm.internal.takeMesh(varargin);
options = struct('colours', [], 'uv', [], 'texture', '');
for name = {'colours', 'uv'}
    if ~isempty(given) && isnumeric(given{1})
        options.(name{1}) = given{1};
        given(1) = [];
    end
end
options = pcgm.internal.parseOptions(given, '', options);
names = fieldnames(options);
if numel(names) > 3
    error('pcgm:invalid', 'writeMesh takes colours, uv and texture, but not %s', names{4});
elseif isempty(options.texture)
    options.texture = '';
end
session = pcgm.internal.Session();
session.call('write_mesh', pcgm.internal.expandPath(path), shape{:}, options.colours, ...
    pcgm.internal.uvRows(options.uv), pcgm.internal.expandPath(options.texture));
end
