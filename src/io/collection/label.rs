/// What the tables and the plot say of one shape.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    /// Its name.
    pub name: String,
    /// Shapes of one group share a colour. It may be empty.
    pub group: String,
    /// Shapes of one group that have a time are joined in its order.
    pub time: Option<f64>,
}
