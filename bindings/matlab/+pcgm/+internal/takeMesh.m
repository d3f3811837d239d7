function [mesh, rest] = takeMesh(given)
%TAKEMESH As pcgm.internal.takeShape, where V and F themselves are needed.
[mesh, rest] = pcgm.internal.takeShape(given);
if ~iscell(mesh)
    error('pcgm:invalid', 'this takes a mesh, not a prepared shape');
end
end
