function target = rustTarget(platform, host)
%RUSTTARGET The Rust target that a MEX compiler can link, or else rustc's own HOST.
%   PLATFORM is MATLAB's architecture and its compiler's short name, or Octave's triple.
known = {
    '^win64-mingw|^x86_64.*mingw', 'x86_64-pc-windows-gnu'
    '^win64', 'x86_64-pc-windows-msvc'
    '^maca64|^(aarch64|arm).*darwin', 'aarch64-apple-darwin'
    '^maci64|^x86_64.*darwin', 'x86_64-apple-darwin'};
fits = ~cellfun(@isempty, regexpi(platform, known(:, 1), 'once'));
targets = [known(fits, 2); {host}];
target = targets{1};
end
