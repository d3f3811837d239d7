function uv = uvCorners(rows)
%UVCORNERS The library's UVs, which have a row for each face, as k-by-3-by-2.
uv = permute(reshape(rows, [], 2, 3), [1 3 2]);
end
