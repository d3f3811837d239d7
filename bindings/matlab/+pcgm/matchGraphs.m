function match = matchGraphs(A, B, varargin)
%MATCHGRAPHS The best map between two graphs, from many starts.
%   MATCH = PCGM.MATCHGRAPHS(A, B, NAME, VALUE, ...) matches the nodes of the n-by-n affinity
%   matrix A to those of the m-by-m matrix B. Both may be of any real class, or sparse.
%
%   MATCH.map          the target of each source node, or 0 if it has none
%   MATCH.energy       the energy of that map
%   MATCH.stop_reason  'converged', or 'time_limit' or 'cancelled' with the best map so far
%   MATCH.scale, MATCH.tolerance  as in PCGM.MATCHPOINTS for a partial matching, or else NaN
%
%   Example:
%     A = abs((1:8)'.^2 - (1:8).^2); order = [3 1 2 8 7 4 6 5];
%     match = pcgm.matchGraphs(A(order, order), A, 'seed', 1);
%     disp(match.map')
%
%   See also PCGM.OPTIONS, PCGM.FRANKWOLFE, PCGM.SOLVER.
options = pcgm.internal.withLabels(pcgm.internal.parseOptions(varargin));
match = pcgm.internal.once('match_graphs', options, 'set_affinities', A, B);
end
