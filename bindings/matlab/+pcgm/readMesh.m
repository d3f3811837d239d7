function [V, F] = readMesh(path, varargin)
%READMESH Read an OFF, OBJ, PLY, STL, PCD or XYZ file.
%   [V, F] = PCGM.READMESH(PATH) gives n-by-3 vertices, in the file's own order, and k-by-3 faces.
%
%   Example:
%     pair = pcgm.creature(1500); S = pair.source; T = pair.target;
%     file = [tempname '.ply'];
%     pcgm.writePly(file, S.vertices, S.faces, rand(size(S.vertices)));
%     [V, F] = pcgm.readMesh(file);
%     delete(file)
%
%   See also PCGM.MATCHSHAPES, PCGM.WRITEPLY.
options = pcgm.internal.parseOptions(varargin);
found = pcgm.internal.once('read_mesh', options, 'set_path', pcgm.internal.expandPath(path));
V = found.vertices;
F = found.faces;
end
