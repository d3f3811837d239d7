function match = matchPoints(X, Y, varargin)
%MATCHPOINTS Match two point sets that have outliers.
%   MATCH = PCGM.MATCHPOINTS(X, Y, NAME, VALUE, ...) matches the rows of X (n-by-d) to those of Y
%   (m-by-d), whatever their position, turn and size.
%
%   MATCH.map               the target of each source point, or 0 for an outlier
%   MATCH.confidence        for each, the probability that its match is right
%   MATCH.match_confidence  the probability that the match as a whole is right
%   MATCH.transform         the matrix that takes a source point [x; y; 1] onto the target
%   MATCH.model             'rigid', 'similarity', 'affine', 'homography', 'smooth' or 'epipolar'
%   MATCH.fundamental       for 'epipolar', the matrix F with [y 1] * F * [x 1]' = 0
%   MATCH.groups            for each source point the object that it moves with, or 0
%   MATCH.transforms        (:, :, k) is the transform of group k
%   MATCH.scale             how many times larger the target is
%   MATCH.mirrored          whether the matched points are a mirror image
%
%   Example:
%     X = rand(30, 2); Y = [X(1:25, :) * [0 1; -1 0]; rand(5, 2)];
%     match = pcgm.matchPoints(X, Y);
%
%   See also PCGM.PLOTMATCH, PCGM.OPTIONS, PCGM.SOLVER.
session = pcgm.internal.Session(pcgm.internal.parseOptions(varargin));
match = pcgm.internal.matchPointsOn(session, X, Y);
end
