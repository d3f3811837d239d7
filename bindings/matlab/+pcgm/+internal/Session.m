classdef Session < handle
    %SESSION Owns one solver of the library. Every function of the package goes through one.

    properties (SetAccess = private, Transient)
        Id = 0
        Progress = []
    end

    methods
        function self = Session(options)
            self.Id = pcgm.internal.gateway('new');
            if nargin > 0
                self.setOptions(options);
            end
        end

        function delete(self)
            % Here the notices of a call that has failed are given too.
            notices = pcgm.internal.gateway('notices', self.Id);
            pcgm.internal.gateway('free', self.Id);
            if ~isempty(notices)
                warning('pcgm:output', '%s', notices(1:end - 1));
            end
        end

        function call(self, command, varargin)
            pcgm.internal.gateway(command, self.Id, varargin{:});
        end

        function keepOptions(self, options)
            % Replaces all options by ones of which each job takes those that it reads.
            self.call('reset_options');
            self.Progress = [];
            self.setOptions(options);
            self.call('keep_options');
        end

        function setOptions(self, options)
            % Sets those of a struct from pcgm.internal.parseOptions.
            [self.Progress, options] = pcgm.internal.take(options, 'progress', self.Progress);
            if ~isempty(self.Progress) && ~isa(self.Progress, 'function_handle')
                error('pcgm:invalid', 'progress must be a function handle');
            end
            % The limit comes first, as it guards the copies of the others.
            if isfield(options, 'memory_limit')
                self.call('set_option', 'memory_limit', options.memory_limit);
            end
            for name = fieldnames(options)'
                self.call('set_option', name{1}, options.(name{1}));
            end
        end

        function setShapes(self, shapes)
            % Each is {V, F} or a pcgm.PreparedShape.
            for k = 1:numel(shapes)
                shape = shapes{k};
                if iscell(shape)
                    self.call('set_mesh', k - 1, shape{:});
                else
                    self.call('set_shape', k - 1, shape.Id);
                end
            end
        end

        function result = run(self, job)
            % The job has a thread of its own, so that Ctrl-C and the callback happen up here.
            id = self.Id;
            self.call('start', job);
            stop = onCleanup(@() pcgm.internal.gateway('abandon', id));
            progress = self.Progress;
            state = pcgm.internal.gateway('wait', id, 0.02);
            while ~state{1}
                if ~isempty(progress) && pcgm.internal.saysStop(progress, state{2}, state{3})
                    self.call('cancel');
                    progress = [];
                end
                if ~isempty(progress)
                    pcgm.internal.redraw();
                end
                state = pcgm.internal.gateway('wait', id, 0.02);
            end
            result = self.result();
        end

        function result = result(self)
            result = struct();
            for field = pcgm.internal.gateway('result', self.Id)
                [name, value, isFlag] = field{:};
                if isFlag
                    value = logical(value');
                elseif ~ischar(value)
                    value = value';
                end
                path = regexp(name, '\.', 'split');
                result = setfield(result, path{:}, value);
            end
        end
    end
end
