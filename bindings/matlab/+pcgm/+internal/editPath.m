function found = editPath(job, A, B, given)
%EDITPATH Run a job on two labelled graphs.
options = pcgm.internal.withLabels(pcgm.internal.parseOptions(given));
found = pcgm.internal.once(job, options, 'set_affinities', A, B);
found.edits.kind = reshape(regexp(found.edits.kind, '\w+', 'match'), [], 1);
end
