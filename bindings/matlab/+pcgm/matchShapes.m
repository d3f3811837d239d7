function match = matchShapes(varargin)
%MATCHSHAPES A target vertex for every vertex of a mesh.
%   MATCH = PCGM.MATCHSHAPES(V1, F1, V2, F2, NAME, VALUE, ...) takes n-by-3 vertices and k-by-3
%   faces. F is [] for a point cloud. In place of either V and F may stand a struct with
%   vertices and faces, a TRIANGULATION, a file name or a PCGM.PREPAREDSHAPE.
%
%   MATCH.map                  the target vertex of each source vertex
%   MATCH.faces, .barycentric  the exact image, as a target face and weights of its corners
%   MATCH.transfer(POINTS)     where any k-by-3 points of the source lie on the target
%   MATCH.carry(VALUES)        a row for each source vertex, from one for each target vertex
%   MATCH.carryUv(UV)          k-by-3-by-2 UVs for the source's corners, from the target's
%   MATCH.reverse              map, faces and barycentric from the target to the source
%   MATCH.sample_pairs         the matched samples, whose energy is MATCH.energy
%   MATCH.mirrored             whether the map turns left into right
%   MATCH.confidence           the probability that the map is right
%   MATCH.runners_up           the next best maps; pass one as 'start' to have it refined
%   MATCH.source_report        what was repaired in the source; also MATCH.target_report
%
%   Both carry the other way with 'reverse', true. MATCH.carry interpolates doubles and singles;
%   integers, logicals and text are labels, and come from the nearest vertex. 'blend', true or false,
%   overrules that. 'fill' is what a vertex with no image gets, in place of NaN, 0 or ''.
%
%   Example:
%     pair = pcgm.creature(1500); S = pair.source; T = pair.target;
%     match = pcgm.matchShapes(S, T);
%
%   See also PCGM.READMESH, PCGM.PLOTMATCH, PCGM.PREPAREDSHAPE, PCGM.OPTIONS.
match = pcgm.internal.matchShapesOn(pcgm.internal.Session(), varargin);
end
