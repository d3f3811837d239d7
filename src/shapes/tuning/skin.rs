//! The skin, and the fit of fine detail with it. Set on the error and the folded triangles of ten
//! pairs of FAUST_r.

/// The steps of conjugate gradients in a relaxation. In the detail, 5 and 20 change no error.
pub const SOLVER_STEPS: usize = 8;
/// A skin's first turns heed its normals this much beside its edges. No benchmark set it.
pub const FIRST_NORMAL_WEIGHT: f32 = 0.3;
/// They are evened out over this many rings of neighbours, so that a fold in the start is not kept.
pub const FIRST_TURN_RINGS: usize = 3;

/// A number of steps in which a skin finds new partners and relaxes.
pub struct Stiffening {
    steps: usize,
    /// A stiff skin moves far, and a soft one fits closely.
    pub stiffness: f32,
    /// The length that a unit normal counts as. More keeps the sides of a limb apart, and follows
    /// noise.
    pub lever: f32,
    /// A pair with a wider gap counts for less, as one of its points may have no true partner.
    far: f32,
    /// How hard a partner pulls along the surface, beside across it. Less lets the skin slide.
    pub sliding: f32,
}

impl Stiffening {
    pub const fn new(steps: usize, stiffness: f32, lever: f32, far: f32, sliding: f32) -> Self {
        Self { steps, stiffness, lever, far, sliding }
    }

    /// Each of `stages`, once for each of its steps.
    pub fn steps(stages: &[Self]) -> impl Iterator<Item = &Self> {
        stages.iter().flat_map(|stage| std::iter::repeat_n(stage, stage.steps))
    }

    /// The weight of a pair.
    pub fn trust(&self, squared_gap: f32) -> f32 {
        (1.0 + squared_gap / (self.far * self.far)).sqrt().recip()
    }
}

/// They take 6% off the error and halve the folds. Fifteen steps did no better.
pub const DETAIL: [Stiffening; 2] =
    [Stiffening::new(2, 10.0, 0.04, 1.0, 0.3), Stiffening::new(1, 1.5, 0.015, 1.0, 0.2)];
/// How much a turn heeds normals in the detail. 0.05 did about as well.
pub const NORMAL_WEIGHT: f32 = 0.2;
/// The lever with which a vertex is set down at last. 0.025 did as well.
pub const LANDING_LEVER: f32 = 0.01;
/// The most vertices of a working mesh. A step carries a pull across only a few edges, so a finer
/// one would take more steps, and longer ones.
pub const WORKING_VERTICES: usize = 8000;
/// How far a point of it carries the vertices about it, in units of the spacing. Less leaves seams
/// between the cells, and more reaches past the neighbours.
pub const CARRIER_REACH: f32 = 1.3;
/// The surroundings that go with a landmark reach this many times as far as it has to go, within
/// these limits. Less folds them.
pub const LANDMARK_REACH: (f32, f32, f32) = (5.0, 0.03, 0.2);
