function mesh = takeScan(scan)
%TAKESCAN A scan, in any of the forms of pcgm.alignScans, as {V, F}.
if isnumeric(scan)
    scan = {scan, []};
end
mesh = pcgm.internal.takeMesh({scan});
% A depth camera's points come as rows-by-columns-by-3.
if ndims(mesh{1}) == 3 && size(mesh{1}, 3) == 3
    mesh{1} = reshape(mesh{1}, [], 3);
end
end
