function options = withLabels(options)
%WITHLABELS Turn the texts in the options source_labels and target_labels into numbers.
if all(isfield(options, {'source_labels', 'target_labels'}))
    labels = pcgm.internal.numberedLabels({options.source_labels, options.target_labels});
    [options.source_labels, options.target_labels] = labels{:};
end
end
