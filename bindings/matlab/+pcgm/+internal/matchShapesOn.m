function match = matchShapesOn(session, given)
%MATCHSHAPESON Match the two shapes at the start of GIVEN, with the options that follow them.
shapes = cell(1, 2);
for k = 1:2
    if ~isempty(given) && isa(given{1}, 'pcgm.PreparedShape')
        shapes{k} = given{1};
        given(1) = [];
    elseif numel(given) >= 2
        shapes{k} = given(1:2);
        given(1:2) = [];
    else
        error('pcgm:invalid', 'two shapes are needed, each as V, F or as a pcgm.PreparedShape');
    end
end
session.setOptions(pcgm.internal.parseOptions(given));
session.setShapes(shapes);
match = session.run('match_shapes');
others = match.runners_up;
maps = reshape(num2cell(others.map', 1), [], 1);
match.runners_up = struct('map', maps(1:numel(others.misfit), :), ...
    'mirrored', num2cell(others.mirrored), 'misfit', num2cell(others.misfit));
end
