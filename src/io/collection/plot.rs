//! The plot of a collection's shapes in a plane, as SVG.

use std::io::{Result, Write};

use super::label::Label;
use super::names::{Area, Placed, place_names, width_of};
use crate::base::{Matrix, Order};

/// The longer side of the points' box, in pixels. Both axes have one scale.
const SIZE: f64 = 720.0;
/// The frame is at least this wide and high, for the words along it.
const LEAST_FRAME: [f64; 2] = [480.0, 240.0];
/// Between the points and the frame, and from the page's corner to the frame's.
const PADDING: f64 = 40.0;
const CORNER: [f64; 2] = [96.0, 48.0];
/// Ticks are at least this far apart, on each axis.
const TICK_SPACING: [f64; 2] = [80.0, 40.0];
const LINE_HEIGHT: f64 = 17.0;
const FONT_SIZE: f64 = 12.0;
const NAME_SIZE: f64 = 9.0;
/// Okabe and Ito's colours, which readers with colour blindness can tell apart.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222"];
const NO_GROUP: &str = "#888888";
/// Outlines about the origin. With the colours they tell 35 groups apart.
const MARKS: [&str; 5] = [
    "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "m-4-4h8v8h-8z",
    "m0-5.5l5.2 9.5h-10.4z",
    "m0-5.5l5.5 5.5-5.5 5.5-5.5-5.5z",
    "m0 5.5l5.2-9.5h-10.4z",
];

pub(super) struct Captions<'a> {
    pub title: &'a str,
    /// Across, and up.
    pub axes: [String; 2],
}

/// Where the shapes go on the page.
struct Plot<'a> {
    labels: &'a [Label],
    /// Sorted, and without the empty name.
    groups: Vec<&'a str>,
    /// Of each shape, in pixels.
    places: Vec<[f64; 2]>,
    frame: Area,
    /// Where the embedding's origin is.
    origin: [f64; 2],
    /// The length in the embedding that takes [`SIZE`] pixels.
    extent: f64,
}

