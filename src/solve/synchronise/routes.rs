//! Second opinions on a pair: from its first input to a neighbour, and from there to its second.

/// What is known between some pairs of many inputs: maps, or motions.
pub trait Relations {
    type Relation;

    /// From the first of `pair` to the second by way of `middle`, if both steps are known.
    fn through(&self, pair: [usize; 2], middle: usize) -> Option<Self::Relation>;

    /// Whether two relations of `pair` are one answer.
    fn agree(&self, pair: [usize; 2], both: [&Self::Relation; 2]) -> bool;
}

/// The routes of one pair.
pub struct Routes<'a, R: Relations> {
    relations: &'a R,
    pair: [usize; 2],
    all: Vec<R::Relation>,
}

impl<'a, R: Relations> Routes<'a, R> {
    /// Those through the `neighbours` of either input.
    pub fn new(relations: &'a R, pair @ [i, j]: [usize; 2], neighbours: &[Vec<usize>]) -> Self {
        let others = neighbours[j].iter().filter(|k| !neighbours[i].contains(k));
        let middles = neighbours[i].iter().chain(others).filter(|&&k| k != i && k != j);
        Self { relations, pair, all: middles.filter_map(|&k| relations.through(pair, k)).collect() }
    }

    /// How many of them agree with `relation`.
    pub fn support(&self, relation: &R::Relation) -> usize {
        self.all.iter().filter(|route| self.relations.agree(self.pair, [relation, route])).count()
    }

    /// Whether most of them disagree with it.
    pub fn doubt(&self, relation: &R::Relation) -> bool {
        2 * self.support(relation) < self.all.len()
    }

    /// The best supported one that disagrees with it, unless that has less support.
    pub fn dissent(&self, relation: &R::Relation) -> Option<&R::Relation> {
        let others = self.all.iter().filter(|x| !self.relations.agree(self.pair, [relation, x]));
        let strongest = others.rev().max_by_key(|route| self.support(route));
        strongest.filter(|route| self.support(route) >= self.support(relation))
    }
}
