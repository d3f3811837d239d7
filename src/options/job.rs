use crate::base::choice;

choice! {
    /// A job, as far as its options go. A variant also stands for the calls that take the same
    /// options, such as the preparation of a shape, or some pairs of a collection.
    Job {
        MatchGraphs = "match_graphs",
        FrankWolfe = "frank_wolfe",
        ConcaveSearch = "concave_search",
        SolveQap = "solve_qap",
        SolveQuadratic = "solve_quadratic",
        LinearAssignment = "linear_assignment",
        ConvexityBound = "convexity_bound",
        MatchPoints = "match_points",
        MatchShapes = "match_shapes",
        SampleKernel = "sample_kernel",
        MatchCollection = "match_collection",
        TransferLandmarks = "transfer_landmarks",
        Transfer = "transfer",
        AlignScans = "align_scans",
        MatchManyGraphs = "match_many_graphs",
        MatchManyPoints = "match_many_points",
        AlignManyScans = "align_many_scans",
        ReadMesh = "read_mesh",
        EditDistance = "edit_distance",
        CommonSubgraph = "common_subgraph",
        GromovWasserstein = "gromov_wasserstein",
        DistanceMatrix = "distance_matrix",
    }
}
