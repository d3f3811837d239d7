function writePly(path, varargin)
%WRITEPLY Write a mesh, perhaps with a colour for each vertex.
%   PCGM.WRITEPLY(PATH, V, F) takes a shape in any of the forms of PCGM.MATCHSHAPES.
%   PCGM.WRITEPLY(PATH, V, F, COLOURS) takes n-by-3 colours: integers up to 255, or reals up to 1.
%
%   Example:
%     pair = pcgm.creature(1500); S = pair.source; T = pair.target;
%     file = [tempname '.ply'];
%     pcgm.writePly(file, S.vertices, S.faces, rand(size(S.vertices)));
%     delete(file)
%
%   See also PCGM.READMESH, PCGM.PLOTMATCH.
[shape, colours] = pcgm.internal.takeMesh(varargin);
session = pcgm.internal.Session();
session.call('write_ply', pcgm.internal.expandPath(path), shape{:}, colours{:});
end
