function result = once(job, options, setter, varargin)
%ONCE Run one job on a solver of its own. SETTER is the gateway's command for the input.
session = pcgm.internal.Session();
if strcmp(job, 'convexity_bound')
    [dimension, options] = pcgm.internal.take(options, 'dimension', 1);
    session.call('set_dimension', dimension);
end
session.setOptions(options);
% The input outlives the job, so it is read in place. Octave has no array for a range or a diagonal
% matrix until it is made full.
for k = 1:numel(varargin)
    if isfloat(varargin{k}) && ~issparse(varargin{k})
        varargin{k} = full(varargin{k});
    end
end
session.call('borrow');
session.call(setter, varargin{:});
result = session.run(job);
end
