function check_outputs()
%CHECK_OUTPUTS A user's files are kept, with a warning, and files keep their names apart.
pair = pcgm.creature(1400);
S = pair.source;
mkdir('study/aligned');
pcgm.writePly('study/aligned/a.ply', S);
refuses('invalid', 'is an input', @() pcgm.matchCollection('study/aligned', 'out', 'study'));

file = fopen('a.xyz', 'w');
fprintf(file, '%g %g %g\n', S.vertices');
fclose(file);
file = fopen('a.ply', 'w');
fprintf(file, 'scanned');
fclose(file);
lastwarn('');
pcgm.writePly('a.ply', S);
[message, identifier] = lastwarn();
assert(strcmp(identifier, 'pcgm:output') && ~isempty(strfind(message, 'a.ply.1.bak')));
assert(strcmp(fileread('a.ply.1.bak'), 'scanned'));

lastwarn('');
pcgm.writePly('a.ply', pair.target);
pcgm.matchCollection({'a.ply', 'a.xyz'}, 'out', 'other');
assert(isempty(lastwarn()));
assert(strncmp(fileread('other/dissimilarity.csv'), 'name,a.ply,a.xyz', 16));
end