pub(super) fn write_plot(
    file: &mut dyn Write,
    embedding: &Matrix,
    labels: &[Label],
    Captions { title, axes }: &Captions,
) -> Result<()> {
    let plot = Plot::new(embedding, labels);
    let [left, top, right, bottom] = plot.frame;
    let legend = right + PADDING / 2.0;
    let group_widths = plot.groups.iter().map(|group| width_of(group, FONT_SIZE));
    let width = legend + group_widths.fold(0.0, f64::max) + PADDING / 2.0;
    let height = bottom.max(top + LINE_HEIGHT * plot.groups.len() as f64) + 4.0 * LINE_HEIGHT;

    let size =
        format!(r#"width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}""#);
    let font = format!(r#"font-family="sans-serif" font-size="{FONT_SIZE}""#);
    writeln!(file, r#"<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>"#)?;
    writeln!(file, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
    writeln!(file, r#"<text x="{left}" y="30" font-size="15">{title}</text>"#)?;
    plot.axes(file, axes)?;
    [""].iter().chain(&plot.groups).try_for_each(|group| plot.trajectory(file, group))?;
    let unnamed = plot.names(file)?;
    for (label, &place) in labels.iter().zip(&plot.places) {
        plot.mark(file, place, &label.group, &label.name)?;
    }
    for (row, group) in plot.groups.iter().enumerate() {
        let y = top + LINE_HEIGHT * (row as f64 + 0.5);
        plot.mark(file, [legend, y], group, group)?;
        text(file, [legend + 9.0, y + FONT_SIZE / 3.0], "", group)?;
    }
    if unnamed > 0 {
        let note = format!("No room for {unnamed} of the names: point at a mark to see its name.");
        text(file, [left, bottom + 3.5 * LINE_HEIGHT], r#" font-size="10""#, &note)?;
    }
    writeln!(file, "</svg>")
}

impl<'a> Plot<'a> {
    fn new(embedding: &Matrix, labels: &'a [Label]) -> Self {
        let mut groups: Vec<&str> = labels.iter().map(|label| label.group.as_str()).collect();
        groups.retain(|group| !group.is_empty());
        groups.sort_unstable();
        groups.dedup();
        // The page counts downward. The embedding is centred, so its box holds the origin.
        let at = |i: usize, axis: usize| embedding[(i, axis)] * [1.0, -1.0][axis];
        let ranges = [0, 1].map(|axis| {
            let values = (0..labels.len()).map(|i| at(i, axis));
            values.fold((0.0f64, 0.0f64), |(low, high), value| (low.min(value), high.max(value)))
        });
        let extent = ranges.iter().map(|(low, high)| high - low).fold(0.0, f64::max);
        let extent = if extent.is_normal() { extent } else { 1.0 };
        let pixels = |length: f64| length / extent * SIZE;
        let sides =
            [0, 1].map(|k| (pixels(ranges[k].1 - ranges[k].0) + 2.0 * PADDING).max(LEAST_FRAME[k]));
        let origin =
            [0, 1].map(|k| CORNER[k] + (sides[k] - pixels(ranges[k].0 + ranges[k].1)) / 2.0);
        let places = (0..labels.len()).map(|i| [0, 1].map(|k| origin[k] + pixels(at(i, k))));
        let frame = [CORNER[0], CORNER[1], CORNER[0] + sides[0], CORNER[1] + sides[1]];
        Self { labels, groups, places: places.collect(), frame, origin, extent }
    }

    /// The colour and the outline of a group.
    fn style(&self, group: &str) -> (&str, &str) {
        match self.groups.binary_search(&group) {
            Ok(number) => (COLOURS[number % COLOURS.len()], MARKS[number % MARKS.len()]),
            Err(_) => (NO_GROUP, MARKS[0]),
        }
    }

    /// The place on the page, and the words, of each round value along an axis.
    fn ticks(&self, axis: usize) -> impl Iterator<Item = (f64, String)> {
        let least = self.extent * (TICK_SPACING[axis] / SIZE);
        let power = least.log10().floor() as i32;
        let unit = 10f64.powi(power);
        let step =
            [1, 2, 5].into_iter().find(|&step| f64::from(step) * unit >= least).unwrap_or(10);
        let (origin, apart) = (self.origin[axis], f64::from(step) * unit / self.extent * SIZE);
        let [first, last] = [axis, axis + 2].map(|end| (self.frame[end] - origin) / apart);
        (first.ceil() as i32..=last.floor() as i32).take(20).map(move |tick| {
            let digits = tick * step * [1, -1][axis];
            let words = match (digits, power) {
                (0, _) => "0".into(),
                (_, -5..=3) => {
                    let decimals = (-power - i32::from(step == 10)).max(0) as usize;
                    format!("{:.decimals$}", f64::from(digits) * unit)
                }
                _ => format!("{digits}e{power}"),
            };
            (origin + apart * f64::from(tick), words)
        })
    }

    fn axes(&self, file: &mut dyn Write, [across, up]: &[String; 2]) -> Result<()> {
        let ([left, top, right, bottom], [x, y]) = (self.frame, self.origin);
        let (centred, ending) = (r#" text-anchor="middle""#, r#" text-anchor="end""#);
        let cross = format!("M{left:.1} {y:.1}H{right:.1}M{x:.1} {top:.1}V{bottom:.1}");
        writeln!(file, r##"<path d="{cross}" stroke="#dddddd"/>"##)?;
        let mut lines = format!("M{left:.1} {top:.1}H{right:.1}V{bottom:.1}H{left:.1}z");
        for (x, words) in self.ticks(0) {
            lines += &format!("M{x:.1} {bottom:.1}v5");
            text(file, [x, bottom + LINE_HEIGHT + 2.0], centred, &words)?;
        }
        for (y, words) in self.ticks(1) {
            lines += &format!("M{left:.1} {y:.1}h-5");
            text(file, [left - 8.0, y + FONT_SIZE / 3.0], ending, &words)?;
        }
        writeln!(file, r#"<path d="{lines}" fill="none" stroke="black"/>"#)?;
        text(file, [(left + right) / 2.0, bottom + 2.4 * LINE_HEIGHT], centred, across)?;
        let (x, y) = (1.3 * LINE_HEIGHT, (top + bottom) / 2.0);
        text(file, [x, y], &format!(r#"{centred} transform="rotate(-90 {x:.1} {y:.1})""#), up)
    }

    /// Writes the names that have room, and counts the others.
    fn names(&self, file: &mut dyn Write) -> Result<usize> {
        let size = |label: &Label| [width_of(&label.name, NAME_SIZE), 1.25 * NAME_SIZE];
        let sizes: Vec<_> = self.labels.iter().map(size).collect();
        let courses: Vec<_> =
            [""].iter().chain(&self.groups).map(|group| self.course(group)).collect();
        let lines = courses.iter().flat_map(|course| course.windows(2).map(|two| [two[0], two[1]]));
        let placed = place_names(&self.places, &sizes, &Vec::from_iter(lines), self.frame);
        for ((label, [x, y]), name) in self.labels.iter().zip(&self.places).zip(&placed) {
            let Some(Placed { area: [left, top, right, _], lead }) = *name else { continue };
            if let Some([to_x, to_y]) = lead {
                let line = format!("M{x:.1} {y:.1}L{to_x:.1} {to_y:.1}");
                writeln!(file, r#"<path d="{line}" stroke="{NO_GROUP}" stroke-width="0.5"/>"#)?;
            }
            // A name may be narrower than its room, and must stay next to its mark.
            let (anchor, x) = match *x {
                x if x < left => ("start", left),
                x if x > right => ("end", right),
                x => ("middle", x),
            };
            let style = format!(r#" font-size="{NAME_SIZE}" text-anchor="{anchor}""#);
            text(file, [x, top + NAME_SIZE], &style, &label.name)?;
        }
        Ok(placed.iter().filter(|name| name.is_none()).count())
    }

    /// The places of the shapes of `group` that have a time, in its order.
    fn course(&self, group: &str) -> Vec<[f64; 2]> {
        let members = self.labels.iter().zip(&self.places).filter(|own| own.0.group == group);
        let mut timed: Vec<_> = members.filter_map(|(label, at)| Some((label.time?, at))).collect();
        timed.sort_rising(|a| a.0);
        timed.into_iter().map(|(_, &place)| place).collect()
    }

    fn trajectory(&self, file: &mut dyn Write, group: &str) -> Result<()> {
        let points: Vec<_> =
            self.course(group).iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
        if points.len() < 2 {
            return Ok(());
        }
        let (points, ink) = (points.join(" "), self.style(group).0);
        writeln!(file, r#"<polyline points="{points}" fill="none" stroke="{ink}" opacity="0.6"/>"#)
    }

    fn mark(&self, file: &mut dyn Write, [x, y]: [f64; 2], group: &str, name: &str) -> Result<()> {
        let ((ink, outline), name) = (self.style(group), escaped(name));
        let path = format!("M{x:.1} {y:.1}{outline}");
        writeln!(file, r#"<path d="{path}" fill="{ink}"><title>{name}</title></path>"#)
    }
}

fn text(file: &mut dyn Write, [x, y]: [f64; 2], style: &str, words: &str) -> Result<()> {
    writeln!(file, r#"<text x="{x:.1}" y="{y:.1}"{style}>{}</text>"#, escaped(words))
}

/// `text` as the content of an element. What XML cannot hold becomes the replacement character.
fn escaped(text: &str) -> String {
    let is_illegal =
        |letter: char| letter.is_control() || matches!(letter, '\u{FFFE}' | '\u{FFFF}');
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(is_illegal, "\u{FFFD}")
}
