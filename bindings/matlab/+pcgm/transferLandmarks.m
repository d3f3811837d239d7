function found = transferLandmarks(templates, target, varargin)
%TRANSFERLANDMARKS Carry landmarks from templates to a target.
%   FOUND = PCGM.TRANSFERLANDMARKS(TEMPLATES, TARGET, NAME, VALUE, ...) takes a cell array with a
%   row {MESH, POINTS} for each template. A mesh, as TARGET too, is {V, F}, a struct with vertices
%   and faces, or a file name. POINTS is k-by-3, with NaN where not placed, or a file name.
%
%   FOUND.points      k-by-3, on the target's surface, and NaN on a part that it lacks
%   FOUND.confidence  the probability that each is right; check the lowest
%   FOUND.spread      how far the templates' estimates lie from each
%   FOUND.mirrored    for each template, whether the target is its mirror image
%   FOUND.bent        for each template, whether it was matched as a shape that bends
%   FOUND.mirror_fits_better  for each template, whether a forbidden mirror image fits far better
%
%   Example:
%     pair = pcgm.creature(1500); S = pair.source; T = pair.target;
%     found = pcgm.transferLandmarks({S, S.vertices(1:3, :)}, T);
%
%   See also PCGM.READLANDMARKS, PCGM.WRITELANDMARKS, PCGM.MATCHCOLLECTION.
if ~iscell(templates) || size(templates, 2) ~= 2
    error('pcgm:invalid', 'templates must be a cell array with a row {mesh, points} for each');
end
session = pcgm.internal.Session(pcgm.internal.parseOptions(varargin));
session.setShapes(pcgm.internal.meshList([templates(:, 1); {target}]));
for k = 1:size(templates, 1)
    points = pcgm.internal.toChar(templates{k, 2});
    if ischar(points)
        landmarks = pcgm.readLandmarks(points);
        points = landmarks.points;
    end
    session.call('set_landmarks', k - 1, points);
end
found = session.run('transfer_landmarks');
end
