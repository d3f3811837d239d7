//! Which columns of a table hold its edges.

use super::edge_titles::rows_before_edges;
use super::edge_words::{KEY_WORDS, TIME_WORDS, WEIGHT_WORDS, named_ends};
use super::weight::{split_attributes, weight, weight_among};
use crate::base::Result;
use crate::io::rows::{Header, Row, TextTable, has_word, is_number};
use crate::io::text::at_line;

/// Where the edges are in a table.
pub struct EdgeColumns {
    /// The rows before the first edge.
    pub skipped: usize,
    pub header: Header,
    pub ends: [usize; 2],
    /// Whether the header says which columns are the ends.
    pub are_named: bool,
    weight: Option<usize>,
    /// Whether the header says that every edge has a weight.
    needs_weight: bool,
    /// BioGRID and MITAB have a row for each experiment, with a score on that experiment's own
    /// scale, and "-" for a gap.
    lists_experiments: bool,
}

impl EdgeColumns {
    /// From the `top` of a table.
    pub fn find(top: &TextTable) -> Result<Self> {
        let without_attributes = |row: &Row| {
            let cells = split_attributes(&row.cells[1..]).0;
            Row { cells: row.cells[..=cells.len()].to_vec(), ..*row }
        };
        let rows = top.rows.iter().map(without_attributes).collect();
        let top = TextTable { comments: top.comments.clone(), rows };
        let skipped = rows_before_edges(&top.rows);
        let is_known = |header: &Header| named_ends(header).is_some() || starts_with_time(header);
        let header = top.header(skipped, 2, is_known)?;
        let (named, first) = (named_ends(&header), header.row_names());
        let ends = named.unwrap_or([first, first + 1]);
        if named.is_none() {
            require_nodes_first(&header)?;
        }
        let lists_experiments = header.column("source database").is_some()
            || header.name(0) == "biogrid interaction id";
        let last = top.rows.last().filter(|_| !lists_experiments);
        let weight = last.and_then(|edge| weight_column(&header, ends, edge));
        let needs_weight =
            weight.is_some_and(|column| column < header.names.len()) && !header.is_spaced;
        let are_named = named.is_some();
        Ok(Self { skipped, header, ends, are_named, weight, needs_weight, lists_experiments })
    }

    /// The names and the weight in a row.
    pub fn edge<'a>(
        &self,
        cells: &[&'a str],
    ) -> std::result::Result<([&'a str; 2], Option<f64>), String> {
        let is_name = |cell: &&&str| !(cell.is_empty() || self.lists_experiments && **cell == "-");
        let [Some(&source), Some(&target)] = self.ends.map(|at| cells.get(at).filter(is_name))
        else {
            return Err(format!("an edge needs two names, but the line has {:?}", cells.join(" ")));
        };
        let attributes = split_attributes(&cells[self.ends[0].max(self.ends[1]) + 1..]).1;
        let (count, names) = (cells.len() - attributes.len(), self.header.names.len());
        let weight = match self.weight.and_then(|column| cells[..count].get(column)) {
            // A comma in a number would pass for the start of another column.
            Some(_) if self.needs_weight && self.weight == Some(names - 1) && count > names => {
                return Err(format!("{count} cells, but the header has {names}"));
            }
            Some(cell) => Some(weight(cell)?),
            None if self.needs_weight && attributes.is_empty() => {
                return Err("the weight is missing".into());
            }
            None => weight_among(attributes)?,
        };
        Ok(([source, target], weight))
    }
}

/// Whether `header` is like "time a b" or "date p_1 p_2", which is no sentence.
fn starts_with_time(header: &Header) -> bool {
    let is_symbol = |name: &String| name.len() < 3 || !name.chars().all(char::is_alphabetic);
    header.fits() && TIME_WORDS.contains(&header.name(0)) && header.names[1..].iter().all(is_symbol)
}

/// Refuses a header in unknown words which shows that the first two columns are not both nodes.
fn require_nodes_first(header: &Header) -> Result<()> {
    let first = header.name(header.row_names());
    let is_no_node = TIME_WORDS.contains(&first) || WEIGHT_WORDS.contains(&first);
    if is_no_node && header.width > 2 {
        let cause =
            format!("the column {first:?} holds no nodes; head those \"source\" and \"target\"");
        return Err(at_line(header.line, cause));
    }
    Ok(())
}

/// The column that is called a weight, or else the only other one if an `edge` has a number there.
/// Where no row of the table names every column, it is the third.
fn weight_column(header: &Header, ends: [usize; 2], edge: &Row) -> Option<usize> {
    let is_other = |column: &usize| !ends.contains(column) && *column < header.width;
    let others: Vec<_> = (header.row_names()..header.names.len()).filter(is_other).collect();
    let is_called = |column: usize, words: &[&str]| has_word(header.name(column), words);
    let may_weigh = |&column: &usize| {
        is_number(edge.cell(Some(column)))
            && !is_called(column, &TIME_WORDS)
            && !is_called(column, &KEY_WORDS)
    };
    let named = others.iter().copied().find(|&column| is_called(column, &WEIGHT_WORDS));
    named.or(match others[..] {
        _ if header.names.is_empty() => Some(2),
        [only] => Some(only).filter(may_weigh),
        _ if ends == [0, 1] && (header.may_be_prose() || !header.fits()) => {
            Some(2).filter(may_weigh)
        }
        _ => None,
    })
}
