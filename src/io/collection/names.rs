//! Where the names of a plot's marks go, so that none prints over another, or over a mark.

/// The left, top, right and bottom of a piece of the page.
pub(super) type Area = [f64; 4];
/// Its two ends.
type Line = [[f64; 2]; 2];

/// Half the width of a mark.
const MARK: f64 = 6.0;
/// How far from its mark a name may start. Beyond the first, a line leads to it.
const REACHES: [f64; 4] = [MARK + 1.0, 18.0, 30.0, 44.0];
/// The sides that are tried, in this order.
const SIDES: [[f64; 2]; 8] = [
    [1.0, 0.0],
    [-1.0, 0.0],
    [0.0, -1.0],
    [0.0, 1.0],
    [1.0, -1.0],
    [1.0, 1.0],
    [-1.0, -1.0],
    [-1.0, 1.0],
];

pub(super) struct Placed {
    pub area: Area,
    /// Where a line from the mark ends, if the name is far from it.
    pub lead: Option<[f64; 2]>,
}

/// A place inside `frame` for each name of these `sizes`, near its mark, if there is room. It is
/// off the `lines` if it can be.
pub(super) fn place_names(
    marks: &[[f64; 2]],
    sizes: &[[f64; 2]],
    lines: &[Line],
    frame: Area,
) -> Vec<Option<Placed>> {
    let dots: Vec<Area> =
        marks.iter().map(|&[x, y]| [x - MARK, y - MARK, x + MARK, y + MARK]).collect();
    let (mut names, mut leads) = (Vec::new(), Vec::new());
    let mut placed: Vec<Option<Placed>> = marks.iter().map(|_| None).collect();
    // Every name gets its turn near its mark before any goes farther away.
    for (reach, lines) in [(REACHES[0], lines)].into_iter().chain(REACHES.map(|far| (far, &[][..])))
    {
        for ((&mark, &[width, height]), found) in marks.iter().zip(sizes).zip(&mut placed) {
            let on_side = |[across, down]: [f64; 2]| {
                let end = [mark[0] + reach * across, mark[1] + reach * down];
                let left = end[0] + width * (across - 1.0) / 2.0;
                let top = end[1] + height * (down - 1.0) / 2.0;
                let lead = (reach > REACHES[0]).then_some(end);
                Placed { area: [left, top, left + width, top + height], lead }
            };
            let is_free = |Placed { area, lead }: &Placed| {
                (0..2).all(|k| frame[k] <= area[k] && area[k + 2] <= frame[k + 2])
                    && !dots.iter().chain(&names).any(|other| overlap(area, other))
                    && !lines.iter().chain(&leads).any(|line| crosses(line, area))
                    && lead.is_none_or(|end| !names.iter().any(|name| crosses(&[mark, end], name)))
            };
            if found.is_none()
                && let Some(name) = SIDES.into_iter().map(on_side).find(is_free)
            {
                names.push(name.area);
                leads.extend(name.lead.map(|end| [mark, end]));
                *found = Some(name);
            }
        }
    }
    placed
}

fn crosses(&[[x0, y0], [x1, y1]]: &Line, area: &Area) -> bool {
    let side = |(i, j): (usize, usize)| (area[i] - x0) * (y1 - y0) - (area[j] - y0) * (x1 - x0);
    let sides = [(0, 1), (0, 3), (2, 1), (2, 3)].map(side);
    overlap(area, &[x0.min(x1), y0.min(y1), x0.max(x1), y0.max(y1)])
        && sides.iter().any(|&side| side > 0.0)
        && sides.iter().any(|&side| side < 0.0)
}

fn overlap(a: &Area, b: &Area) -> bool {
    (0..2).all(|k| a[k] < b[k + 2] && b[k] < a[k + 2])
}

/// At least how wide `text` is in the common fonts without serifs.
pub(super) fn width_of(text: &str, font: f64) -> f64 {
    let share = |letter: char| match letter {
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '\u{250}'.. => 1.0,
        _ if letter.is_lowercase() || letter.is_ascii_digit() || " .,-_/()".contains(letter) => {
            0.64
        }
        _ => 0.84,
    };
    font * text.chars().map(share).sum::<f64>()
}
