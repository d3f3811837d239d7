function [A, vertices] = sampleKernel(varargin)
%SAMPLEKERNEL The affinities of farthest-point samples of a mesh.
%   [A, VERTICES] = PCGM.SAMPLEKERNEL(V, F, NAME, VALUE, ...) scales the mesh to area 1. It reads the
%   options 'samples' (100), 'metric' ('geodesic') and 'kernel' ('distance').
%
%   Example:
%     pair = pcgm.creature(1500); S = pair.source; T = pair.target;
%     A = pcgm.sampleKernel(S.vertices, S.faces, 'samples', 50);
%
%   See also PCGM.CONVEXITYBOUND, PCGM.MATCHGRAPHS.
[shape, given] = pcgm.internal.takeMesh(varargin);
options = pcgm.internal.parseOptions(given);
kernel = pcgm.internal.once('sample_kernel', options, 'set_mesh', 0, shape{:});
A = kernel.matrix;
vertices = kernel.vertices;
end
