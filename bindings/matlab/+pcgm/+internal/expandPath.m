function path = expandPath(path)
%EXPANDPATH A path as the library takes it, with ~ for the home folder spelt out.
path = pcgm.internal.toChar(path);
if ~ischar(path) || ~isrow(path) || isempty(path)
    return
elseif ~isempty(regexp(path, '^~([\\/]|$)', 'once'))
    homes = {'HOME', 'USERPROFILE'};
    path = [getenv(homes{1 + ispc}), path(2:end)];
end
end
