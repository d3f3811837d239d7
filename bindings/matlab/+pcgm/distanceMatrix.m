function D = distanceMatrix(items, varargin)
%DISTANCEMATRIX One number for each pair of many small problems, on all threads.
%   D = PCGM.DISTANCEMATRIX(ITEMS, NAME, VALUE, ...) takes a cell array of matrices. For i < j, D(i,j)
%   and D(j,i) are the energy of PCGM.GROMOVWASSERSTEIN(ITEMS{i}, ITEMS{j}). 'weights' is a cell array
%   with those of each item's nodes, or [] for equal ones.
%
%   With 'job', 'edit_distance' or 'common_subgraph' they are the distance of that job, or Inf if it is
%   proven to be above 'at_most'. 'labels' is then a cell array with those of each item's nodes.
%
%   D = PCGM.DISTANCEMATRIX(ITEMS, 'pairs', PAIRS) gives only an entry for each row of PAIRS, as for a
%   PARFOR loop.
%
%   Example:
%     ruler = @(n) abs((1:n)' - (1:n));
%     D = pcgm.distanceMatrix({ruler(5), ruler(6), ruler(9)});
%
%   See also PCGM.GROMOVWASSERSTEIN, PCGM.OPTIONS.
options = pcgm.internal.parseOptions(varargin);
isListed = isfield(options, 'pairs');
[pairs, options] = pcgm.internal.take(options, 'pairs', []);
[weights, options] = pcgm.internal.take(options, 'weights', cell(size(items)));
[labels, options] = pcgm.internal.take(options, 'labels', cell(size(items)));
if ~iscell(items)
    error('pcgm:invalid', 'items must be a cell array of matrices');
elseif ~iscell(weights) || numel(weights) ~= numel(items)
    error('pcgm:invalid', 'weights must be a cell array with an entry for each item');
elseif ~iscell(labels) || numel(labels) ~= numel(items)
    error('pcgm:invalid', 'labels must be a cell array with an entry for each item');
end
labels = pcgm.internal.numberedLabels(labels);
session = pcgm.internal.Session(options);
for k = 1:numel(items)
    if isempty(labels{k})
        session.call('add_item', items{k}, weights{k});
    elseif isempty(weights{k})
        session.call('add_labelled_item', items{k}, labels{k});
    else
        error('pcgm:invalid', 'no job takes both weights and labels');
    end
end
if isListed
    session.call('set_pairs', pairs);
    found = session.run('pair_distances');
else
    found = session.run('distance_matrix');
end
D = found.distances;
end
