classdef Project
    %PROJECT What FOUND.project(VALUES) calls. Unlike function handles, two can be ISEQUAL.

    properties
        Coupling
    end

    methods
        function self = Project(coupling)
            self.Coupling = coupling;
        end

        function result = subsref(self, index)
            if ~strcmp(index(1).type, '()')
                result = builtin('subsref', self, index);
                return
            elseif numel(index) > 1 || isempty(index.subs)
                error('pcgm:invalid', 'project takes a matrix, and then name-value pairs');
            end
            options = pcgm.internal.parseOptions(index.subs(2:end));
            [reverse, options] = pcgm.internal.take(options, 'reverse', false);
            if ~isempty(fieldnames(options))
                error('pcgm:invalid', 'the only option of project is reverse');
            end
            values = index.subs{1};
            if isrow(values) && numel(values) == self.Coupling{4 - isequal(reverse, true)}
                values = values(:);
            end
            session = pcgm.internal.Session();
            session.call('set_coupling', self.Coupling{:});
            session.call('project', values, double(reverse));
            found = session.result();
            result = found.values;
        end
    end
end
