//! Transport between more nodes than a matrix of costs may have, by domain decomposition: the flows
//! are cut into blocks that lie close together, and each block is solved on its own. No block gets
//! dearer, and new cuts let mass cross the old ones. A problem that fits one block is solved exactly.

use rand::seq::SliceRandom;

use super::transport::{Flow, STRIDE, Simplex, merge_flows};
use crate::base::random::{self, Random};
use crate::base::{Matrix, Result, Run};

/// Prices beyond this come from a forbidden pair, and would round the others away.
const LARGEST_PRICE: f64 = 1e6;

/// Costs that are computed on demand.
pub trait PairCosts: Sync {
    fn at(&self, i: usize, j: usize) -> f32;

    fn among(&self, sources: &[u32], targets: &[u32], run: &Run) -> Result<Matrix<f32>>;

    /// The most entries that [`Self::among`] should be asked for.
    fn most_entries(&self) -> f64;
}

/// Some flows as a transport problem of their own.
pub struct Block {
    /// Its sources and its targets, in order.
    pub nodes: [Vec<u32>; 2],
    /// These and the rest go by place in `nodes`.
    pub flows: Vec<Flow>,
    pub costs: Matrix<f32>,
    pub prices: Vec<f64>,
}

impl Block {
    /// The cheapest flows with the marginals of `flows`, from the `prices` of all targets.
    pub fn solved(
        costs: &dyn PairCosts,
        flows: &[Flow],
        prices: &[f64],
        run: &Run,
    ) -> Result<Self> {
        let mut flows = flows.to_vec();
        let sources = renumber(&mut flows, |flow| &mut flow.source);
        let mut targets = renumber(&mut flows, |flow| &mut flow.target);
        let mut prices = Vec::from_iter(targets.iter().map(|&j| prices[j as usize]));
        if prices.iter().any(|price| price.abs() > LARGEST_PRICE) {
            prices.fill(0.0);
        }
        targets.resize(prices.len().next_multiple_of(STRIDE), targets[0]);
        let costs = costs.among(&sources, &targets, run)?;
        targets.truncate(prices.len());
        Simplex::default().solve(&costs, &mut flows, &mut prices, run)?;
        Ok(Self { nodes: [sources, targets], flows, costs, prices })
    }

    /// `flow` in the numbering of the whole problem.
    pub fn outward(&self, flow: &Flow) -> Flow {
        let (i, j) = flow.pair();
        Flow { source: self.nodes[0][i], target: self.nodes[1][j], mass: flow.mass }
    }
}

/// Numbers one `end` of `flows` from 0, and returns the old numbers.
fn renumber(flows: &mut [Flow], end: impl Fn(&mut Flow) -> &mut u32) -> Vec<u32> {
    let most = flows.iter_mut().map(|flow| *end(flow)).max().unwrap_or(0);
    let split = |node: u32| (node as usize / 64, 1u64 << (node % 64));
    let mut words = vec![(0, 0u64); most as usize / 64 + 1];
    for (word, bit) in flows.iter_mut().map(|flow| split(*end(flow))) {
        words[word].1 |= bit;
    }
    let mut count = 0;
    for (before, bits) in &mut words {
        (*before, count) = (count, count + bits.count_ones());
    }
    let mut nodes = vec![0; count as usize];
    for node in flows.iter_mut().map(end) {
        let (word, bit) = split(*node);
        let place = words[word].0 + (words[word].1 & (bit - 1)).count_ones();
        nodes[place as usize] = std::mem::replace(node, place);
    }
    nodes
}

/// Makes `flows` cheaper, and says whether they are now the cheapest. Each `turn` cuts them anew.
pub fn transport(
    costs: &dyn PairCosts,
    flows: &mut Vec<Flow>,
    prices: &mut [f64],
    turn: u64,
    run: &Run,
) -> Result<bool> {
    let blocks = in_blocks(costs, flows, costs.most_entries(), turn, run)?;
    let solved = run.try_map(blocks.len(), |at| {
        let block = Block::solved(costs, blocks[at], prices, run)?;
        let flows = Vec::from_iter(block.flows.iter().map(|flow| block.outward(flow)));
        let Block { nodes: [_, targets], prices, .. } = block;
        Ok((flows, targets, prices))
    })?;
    let is_exact = solved.len() == 1;
    flows.clear();
    for (own, targets, own_prices) in solved {
        flows.extend(own);
        targets.iter().zip(own_prices).for_each(|(&j, price)| prices[j as usize] = price);
    }
    merge_flows(flows);
    Ok(is_exact)
}

/// Cuts `flows` into blocks whose sources times their targets are at most `most_entries`.
pub fn in_blocks<'a>(
    costs: &dyn PairCosts,
    flows: &'a mut [Flow],
    most_entries: f64,
    turn: u64,
    run: &Run,
) -> Result<Vec<&'a [Flow]>> {
    let (mut blocks, mut open, mut random) = (Vec::new(), vec![flows], None);
    while let Some(block) = open.pop() {
        let count =
            |end: fn(&mut Flow) -> &mut u32| renumber(&mut block.to_vec(), end).len() as f64;
        if (block.len() as f64).powi(2) <= most_entries
            || count(|flow| &mut flow.source) * count(|flow| &mut flow.target) <= most_entries
        {
            blocks.extend((!block.is_empty()).then_some(&*block));
            continue;
        }
        let random = random.get_or_insert_with(|| random::stream(turn, 0));
        halve(costs, block, turn.is_multiple_of(2), random, run)?;
        open.extend(<[_; 2]>::from(block.split_at_mut(block.len() / 2)));
    }
    Ok(blocks)
}

/// Draws two flows, and puts that half of `block` first whose sources, or else whose targets, most
/// prefer the partner in the one to that in the other.
fn halve(
    costs: &dyn PairCosts,
    block: &mut [Flow],
    by_source: bool,
    random: &mut Random,
    run: &Run,
) -> Result<()> {
    block.shuffle(random);
    let [(i, j), (k, l)] = [block[0].pair(), block[1].pair()];
    let mut keyed = Vec::with_capacity(block.len());
    for (step, &flow) in block.iter().enumerate() {
        run.check_at(step)?;
        let (source, target) = flow.pair();
        let key = match by_source {
            true => costs.at(source, j) - costs.at(source, l),
            false => costs.at(i, target) - costs.at(k, target),
        };
        keyed.push((key, flow));
    }
    keyed.select_nth_unstable_by(block.len() / 2, |x, y| x.0.total_cmp(&y.0));
    block.iter_mut().zip(keyed).for_each(|(flow, keyed)| *flow = keyed.1);
    Ok(())
}
