function found = editDistance(A, B, varargin)
%EDITDISTANCE The cheapest edits that turn one labelled graph into another.
%   FOUND = PCGM.EDITDISTANCE(A, B, NAME, VALUE, ...) takes two matrices, full or sparse, in which an
%   entry is that edge's label and 0 is no edge. 'source_labels' and 'target_labels' are the nodes':
%   numbers, or texts. 'edit_costs' is [substitute a node, insert or delete one, substitute an edge,
%   insert or delete one]. With a 'time_limit', it works until it has proven the optimum.
%
%   FOUND.distance      what the edits cost
%   FOUND.lower_bound   no edits cost less
%   FOUND.optimal       whether the two are equal
%   FOUND.map           the target of each source node, or 0 if it is deleted
%   FOUND.edits         a row for each edit in kind, source, target and cost
%
%   Example:
%     chain = [0 1 0; 1 0 2; 0 2 0];
%     found = pcgm.editDistance(chain, [0 2; 2 0], 'source_labels', 'NCO', 'target_labels', 'CO');
%     disp(found.edits.kind)
%
%   See also PCGM.COMMONSUBGRAPH, PCGM.DISTANCEMATRIX, PCGM.OPTIONS.
found = pcgm.internal.editPath('edit_distance', A, B, varargin);
end
