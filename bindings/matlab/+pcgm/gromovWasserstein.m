function found = gromovWasserstein(A, B, varargin)
%GROMOVWASSERSTEIN A coupling of weighted nodes, from many starts.
%   FOUND = PCGM.GROMOVWASSERSTEIN(A, B, NAME, VALUE, ...) seeks the coupling T with the least sum of
%   (A(i,k) - B(j,l))^2 * T(i,j) * T(k,l). A is n-by-n and B is m-by-m, full or sparse. With 'metric',
%   their rows are points. 'source_weights' and 'target_weights' are equal by default. 'linear' and
%   'alpha' give the fused loss, 'mass' the partial one, and 'epsilon' smooths T afterwards.
%
%   FOUND.coupling         T, as a sparse matrix
%   FOUND.pairs, .mass     its entries
%   FOUND.energy           its loss
%   FOUND.map              the target that gets most of each source node, or 0
%   FOUND.confidence       the probability that no other coupling is the right one
%   FOUND.project(VALUES)  for each source node, the mean of the rows of VALUES at its targets;
%                          with 'reverse', true, the same for each target node
%
%   Example:
%     t = (1:30)'.^2 / 200; X = [t .* cos(t), t .* sin(t)]; Y = [X(1:2:end, [2 1]), ones(15, 1)];
%     found = pcgm.gromovWasserstein(X, Y, 'metric', 'euclidean');
%     onTarget = found.project(Y);
%
%   See also PCGM.DISTANCEMATRIX, PCGM.MATCHGRAPHS, PCGM.OPTIONS.
options = pcgm.internal.parseOptions(varargin);
found = pcgm.internal.once('gromov_wasserstein', options, 'set_affinities', A, B);
shape = [numel(found.source_mass), numel(found.target_mass)];
found.coupling = sparse(found.pairs(:, 1), found.pairs(:, 2), found.mass, shape(1), shape(2));
found.project = pcgm.internal.Project({found.pairs, found.mass, shape(1), shape(2)});
end
