function match = matchShapesOn(session, given)
%MATCHSHAPESON Match the two shapes at the start of GIVEN, with the options that follow them.
[source, given] = pcgm.internal.takeShape(given);
[target, given] = pcgm.internal.takeShape(given);
session.setOptions(pcgm.internal.parseOptions(given));
session.setShapes({source, target});
match = session.run('match_shapes');
others = match.runners_up;
maps = reshape(num2cell(others.map', 1), [], 1);
match.runners_up = struct('map', maps(1:numel(others.misfit), :), ...
    'mirrored', num2cell(others.mirrored), 'misfit', num2cell(others.misfit));
match.transfer = pcgm.internal.Transfer(match);
match.carry = pcgm.internal.Carry(match, 'carry');
match.carryUv = pcgm.internal.Carry(match, 'carry_uv');
end
