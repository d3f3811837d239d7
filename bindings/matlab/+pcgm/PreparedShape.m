classdef PreparedShape < handle
    %PREPAREDSHAPE A shape that is repaired and sampled once, for any number of matches.
    %   SHAPE = PCGM.PREPAREDSHAPE(V, F, NAME, VALUE, ...) takes the options that the matches will
    %   have. They take its 'metric' by default. SHAPE.Report counts the faults that were repaired.
    %   It cannot be saved.
    %
    %   Example:
    %     pair = pcgm.creature(1500); S = pair.source; T = pair.target;
    %     target = pcgm.PreparedShape(T.vertices, T.faces);
    %     match = pcgm.matchShapes(S.vertices, S.faces, target);
    %
    %   See also PCGM.MATCHSHAPES.

    properties (SetAccess = private)
        Report = struct()
    end

    properties (SetAccess = private, Transient, Hidden)
        Id = 0
    end

    methods
        function self = PreparedShape(varargin)
            [shape, given] = pcgm.internal.takeMesh(varargin);
            session = pcgm.internal.Session(pcgm.internal.parseOptions(given));
            session.setShapes({shape});
            prepared = session.run('prepare_shape');
            self.Report = prepared.report;
            self.Id = pcgm.internal.gateway('get_shape', session.Id);
        end

        function delete(self)
            pcgm.internal.gateway('free', self.Id);
        end
    end
end
