classdef Solver < handle
    %SOLVER Keeps options and affinities from call to call.
    %   SOLVER = PCGM.SOLVER(NAME, VALUE, ...) takes the options of PCGM.OPTIONS, of which each job
    %   takes those that it reads. Each method takes the arguments of the function of its name, less
    %   A and B. Its options hold for that call.
    %
    %   set             change options for all later calls
    %   setAffinities   copy A and B, which stay until other input is given
    %   solve           PCGM.MATCHGRAPHS
    %   frankWolfe, concaveSearch, solveQap, convexityBound, matchPoints, matchShapes
    %
    %   Example:
    %     A = abs((1:8)'.^2 - (1:8).^2);
    %     solver = pcgm.Solver('threads', 1);
    %     solver.setAffinities(A, rot90(A, 2));
    %     rough = solver.frankWolfe();
    %     best = solver.solve('start', rough.map);
    %
    %   See also PCGM.MATCHGRAPHS, PCGM.OPTIONS.

    properties (Access = private, Transient)
        Session = []
        Options = struct()
    end

    methods
        function self = Solver(varargin)
            self.Session = pcgm.internal.Session();
            self.set(varargin{:});
        end

        function delete(self)
            self.Session = [];
        end

        function set(self, varargin)
            self.using(pcgm.internal.parseOptions(varargin));
            self.Options = pcgm.internal.parseOptions(varargin, '', self.Options);
        end

        function setAffinities(self, A, B)
            session = self.using(struct());
            session.call('set_affinities', A, B);
        end

        function match = solve(self, varargin)
            match = self.run('match_graphs', varargin, '');
        end

        function match = frankWolfe(self, varargin)
            match = self.run('frank_wolfe', varargin, 'start');
        end

        function match = concaveSearch(self, varargin)
            match = self.run('concave_search', varargin, 'start');
        end

        function match = solveQap(self, varargin)
            match = self.run('solve_qap', varargin, '');
        end

        function bound = convexityBound(self, varargin)
            options = pcgm.internal.parseOptions(varargin, 'dimension');
            [dimension, options] = pcgm.internal.take(options, 'dimension', 1);
            session = self.using(options);
            session.call('set_dimension', dimension);
            bound = session.run('convexity_bound');
        end

        function match = matchPoints(self, X, Y, varargin)
            session = self.using(pcgm.internal.parseOptions(varargin));
            match = pcgm.internal.matchPointsOn(session, X, Y);
        end

        function match = matchShapes(self, varargin)
            match = pcgm.internal.matchShapesOn(self.using(struct()), varargin);
        end
    end

    methods (Access = private)
        function session = using(self, options)
            session = self.Session;
            if isempty(session)
                error('pcgm:stale', 'this solver has been deleted, or comes from another process');
            end
            session.keepOptions(self.Options);
            session.setOptions(options);
        end

        function result = run(self, job, given, leading)
            session = self.using(pcgm.internal.parseOptions(given, leading));
            result = session.run(job);
        end
    end
end
