% PCGM Match two graphs, point sets or meshes. Run PCGM_BUILD once first.
%
% Shapes
%   matchShapes      - A target vertex for every vertex of a mesh.
%   PreparedShape    - A shape that is prepared once, for many matches.
%   matchCollection  - Match all pairs of a collection, and give its shape space.
%   matchPairs       - Match some pairs of a collection, as in a PARFOR loop.
%   transferLandmarks - Carry landmarks from templates to a target.
%   transferFiles    - The same for a folder of meshes, from files to files.
%   readLandmarks    - Read a .mrk.json, .fcsv, .tps, .pts or .csv file.
%   writeLandmarks   - Write one.
%   readMesh         - Read an OFF, OBJ, PLY or STL file.
%   writeMesh        - Write one, with colours, UVs and a texture.
%   writePly         - Write a mesh with a colour for each vertex.
%   plotMatch        - Show two shapes in matching colours.
%   sampleKernel     - The affinities of a mesh's samples.
%   creature         - The demo's pair of meshes.
%
% Points and graphs
%   matchPoints      - Match two point sets that have outliers.
%   editDistance     - The cheapest edits between two labelled graphs, with a lower bound.
%   commonSubgraph   - The most edges that two labelled graphs have in common.
%   alignScans       - The rigid motion between two raw scans.
%   matchGraphs      - The best map between two graphs.
%   frankWolfe       - One run of Algorithm 1.
%   concaveSearch    - One run of Algorithm 2.
%   solveQap         - Solve a quadratic assignment problem.
%   solveQuadratic   - Minimise a general quadratic energy.
%   linearAssignment - The cheapest linear assignment.
%   Solver           - Keeps options and affinities from call to call.
%   options          - List the options.
%
% Many at once
%   matchManyGraphs - A label for each node of many graphs.
%   matchManyPoints - The same for point sets.
%   alignManyScans  - A motion for each of many scans into a common frame.
%
% Couplings
%   gromovWasserstein - A coupling of weighted nodes.
%   distanceMatrix    - Its energy for each pair of many matrices.
%
% Concavity
%   convexityBound                - How unlikely a matching energy is to be convex.
%   convexityBoundFromEigenvalues - The same from a Hessian's eigenvalues.
%   convexityBoundFromHessian     - The same for a general quadratic energy.
