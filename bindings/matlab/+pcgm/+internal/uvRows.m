function uv = uvRows(uv)
%UVROWS UVs as the library takes them: k-by-3-by-2 ones become a row for each face.
if ndims(uv) == 3 && size(uv, 2) == 3 && size(uv, 3) == 2
    uv = reshape(permute(uv, [1 3 2]), [], 6);
end
end
