function alignment = alignScans(source, target, varargin)
%ALIGNSCANS The rigid motion between two raw scans.
%   ALIGNMENT = PCGM.ALIGNSCANS(SOURCE, TARGET, NAME, VALUE, ...) lays SOURCE on TARGET, in any pose
%   and at partial overlap. Each is n-by-3 points, {V, F}, a struct with vertices and faces, a
%   pointCloud, a triangulation or a file name. Both must be in the same units, unless
%   'scale' is 'remove'.
%
%   ALIGNMENT.transform   the 4-by-4 matrix that takes a source point [x; y; z; 1] onto the target
%   ALIGNMENT.scale       how many times larger the target is
%   ALIGNMENT.overlap     the share of the source that then lies on the target
%   ALIGNMENT.rmse        the root mean square distance of that share from the target's points
%   ALIGNMENT.confidence  the probability that the motion is right
%
%   Example:
%     pair = pcgm.creature(3000); V = pair.target.vertices;
%     alignment = pcgm.alignScans(V, V(:, [2 3 1]) + 1);
%
%   See also PCGM.MATCHPOINTS, PCGM.READMESH, PCGM.OPTIONS.
scans = {pcgm.internal.takeScan(source), pcgm.internal.takeScan(target)};
session = pcgm.internal.Session(pcgm.internal.parseOptions(varargin));
session.setShapes(scans);
alignment = session.run('align_scans');
end
