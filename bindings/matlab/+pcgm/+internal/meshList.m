function [meshes, names, files] = meshList(shapes)
%MESHLIST A collection, in any of the forms of pcgm.matchCollection, as a cell of {V, F}.
%   A file goes by its name, or by its path where two have the same name.
shapes = pcgm.internal.toChar(shapes);
if ischar(shapes)
    shapes = filesIn(pcgm.internal.expandPath(shapes));
elseif isstruct(shapes)
    shapes = num2cell(shapes);
elseif isa(shapes, 'string')
    shapes = cellstr(shapes);
elseif ~iscell(shapes)
    error('pcgm:invalid', 'shapes must be a folder, a cell array or a struct array');
elseif size(shapes, 2) == 2 && all(cellfun(@isnumeric, shapes(:)))
    shapes = num2cell(shapes, 2);
end
meshes = cell(1, numel(shapes));
names = arrayfun(@num2str, 1:numel(shapes), 'UniformOutput', false);
files = cell(1, numel(shapes));
for k = 1:numel(shapes)
    shape = pcgm.internal.toChar(shapes{k});
    if ischar(shape)
        files{k} = pcgm.internal.expandPath(shape);
        [~, stem, ending] = fileparts(shape);
        names{k} = [stem ending];
    elseif isnumeric(shape) || isa(shape, 'pcgm.PreparedShape')
        error('pcgm:invalid', ...
            'shape %d must be {V, F}, a struct with vertices and faces, or a file name', k);
    end
    meshes{k} = pcgm.internal.takeShape({shape});
end
isFile = ~cellfun(@isempty, files);
isShared = isFile & cellfun(@(name) sum(strcmp(name, names)) > 1, names);
names(isShared) = files(isShared);
files = files(isFile);
end

function files = filesIn(folder)
if ~isfolder(folder)
    error('pcgm:io', '%s is not a folder', folder);
end
listing = pcgm.internal.once('mesh_files', pcgm.internal.parseOptions({}), 'set_path', folder);
if isempty(listing.paths)
    error('pcgm:io', '%s holds no mesh file', folder);
end
files = strsplit(native2unicode(listing.paths(1:end - 1)', 'UTF-8'), char(0));
end
