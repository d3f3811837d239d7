function writeLandmarks(path, points, labels)
%WRITELANDMARKS Write a .mrk.json, .fcsv, .tps, .pts or .csv file.
%   PCGM.WRITELANDMARKS(PATH, POINTS, LABELS) takes k-by-3 points in the frame LPS, with NaN where
%   not placed. Without LABELS they are numbered from 1.
%
%   Example:
%     file = [tempname '.fcsv'];
%     pcgm.writeLandmarks(file, [1 2 3; NaN NaN NaN], {'nasion', 'bregma'});
%     delete(file)
%
%   See also PCGM.READLANDMARKS, PCGM.TRANSFERLANDMARKS.
lines = {};
if nargin > 2 && ~isempty(labels)
    labels = strrep(cellstr(labels), newline, ' ');
    lines = {[strjoin(labels(:)', newline) newline]};
end
session = pcgm.internal.Session();
session.call('write_landmarks', pcgm.internal.expandPath(path), points, lines{:});
end
