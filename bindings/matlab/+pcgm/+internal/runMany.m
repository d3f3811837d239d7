function result = runMany(job, inputs, options)
%RUNMANY A job on many inputs, or with the option 'share' the bytes of some of its pairs.
isShare = isfield(options, 'share');
[share, options] = pcgm.internal.take(options, 'share', [1 1]);
[known, options] = pcgm.internal.take(options, 'known', []);
if ~isnumeric(share) || numel(share) ~= 2 || any(share ~= fix(share)) || share(1) < 1 || share(1) > share(2)
    error('pcgm:invalid', 'share must be like [2 8], from [1 n] to [n n]');
elseif ~iscell(inputs)
    error('pcgm:invalid', 'the inputs must be a cell array');
elseif iscell(known)
    known = vertcat(known{:});
end
session = pcgm.internal.Session(options);
if strcmp(job, 'align_many_scans')
    session.setShapes(inputs);
else
    cellfun(@(item) session.call('add_item', item, []), inputs);
end
if isShare
    plan = session.run(['plan_' job]);
    session.call('set_pairs', plan.pairs(share(1):share(2):end, :));
    found = session.run(['pairs_' job]);
    result = found.results;
    return
end
session.call('set_known', known);
result = session.run(job);
if isfield(result, 'labels')
    result.labels = mat2cell(result.labels(:), result.sizes, 1);
    result.confidence = mat2cell(result.confidence(:), result.sizes, 1);
else
    result.transforms = permute(reshape(result.transforms', 4, 4, []), [2 1 3]);
end
end
