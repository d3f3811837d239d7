function collection = matchCollection(shapes, varargin)
%MATCHCOLLECTION Match all pairs of k shapes, and give their shape space.
%   COLLECTION = PCGM.MATCHCOLLECTION(SHAPES, NAME, VALUE, ...) takes a folder of meshes; a cell
%   array of {V, F}, triangulations or file names; a k-by-2 cell array; or a struct array with
%   vertices and faces. Beside the options of PCGM.OPTIONS it takes:
%
%   'out'                       a folder that keeps each finished pair, so that a later call goes
%                               on from there; it also gets the tables, plots and meshes
%   'names', 'groups', 'times'  a label, a colour and a time for each shape in those files
%   'known'                     results of PCGM.MATCHPAIRS, whose pairs are not matched again
%   'template'                  the shape whose samples become the corresponding points
%
%   COLLECTION.dissimilarity    k-by-k, symmetric, and ready for CMDSCALE
%   COLLECTION.embedding        k-by-2: its classical scaling
%   COLLECTION.mirrored         whether each shape is the mirror image of most others
%   COLLECTION.doubtful         the pairs that disagree with their neighbours
%   COLLECTION.correspondences  k-by-s vertices that correspond across all shapes
%   COLLECTION.points           k-by-3s: x, y and z of each of those points
%   COLLECTION.aligned_points   the same, moved onto the shape COLLECTION.template_shape
%   COLLECTION.procrustes       the same after Procrustes analysis, with their mean_shape
%   COLLECTION.scores           k-by-c, on the c-by-3s components, with their variance_shares
%   COLLECTION.confidence       the probability that each shape's points are right
%   COLLECTION.mirror_fits_better  whether a forbidden mirror image of each fits far better
%   COLLECTION.broken           with duplicate_of and other_unit: the shapes to look at
%   COLLECTION.motions          3-by-4-by-k-by-k: (:, :, i, j) takes [x; y; z; 1] from shape i to j
%
%   Example:
%     pair = pcgm.creature(1500); S = pair.source; T = pair.target;
%     collection = pcgm.matchCollection([S, T, S]);
%     disp(collection.dissimilarity)
%
%   See also PCGM.MATCHPAIRS, PCGM.MATCHSHAPES, PCGM.OPTIONS.
options = pcgm.internal.parseOptions(varargin);
[meshes, names, files] = pcgm.internal.meshList(shapes);
count = numel(meshes);
hasLabels = any(isfield(options, {'names', 'groups', 'times'}));
[out, options] = pcgm.internal.take(options, 'out', []);
[names, options] = pcgm.internal.take(options, 'names', names);
[groups, options] = pcgm.internal.take(options, 'groups', repmat({''}, 1, count));
[times, options] = pcgm.internal.take(options, 'times', NaN(1, count));
[known, options] = pcgm.internal.take(options, 'known', []);
[template, options] = pcgm.internal.take(options, 'template', []);
if iscell(known)
    known = vertcat(known{:});
end
session = pcgm.internal.Session(options);
session.setShapes(meshes);
session.call('set_known', known);
if ~isempty(template)
    if ~isnumeric(template) || ~isscalar(template) || ~any(template == 1:count)
        error('pcgm:invalid', 'template must be the number of one of the %d shapes', count);
    end
    session.call('set_template', template - 1);
end
if ~isempty(out)
    session.call('set_folder', pcgm.internal.expandPath(out));
    for k = 1:numel(files)
        session.call('add_input', files{k});
    end
    names = texts(names, 'names', count);
    groups = texts(groups, 'groups', count);
    requireCount(times, 'times', count);
    for k = 1:count
        session.call('set_label', k - 1, names{k}, groups{k}, times(k));
    end
elseif hasLabels
    error('pcgm:invalid', 'names, groups and times label the files of out, which is not given');
end
collection = session.run('match_collection');
collection.motions = permute(reshape(collection.motions, count, 4, 3, count), [3 2 1 4]);
end

function list = texts(list, what, count)
if isnumeric(list) || islogical(list)
    list = arrayfun(@num2str, list, 'UniformOutput', false);
elseif ~iscell(list)
    list = cellstr(list);
end
requireCount(list, what, count);
end

function requireCount(list, what, count)
if numel(list) ~= count
    error('pcgm:invalid', 'there are %d %s for %d shapes', numel(list), what, count);
end
end
