classdef Carry
    %CARRY What MATCH.carry and MATCH.carryUv call. Unlike function handles, two can be ISEQUAL.

    properties
        Job
        Meshes
        Maps
    end

    methods
        function self = Carry(match, job)
            self.Job = job;
            self.Meshes = pcgm.internal.meshList([match.source, match.target]);
            back = match.reverse;
            self.Maps = {{match.map, match.faces, match.barycentric}, ...
                {back.map, back.faces, back.barycentric}};
        end

        function result = subsref(self, index)
            if ~strcmp(index(1).type, '()')
                result = builtin('subsref', self, index);
                return
            elseif numel(index) > 1 || isempty(index.subs)
                error('pcgm:invalid', 'carry takes an array, and then name-value pairs');
            end
            options = pcgm.internal.parseOptions(index.subs(2:end));
            [reverse, options] = pcgm.internal.take(options, 'reverse', false);
            reverse = toFlag(reverse, 'reverse');
            along = self.Maps{1 + reverse};
            across = @(values, options) carried(self.Job, self.Meshes, along, reverse, values, options);
            values = index.subs{1};
            if strcmp(self.Job, 'carry_uv')
                found = across(pcgm.internal.uvRows(values), options);
                result = pcgm.internal.uvCorners(found.uv);
            else
                count = size(self.Meshes{2 - reverse}{1}, 1);
                result = carryRows(values, options, along{1}, count, across);
            end
        end
    end
end

function found = carried(job, meshes, along, reverse, values, options)
session = pcgm.internal.Session(options);
session.setShapes(meshes);
session.call('set_vertex_map', along{:}, double(reverse));
session.call('set_values', values);
found = session.run(job);
end

function result = carryRows(values, options, map, count, across)
[blend, options] = pcgm.internal.take(options, 'blend', isfloat(values));
[fill, options] = pcgm.internal.take(options, 'fill', missingOf(values));
if isrow(values) && numel(values) == count
    values = values(:);
end
shape = size(values);
if shape(1) ~= count
    error('pcgm:invalid', ['values has %d rows, but must have one for each of %d vertices: ' ...
        'the target''s, or with ''reverse'' the source''s'], shape(1), count);
end
if toFlag(blend, 'blend')
    found = across(values(:, :), options);
    result = found.values;
    if islogical(values)
        result = result > 0.5;
    else
        result = cast(result, class(values));
    end
elseif ~isempty(fieldnames(options))
    names = fieldnames(options);
    error('pcgm:invalid', 'carrying labels takes no option %s', names{1});
else
    result = values(max(map, 1), :);
end
if iscell(result) && ~iscell(fill)
    fill = {fill};
end
if any(map == 0)
    if ~isscalar(fill) && ~(ischar(fill) && ~ischar(result))
        fill = repmat(reshape(fill, 1, []), nnz(map == 0), 1);
    end
    result(map == 0, :) = fill;
end
result = reshape(result, [numel(map), shape(2:end)]);
end

function fill = missingOf(values)
if isfloat(values)
    fill = NaN;
elseif isinteger(values) || islogical(values)
    fill = cast(0, class(values));
elseif ischar(values)
    fill = ' ';
elseif iscell(values)
    fill = {''};
elseif isa(values, 'string') || isa(values, 'categorical')
    fill = missing();
else
    error('pcgm:invalid', 'values must be numbers, logicals, text or cells, but is a %s', ...
        class(values));
end
end

function flag = toFlag(value, name)
if ~isscalar(value) || ~(islogical(value) || isnumeric(value)) || ~any(value == [0 1])
    error('pcgm:invalid', '%s must be true or false', name);
end
flag = logical(value);
end
