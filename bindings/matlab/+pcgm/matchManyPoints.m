function found = matchManyPoints(sets, varargin)
%MATCHMANYPOINTS A label for each point of many sets, so that all maps between them agree.
%   FOUND = PCGM.MATCHMANYPOINTS(SETS, NAME, VALUE, ...) takes a cell array of n-by-d points, whatever
%   their position, turn and size. The result, 'share' and 'known' are those of PCGM.MATCHMANYGRAPHS.
%
%   Example:
%     X = rand(20, 2); sets = {X, X(1:16, :) * [0 1; -1 0], [2 * X; rand(3, 2)]}; shares = cell(1, 2);
%     parfor k = 1:2
%         shares{k} = pcgm.matchManyPoints(sets, 'share', [k 2]);
%     end
%     found = pcgm.matchManyPoints(sets, 'known', shares);
%
%   See also PCGM.MATCHMANYGRAPHS, PCGM.MATCHPOINTS, PCGM.OPTIONS.
found = pcgm.internal.runMany('match_many_points', sets, pcgm.internal.parseOptions(varargin));
end
