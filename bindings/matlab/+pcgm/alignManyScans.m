function found = alignManyScans(scans, varargin)
%ALIGNMANYSCANS A rigid motion for each of many raw scans into a common frame.
%   FOUND = PCGM.ALIGNMANYSCANS(SCANS, NAME, VALUE, ...) takes a folder, or a cell array of what
%   PCGM.ALIGNSCANS takes, in the same units and in any pose and order. Scans of another place stay
%   apart. 'share' and 'known' are as for PCGM.MATCHMANYGRAPHS.
%
%   FOUND.transforms  (:, :, k) takes a point [x; y; z; 1] of scan k into the frame of its group
%   FOUND.groups      for each scan its group, the largest first, or 0 if it stands alone
%   FOUND.confidence  for each scan, the probability that it lies right in its group
%
%   Example:
%     pair = pcgm.creature(3000); V = pair.target.vertices;
%     found = pcgm.alignManyScans({V, V(:, [2 3 1]) + 1, V(:, [3 1 2])});
%
%   See also PCGM.ALIGNSCANS, PCGM.OPTIONS.
if iscell(scans)
    scans = cellfun(@pcgm.internal.takeScan, scans, 'UniformOutput', false);
else
    scans = pcgm.internal.meshList(scans);
end
found = pcgm.internal.runMany('align_many_scans', scans, pcgm.internal.parseOptions(varargin));
end
