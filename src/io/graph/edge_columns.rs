//! Which rows and columns of a table hold its edges. Header cells are in lower case here.

const SOURCE_WORDS: [&str; 7] = ["source", "src", "from", "start", "tail", "pre", "fromnodeid"];
const TARGET_WORDS: [&str; 9] =
    ["target", "tgt", "dst", "dest", "to", "end", "head", "post", "tonodeid"];
/// These head both columns, with 1 and 2 or with A and B.
const NODE_WORDS: [&str; 8] =
    ["node", "vertex", "id", "name", "gene", "protein", "user", "interactor"];
const WEIGHT_WORDS: [&str; 6] = ["weight", "weights", "value", "score", "count", "strength"];
/// A column of numbers under one of these is no weight.
const OTHER_WORDS: [&str; 8] = ["time", "timestamp", "date", "year", "id", "key", "type", "label"];

/// Where the edges are in a table.
pub struct EdgeColumns {
    /// The rows before the first edge.
    pub skipped: usize,
    ends: [usize; 2],
    weight: Option<usize>,
    /// Whether a header says that every edge has a weight.
    needs_weight: bool,
}

impl EdgeColumns {
    /// From the first `rows` of a table.
    pub fn find(rows: &[Vec<String>]) -> Self {
        let skipped = rows_before_edges(rows);
        let edge = rows.last().map_or(&[][..], Vec::as_slice);
        let mut header = rows[..skipped].last().cloned().unwrap_or_default();
        let names_ends = headed_ends(&header).is_some();
        // R has no cell above its row names, and pandas an empty one.
        if header.len() + 1 == edge.len() && (names_ends || header == ["v1", "v2"]) {
            header.insert(0, String::new());
        }
        if header.len() != edge.len() && !names_ends {
            return Self { skipped, ends: [0, 1], weight: Some(2), needs_weight: false };
        }
        let first = header.iter().take_while(|cell| cell.is_empty()).count();
        let ends = headed_ends(&header).unwrap_or([first, first + 1]);
        let others = (first..header.len()).filter(|column| !ends.contains(column));
        let weight = weight_column(&header, edge, &others.collect::<Vec<_>>());
        Self { skipped, ends, weight, needs_weight: weight.is_some() }
    }

    /// The names and the weight in a row.
    pub fn edge<'a>(&self, cells: &[&'a str]) -> Result<([&'a str; 2], Option<f64>), String> {
        let names = self.ends.map(|column| cells.get(column).filter(|cell| !cell.is_empty()));
        let [Some(&source), Some(&target)] = names else {
            return Err(format!("an edge needs two names, but the line has {:?}", cells.join(" ")));
        };
        let weight = match self.weight.and_then(|column| cells.get(column..)).unwrap_or_default() {
            [] if self.needs_weight => return Err("the weight is missing".into()),
            [] => None,
            attributes @ [first, ..] if first.starts_with('{') => {
                weight_attribute(&attributes.join(" ")).map(weight).transpose()?
            }
            [first, ..] => Some(weight(first)?),
        };
        Ok(([source, target], weight))
    }
}

/// How many of the first `rows` are titles or a header.
fn rows_before_edges(rows: &[Vec<String>]) -> usize {
    let Some(last) = rows.last() else { return 0 };
    let is_numbered = |row: &Vec<String>| row.len() > 1 && is_number(&row[0]) && is_number(&row[1]);
    let all_numbered =
        is_numbered(last) && rows.iter().skip_while(|row| !is_numbered(row)).all(is_numbered);
    let is_weighted = last.get(2).is_some_and(|cell| is_number(cell));
    // Nodes may be called "node1" and "node2", but then they are likely to come again.
    let recurs = |at: usize, columns: [usize; 2]| {
        rows[at + 1..].iter().flatten().any(|later| columns.iter().any(|&c| *later == rows[at][c]))
    };
    let is_header = |at: usize| headed_ends(&rows[at]).is_some_and(|ends| !recurs(at, ends));
    let is_title = |at: usize| match &rows[at][..] {
        [] | [_] => true,
        [first, ..] if first.is_empty() => at == 0,
        _ if is_header(at) => true,
        [first, second, ..] if all_numbered => !is_number(first) && !is_number(second),
        [_, _, third, ..] if is_weighted && !recurs(at, [0, 1]) => {
            third.starts_with(char::is_alphabetic) && !is_number(third)
        }
        _ => false,
    };
    let titles = (0..rows.len() - 1).take_while(|&at| is_title(at)).count();
    // Whatever follows a known header is an edge, or a mistake that must be reported.
    (0..titles).find(|&at| is_header(at)).map_or(titles, |header| header + 1)
}

/// Among `columns`, the one that is called a weight, or else the only one if an `edge` has a number there.
fn weight_column(header: &[String], edge: &[String], columns: &[usize]) -> Option<usize> {
    let named = columns.iter().copied().find(|&column| has_word(&header[column], &WEIGHT_WORDS));
    let &[only] = columns else { return named };
    let is_numeric = edge.get(only).is_some_and(|cell| is_number(cell));
    named.or((is_numeric && !has_word(&header[only], &OTHER_WORDS)).then_some(only))
}

/// The number in what NetworkX writes, such as `{'weight': np.float64(4.0), 'a': 1}`.
fn weight_attribute(attributes: &str) -> Option<&str> {
    let value = attributes.split_once("'weight':")?.1.split([',', '}']).next()?;
    value.trim().trim_end_matches(')').rsplit('(').next()
}

fn weight(cell: &str) -> Result<f64, String> {
    cell.parse().ok().filter(|weight: &f64| weight.is_finite()).ok_or_else(|| {
        format!("{cell:?} is not a weight like 1234.5; if it is none, add a header with \"source\" and \"target\"")
    })
}

fn is_number(cell: &str) -> bool {
    cell.parse::<f64>().is_ok()
}

fn has_word(cell: &str, words: &[&str]) -> bool {
    cell.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
}

/// The two columns that a row calls the ends of an edge.
fn headed_ends(row: &[String]) -> Option<[usize; 2]> {
    let is_marked = |cell: &str, marks: [char; 2]| {
        cell.strip_suffix(marks)
            .is_some_and(|stem| NODE_WORDS.contains(&stem.trim_end_matches(['_', ' ', '.', '-'])))
    };
    let marked = |marks| row.iter().position(|cell| is_marked(cell, marks));
    let named = |words| row.iter().position(|cell| has_word(cell, words));
    let source = named(&SOURCE_WORDS).or(marked(['1', 'a']))?;
    let target = named(&TARGET_WORDS).or(marked(['2', 'b']))?;
    (source != target).then_some([source, target])
}
