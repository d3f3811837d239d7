function pcgm_build(varargin)
%PCGM_BUILD Build the MEX file of the pcgm package.
%   PCGM_BUILD compiles the library with cargo (see https://rustup.rs) and links it into one MEX
%   file. It needs a C compiler that MEX knows. After that this folder is all that is needed.
%
%   PCGM_BUILD(FLAG, ...) passes flags, such as '-R2018a', on to MEX.
%
%   Example:
%     addpath('pcgm/bindings/matlab'); pcgm_build
%
%   See also PCGM.MATCHSHAPES, PCGM.MATCHGRAPHS.
here = fileparts(mfilename('fullpath'));
root = fileparts(fileparts(here));
isOctave = exist('OCTAVE_VERSION', 'builtin') ~= 0;
folder = pcgm.internal.expandPath(getenv('CARGO_TARGET_DIR'));
if isempty(folder)
    folder = fullfile(root, 'target');
end
host = strtrim(rust('rustc', '--print host-tuple'));
target = pcgm.internal.rustTarget(compilerPlatform(isOctave), host);

% Short relative names, in a folder of our own, keep spaces in paths away from MEX.
work = tempname;
mkdir(work);
previous = pwd;
if isOctave
    anchorPath();
end
tidy = onCleanup(@() leave(work, previous, isOctave));
needed = systemLibraries(target, work);
library = buildLibrary(root, folder, target, host);
copyfile(fullfile(here, 'gateway', '*'), work);
copyfile(fullfile(root, 'include', 'pcgm.h'), work);
copyfile(library, work);
cd(work);
sources = {'gateway.c', 'convert.c', 'table.c', 'text.c'};
flags = mexFlags(target, needed, isOctave);
mex(varargin{:}, '-I.', sources{:}, flags{:});

built = fullfile(here, '+pcgm', '+internal', ['gateway.' mexext]);
if exist(built, 'file')
    % A session that has the old file loaded would crash if it were written over.
    delete(built);
end
copyfile(['gateway.' mexext], built);
rehash;
end

function anchorPath()
% Octave keeps a relative folder on its path as it is, and drops it with a warning at the next CD.
folders = strsplit(path(), pathsep());
relative = ~cellfun(@is_absolute_filename, folders) & ~strcmp(folders, '.');
if any(relative)
    folders(relative) = cellfun(@make_absolute_filename, folders(relative), 'UniformOutput', false);
    path(strjoin(folders, pathsep()));
end
end

function platform = compilerPlatform(isOctave)
if isOctave
    platform = computer();
    return
end
compiler = mex.getCompilerConfigurations('C', 'Selected');
if isempty(compiler)
    error('pcgm:build', 'MEX has no C compiler; run mex -setup C');
end
platform = [computer('arch') '-' compiler(1).ShortName];
end

function output = rust(tool, words, varargin)
% A desktop session often lacks the shell's PATH.
[missing, ~] = system([tool ' --version']);
if missing
    tool = ['"' pcgm.internal.expandPath(['~/.cargo/bin/' tool]) '"'];
end
[failed, output] = system([tool ' ' words ' 2>&1']);
if failed
    advice = [varargin, {'Rust failed or was not found; see https://rustup.rs'}];
    error('pcgm:build', '%s\n%s', advice{1}, output);
end
end

function needed = systemLibraries(target, work)
% pcgm adds no library to those that Rust needs, so an empty crate tells.
source = fullfile(work, 'empty.rs');
fclose(fopen(source, 'w'));
words = '"%s" --crate-type staticlib --out-dir "%s" --target %s --print native-static-libs';
advice = sprintf('MEX needs the Rust target %s. Add it with: rustup target add %s', target, target);
output = rust('rustc', sprintf(words, source, work, target), advice);
needed = regexp(output, 'native-static-libs: *([^\r\n]*)', 'tokens', 'once');
needed = needed{1};
end

function library = buildLibrary(root, folder, target, host)
% Only a static library is asked of another target, since that needs no linker of Rust's choosing.
if strcmp(target, host)
    [command, built] = deal('build', 'release');
else
    [command, built] = deal(['rustc --crate-type staticlib --target ' target], [target '/release']);
end
disp('Compiling pcgm, which takes a few minutes.');
rust('cargo', sprintf('%s --release --lib --locked --manifest-path "%s" --target-dir "%s"', ...
    command, fullfile(root, 'Cargo.toml'), folder));
library = fullfile(folder, built, 'libpcgm.a');
if endsWith(target, 'msvc')
    library = fullfile(folder, built, 'pcgm.lib');
end
end

function flags = mexFlags(target, needed, isOctave)
if endsWith(target, 'msvc')
    flags = {'pcgm.lib', ['LINKLIBS=$LINKLIBS ' needed]};
    return
elseif ismac
    linker = '-Wl,-dead_strip,-S';
elseif ispc
    linker = '-Wl,--gc-sections,--strip-all';
else
    % Rust's symbols stay hidden. Its code stays loaded, as threads call it when they end.
    linker = '-Wl,--gc-sections,--exclude-libs,ALL,--strip-all,-z,nodelete';
end
if isOctave
    flags = [{'-L.', '-lpcgm', linker}, strsplit(strrep(needed, '-framework ', '-Wl,-framework,'))];
else
    % MEX would look for the file of each -l among its own folders, so the linker gets them as text.
    flags = {'CFLAGS=$CFLAGS -std=c99', ['LDFLAGS=$LDFLAGS ' linker], ...
        ['LINKLIBS=$LINKLIBS libpcgm.a ' needed]};
end
end

function leave(work, previous, isOctave)
cd(previous);
if isOctave
    confirm_recursive_rmdir(false, 'local');
end
rmdir(work, 's');
end
