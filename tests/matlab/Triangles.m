classdef Triangles
    %TRIANGLES Has the properties of MATLAB's TRIANGULATION, which Octave lacks.
    properties
        Points
        ConnectivityList
    end
end
