function [V, F, appearance] = readMesh(path, varargin)
%READMESH Read an OFF, OBJ, PLY, STL, PCD or XYZ file.
%   [V, F] = PCGM.READMESH(PATH) gives n-by-3 vertices, in the file's own order, and k-by-3 faces.
%
%   [V, F, APPEARANCE] = PCGM.READMESH(PATH) also gives these, each empty if the file has none:
%
%   APPEARANCE.colours  n-by-3: each vertex's red, green and blue, from 0 to 1
%   APPEARANCE.uv       k-by-3-by-2: the u and v at each corner of each face
%   APPEARANCE.texture  the path of their image, if the file names exactly one
%
%   Example:
%     pair = pcgm.creature(1500); S = pair.source; T = pair.target;
%     file = [tempname '.ply'];
%     pcgm.writePly(file, S.vertices, S.faces, rand(size(S.vertices)));
%     [V, F] = pcgm.readMesh(file);
%     delete(file)
%
%   See also PCGM.MATCHSHAPES, PCGM.WRITEMESH.
options = pcgm.internal.parseOptions(varargin);
found = pcgm.internal.once('read_mesh', options, 'set_path', pcgm.internal.expandPath(path));
V = found.vertices;
F = found.faces;
appearance = struct('colours', found.colours, 'uv', pcgm.internal.uvCorners(found.uv), ...
    'texture', found.texture);
end
