function driver()
%DRIVER Run one request (see request.h) through the MATLAB functions.
job = fscanf(stdin, '%s', 1);
given = struct();
kind = fscanf(stdin, '%s', 1);
while ~isempty(kind)
    name = fscanf(stdin, '%s', 1);
    if strcmp(kind, 'text')
        value = fscanf(stdin, '%s', 1);
        if str2double(value) < flintmax
            value = str2double(value);
        end
    else
        shape = fscanf(stdin, '%d', 2);
        value = zeros(shape(2), shape(1));
        if ~isempty(value)
            value(:) = fscanf(stdin, '%f', numel(value));
        end
        value = value';
    end
    given.(name) = value;
    kind = fscanf(stdin, '%s', 1);
end
try
    show('', call(job, given));
catch failure
    fprintf('error %s %s\n', strrep(failure.identifier, 'pcgm:', ''), failure.message);
end
end

function found = call(job, g)
inputs = {'A', 'B', 'C', 'M', 'n', 'm', 'values', 'X', 'Y', 'V1', 'F1', 'V2', 'F2', 'path'};
inputs = inputs(isfield(g, inputs));
options = rmfield(g, inputs);
values = cellfun(@(name) g.(name), inputs, 'UniformOutput', false);
words = strsplit(job, '_');
name = ['pcgm.' words{1} upper(words{2}(1)) words{2}(2:end)];
if isfield(g, 'M')
    values = {g.M, [g.n g.m]};
    name = strrep(name, 'Bound', 'BoundFromHessian');
elseif isfield(g, 'values')
    name = [name 'FromEigenvalues'];
end
switch job
    case 'read_mesh'
        [found.vertices, found.faces] = pcgm.readMesh(g.path, options);
    case 'sample_kernel'
        [found.matrix, found.vertices] = pcgm.sampleKernel(values{:}, options);
    case 'match_collection'
        found = pcgm.matchCollection({g.V1, g.F1; g.V2, g.F2}, options);
    otherwise
        found = feval(name, values{:}, options);
end
end

function show(prefix, found)
for k = 1:numel(found)
    for name = fieldnames(found)'
        value = found(k).(name{1});
        if isstruct(value)
            show([name{1} '.'], value);
        elseif ~ischar(value) && ~isobject(value)
            fprintf('%s%s %s\n', prefix, name{1}, sprintf(' %.17g', permute(value, [2 1 4 3])));
        end
    end
end
end
