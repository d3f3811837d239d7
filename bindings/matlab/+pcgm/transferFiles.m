function batch = transferFiles(templates, targets, out, varargin)
%TRANSFERFILES Place landmarks on a folder of meshes, as the command pcgm transfer does.
%   BATCH = PCGM.TRANSFERFILES(TEMPLATES, TARGETS, OUT, NAME, VALUE, ...) takes a cell array with a
%   row {MESHFILE, LANDMARKFILE} for each template, and a folder or a cell array of mesh files. The
%   folder OUT gets a landmark file for each target, and a later call goes on from it. Beside the
%   options of PCGM.TRANSFERLANDMARKS it takes 'format': 'mrk.json', 'fcsv', 'tps' or 'csv'.
%
%   BATCH.names, .labels  of the t targets, and of the k landmarks
%   BATCH.points          k-by-3-by-t, and NaN for a target that failed
%   BATCH.confidence      t-by-k, and so is BATCH.spread; check the lowest
%   BATCH.mirror_fits_better  for each target, whether a forbidden mirror image fits far better
%   BATCH.errors          for each target, what was wrong with it, or ''
%   BATCH.computed        how many targets this call computed
%
%   Example:
%     pair = pcgm.creature(1500); S = pair.source;
%     folder = tempname; mkdir(folder);
%     files = {fullfile(folder, 'a.ply'), fullfile(folder, 'a.csv')};
%     pcgm.writePly(files{1}, S.vertices, S.faces);
%     pcgm.writeLandmarks(files{2}, S.vertices(1:3, :));
%     batch = pcgm.transferFiles(files, folder, fullfile(folder, 'out'));
%
%   See also PCGM.TRANSFERLANDMARKS, PCGM.READLANDMARKS.
if ~iscell(templates) || size(templates, 2) ~= 2
    error('pcgm:invalid', 'templates must be a cell array with a row of two file names for each');
end
[ending, options] = pcgm.internal.take(pcgm.internal.parseOptions(varargin), 'format', 'mrk.json');
batch = pcgm.internal.once('transfer_files', options, 'set_transfer_files', ...
    asLines(templates'), asLines(cellstr(targets)), pcgm.internal.expandPath(out), ending);
for name = {'names', 'labels', 'errors'}
    entries = regexp(batch.(name{1}), '\n', 'split');
    batch.(name{1}) = entries(1:end - 1)';
end
batch.points = permute(reshape(batch.points, numel(batch.names), 3, numel(batch.labels)), [3 2 1]);
end

function text = asLines(paths)
text = strjoin(cellfun(@pcgm.internal.expandPath, paths(:)', 'UniformOutput', false), newline);
end
