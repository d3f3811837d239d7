//! The format of Torresani, Kolmogorov and Rother. `p N M A E` gives the numbers of sources, targets,
//! assignments and edges, `a ID I J COST` a pair that may be matched, and `e ID ID COST` a cost
//! between two of those.

use super::{QuadraticFile, finite};
use crate::base::{Matrix, Result, Run, SparseMatrix, UNMATCHED, memory};
use crate::io::text::Text;

/// Comments, positions, neighbourhoods, and the title of a problem between two graphs of many.
const PASSED_OVER: [&[u8]; 6] = [b"c", b"i0", b"i1", b"n0", b"n1", b"gm"];

pub fn parse(mut text: Text, length: usize, run: &Run) -> Result<QuadraticFile> {
    let mut keyword = text.word();
    while keyword.is_some_and(|word| PASSED_OVER.contains(&word)) {
        text.require_line("the line \"p N M A E\"")?;
        keyword = text.word();
    }
    if keyword != Some(b"p") {
        return Err(
            text.expected("\"p N M A E\" of a .dd file, or the size of a QAPLIB file", keyword)
        );
    }
    let (n, m) = (text.count("the number of sources")?, text.count("the number of targets")?);
    let (assignments, edges) =
        (text.count("the number of assignments")?, text.count("the number of edges")?);
    if n.max(1).saturating_mul(m.max(1)) >= u64::from(UNMATCHED) {
        return Err(text.error(format_args!("{n} by {m} nodes make over 2³² pairs")));
    } else if assignments > length as u64 {
        return Err(text.error(format_args!("the file is too short for {assignments} assignments")));
    }
    let (n, m) = (n as usize, m as usize);
    run.require_memory("reading it", 16.0 * length as f64 + 24.0 * n as f64 * m as f64)?;
    let mut linear = Matrix::from_fn_in((n, m), run, |_, _| f64::INFINITY)?;
    let (mut variables, mut entries) =
        (memory::filled(assignments as usize, UNMATCHED)?, Vec::new());
    while text.next_line()? {
        match text.word() {
            Some(b"a") => {
                let id = index(&mut text, "the assignment", variables.len())?;
                let pair @ (i, j) =
                    (index(&mut text, "the source", n)?, index(&mut text, "the target", m)?);
                if variables[id] != UNMATCHED || linear[pair].is_finite() {
                    return Err(text.error(format_args!(
                        "assignment {id}, or the pair ({i}, {j}), is listed twice"
                    )));
                }
                (variables[id], linear[pair]) =
                    ((i + j * n) as u32, finite(&mut text, "the cost")?);
            }
            Some(b"e") => {
                let mut id = || index(&mut text, "the assignment", variables.len());
                let (first, second) = (id()? as u32, id()? as u32);
                memory::reserve(&mut entries, 1)?;
                entries.push((first, second, finite(&mut text, "the cost")?));
            }
            Some(b"p") => {
                return Err(text.error("a second problem begins; save each in a file of its own"));
            }
            Some(word) if PASSED_OVER.contains(&word) => continue,
            other => return Err(text.expected("a line that begins with a or e", other)),
        }
        if let extra @ Some(_) = text.word() {
            return Err(text.expected("the end of the line", extra));
        } else if entries.len() as u64 > edges {
            return Err(
                text.error(format_args!("there are more than the {edges} edges of the line \"p\""))
            );
        }
    }
    let listed = variables.iter().filter(|&&variable| variable != UNMATCHED).count();
    for (found, stated, what) in
        [(listed, assignments, "assignments"), (entries.len(), edges, "edges")]
    {
        if found as u64 != stated {
            return Err(
                text.error(format_args!("the file ends after {found} of its {stated} {what}"))
            );
        }
    }
    for (first, second, _) in &mut entries {
        (*first, *second) = (variables[*first as usize], variables[*second as usize]);
    }
    let quadratic = SparseMatrix::from_entries_in((n * m, n * m), entries, run)?;
    Ok(QuadraticFile::Pairwise { quadratic, linear })
}

fn index(text: &mut Text, what: &str, count: usize) -> Result<usize> {
    match text.count(what)? {
        index if index < count as u64 => Ok(index as usize),
        index => {
            Err(text
                .error(format_args!("{what} is {index}, but there are {count}, counted from 0")))
        }
    }
}
