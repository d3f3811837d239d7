function landmarks = readLandmarks(path, varargin)
%READLANDMARKS Read a .mrk.json, .fcsv, .tps, .pts or .csv file.
%   LANDMARKS = PCGM.READLANDMARKS(PATH) gives a struct.
%
%   LANDMARKS.points  k-by-3, in the frame LPS, with NaN where not placed
%   LANDMARKS.labels  a k-by-1 cell array of their names
%
%   Example:
%     file = [tempname '.mrk.json'];
%     pcgm.writeLandmarks(file, [1 2 3; 4 5 6], {'nasion', 'bregma'});
%     landmarks = pcgm.readLandmarks(file);
%     delete(file)
%
%   See also PCGM.WRITELANDMARKS, PCGM.TRANSFERLANDMARKS.
options = pcgm.internal.parseOptions(varargin);
landmarks = pcgm.internal.once('read_landmarks', options, 'set_path', pcgm.internal.expandPath(path));
landmarks.labels = reshape(regexp(landmarks.labels, '[^\n]+', 'match'), [], 1);
end
