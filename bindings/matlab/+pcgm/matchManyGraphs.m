function found = matchManyGraphs(graphs, varargin)
%MATCHMANYGRAPHS A label for each node of many graphs, so that all maps between them agree.
%   FOUND = PCGM.MATCHMANYGRAPHS(GRAPHS, NAME, VALUE, ...) takes a cell array of square matrices, which
%   may differ in size, lack nodes and hold outliers. Two nodes match if they have the same label.
%
%   FOUND.labels            a cell for each graph, with the label of each node, or 0 for an outlier
%   FOUND.confidence        the same, with the probability that each label is right
%   FOUND.match_confidence  for each graph, the probability that most of its labels are right
%   FOUND.count             how many labels there are
%
%   With 'share', [K N], the result is the K-th of N shares of the pairs that the job begins with, as
%   bytes, for a PARFOR loop. 'known' takes a cell array of those, under the same options.
%
%   Example:
%     A = rand(12); A = A + A'; p = randperm(12);
%     found = pcgm.matchManyGraphs({A, A(p, p), A(1:10, 1:10)});
%
%   See also PCGM.MATCHMANYPOINTS, PCGM.MATCHGRAPHS, PCGM.OPTIONS.
found = pcgm.internal.runMany('match_many_graphs', graphs, pcgm.internal.parseOptions(varargin));
end
