function found = commonSubgraph(A, B, varargin)
%COMMONSUBGRAPH The most edges that two labelled graphs have in common.
%   FOUND = PCGM.COMMONSUBGRAPH(A, B, NAME, VALUE, ...) takes the graphs and the labels of
%   PCGM.EDITDISTANCE, and has its result. With 'connected', true, the subgraph is in one piece.
%
%   FOUND.common_edges  a row for each edge of A that the map keeps, with its label and its ends'
%   FOUND.distance      the number of edges that only one graph has
%
%   Example:
%     found = pcgm.commonSubgraph([0 1 0; 1 0 2; 0 2 0], [0 2; 2 0], 'connected', true);
%     disp(found.common_edges)
%
%   See also PCGM.EDITDISTANCE, PCGM.OPTIONS.
found = pcgm.internal.editPath('common_subgraph', A, B, varargin);
end
