function labels = numberedLabels(labels)
%NUMBEREDLABELS Number the labels in a cell array of lists alike, if any list holds texts.
if all(cellfun(@(own) isnumeric(own) || islogical(own), labels))
    return
end
for k = 1:numel(labels)
    own = labels{k};
    if isempty(own)
        own = {};
    elseif isnumeric(own) || islogical(own)
        error('pcgm:invalid', 'labels must be all numbers or all texts');
    elseif ischar(own) && isvector(own)
        own = own(:);
    end
    own = cellstr(own);
    labels{k} = own(:);
end
texts = unique(vertcat(labels{:}));
for k = 1:numel(labels)
    [~, labels{k}] = ismember(labels{k}, texts);
end
end
