//! The words by which a header names the ends of an edge, and its weight.

use crate::io::rows::{Header, has_word};

const SOURCE_WORDS: [&str; 8] =
    ["source", "src", "from", "tail", "pre", "fromnodeid", "srcnid", "start"];
/// In the same order, and then those that go with any source.
const TARGET_WORDS: [&str; 10] =
    ["target", "dst", "to", "head", "post", "tonodeid", "dstnid", "end", "tgt", "dest"];
/// These could be the first edge, so they count only in a row that is known to be none.
const OTHER_ENDS: [[&str; 2]; 6] = [
    ["u", "v"],
    ["i", "j"],
    ["sender", "receiver"],
    ["sender", "recipient"],
    ["origin", "destination"],
    ["source", "destination"],
];
/// These head both columns, with 1 and 2 or with A and B.
const NODE_WORDS: [&str; 8] =
    ["node", "vertex", "id", "name", "gene", "protein", "user", "interactor"];
pub const WEIGHT_WORDS: [&str; 6] = ["weight", "weights", "value", "score", "count", "strength"];
pub const TIME_WORDS: [&str; 7] = ["time", "timestamp", "date", "year", "t", "ts", "unixts"];
/// A column of numbers under one of these is no weight either.
pub const KEY_WORDS: [&str; 4] = ["id", "key", "type", "label"];

/// The ends that a title or a comment names, unless it is a sentence that has such words by chance.
pub fn named_ends(header: &Header) -> Option<[usize; 2]> {
    let ends @ [source, target] = any_ends(header)?;
    let is_plain = header.names.iter().all(|name| is_column_name(name));
    let is_phrase = |at: usize| header.name(at).contains(' ') && !is_column_name(header.name(at));
    let looks_like_header = match header.is_spaced {
        true => is_plain || (header.fits() && source.abs_diff(target) == 1),
        false => header.names.len() > 3 || !(is_phrase(source) || is_phrase(target)),
    };
    let is_within = source.max(target) < header.width || header.width == 0;
    (is_within && (looks_like_header || !header.may_be_prose())).then_some(ends)
}

/// The two columns that a row calls the ends of an edge, in words that nodes are seldom called.
pub fn plain_ends(header: &Header) -> Option<[usize; 2]> {
    let is_node = |stem: &str| NODE_WORDS.contains(&stem);
    let (marked, worded) = (marked_ends(header, is_node), worded_ends(header));
    let any = || Some([column(header, &SOURCE_WORDS)?, column(header, &TARGET_WORDS)?]);
    marked.into_iter().chain(worded).min().or_else(any).filter(|[source, target]| source != target)
}

/// The same for a row that is known to be no edge.
fn any_ends(header: &Header) -> Option<[usize; 2]> {
    // Of BioGRID's names for a gene, only its own is always there.
    let own = marked_ends(header, |stem| stem == "biogrid id interactor");
    let is_node = |stem: &str| has_word(stem, &NODE_WORDS) || stem.ends_with("id");
    let other = |[u, v]: [&str; 2]| Some([header.column(u)?, header.column(v)?]);
    let starting = |word| header.names.iter().position(|name| name.starts_with(word));
    let found = own.or(marked_ends(header, is_node).into_iter().chain(plain_ends(header)).min());
    found
        .or_else(|| OTHER_ENDS.into_iter().find_map(other))
        .or_else(|| Some([starting("source")?, starting("target")?]))
}

/// Whether `name` is a column's, and no part of a sentence.
fn is_column_name(name: &str) -> bool {
    let lists = [&SOURCE_WORDS[..], &TARGET_WORDS, &NODE_WORDS, &WEIGHT_WORDS, &TIME_WORDS];
    let is_known = |word| {
        lists.iter().chain([&&KEY_WORDS[..]]).any(|words| has_word(word, words))
            || OTHER_ENDS.as_flattened().contains(&word)
    };
    name.split(' ').all(is_known)
}

/// The first pair of words that belong together. "start" and "end" may be times, and come last.
fn worded_ends(header: &Header) -> Option<[usize; 2]> {
    let pairs = SOURCE_WORDS.iter().zip(TARGET_WORDS).take(SOURCE_WORDS.len() - 1);
    pairs.filter_map(|(&u, v)| Some([column(header, &[u])?, column(header, &[v])?])).min()
}

/// The column called one of `words`, or else the first with one in its name that is no time.
fn column(header: &Header, words: &[&str]) -> Option<usize> {
    let is_end = |name: &String| has_word(name, words) && !has_word(name, &TIME_WORDS);
    let exact = words.iter().find_map(|word| header.column(word));
    exact.or_else(|| header.names.iter().position(is_end))
}

/// The first two names that end in 1 and 2, or in A and B, after one stem that `is_node`.
fn marked_ends(header: &Header, is_node: impl Fn(&str) -> bool) -> Option<[usize; 2]> {
    let marked = |marks: [char; 2]| {
        let stems = header.names.iter().enumerate().filter_map(move |(at, name)| {
            Some((at, name.strip_suffix(marks)?.trim_end_matches(['_', ' ', '.', '-'])))
        });
        stems.filter(|(_, stem)| is_node(stem))
    };
    let (source, stem) = marked(['1', 'a']).next()?;
    Some([source, marked(['2', 'b']).min_by_key(|&(_, other)| other != stem)?.0])
}
