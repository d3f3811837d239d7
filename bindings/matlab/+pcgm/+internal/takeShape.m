function [shape, rest] = takeShape(given)
%TAKESHAPE The shape at the start of the arguments GIVEN, as {V, F}, and the arguments after it.
%   It may be V, F; {V, F}; a file name; a struct; or an object such as a TRIANGULATION. A
%   pcgm.PreparedShape stays as it is.
if ~isempty(given) && ~isnumeric(given{1}) && ~islogical(given{1})
    shape = arraysOf(pcgm.internal.toChar(given{1}));
    rest = given(2:end);
elseif numel(given) >= 2
    shape = given(1:2);
    rest = given(3:end);
else
    error('pcgm:invalid', 'a shape is missing: give V, F, a struct, a triangulation or a file name');
end
end

function shape = arraysOf(shape)
if ischar(shape)
    [V, F] = pcgm.readMesh(shape);
    shape = {V, F};
elseif ~isa(shape, 'pcgm.PreparedShape') && ~(iscell(shape) && numel(shape) == 2)
    [V, found] = member(shape, {'vertices', 'Vertices', 'Points', 'Location'});
    if ~found
        error('pcgm:invalid', ['a shape must be V, F, a struct with vertices and faces, ' ...
            'a triangulation or a file name, but is a %s'], class(shape));
    end
    shape = {V, member(shape, {'faces', 'Faces', 'ConnectivityList'})};
end
end

function [value, found] = member(holder, names)
if isstruct(holder)
    at = find(isfield(holder, names) & isscalar(holder), 1);
else
    at = find(cellfun(@(name) isobject(holder) && isprop(holder, name), names), 1);
end
found = ~isempty(at);
value = [];
if found
    value = holder.(names{at});
end
end
