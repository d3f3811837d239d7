//! The plot of a collection's shapes in a plane, as SVG.

use std::io::{Result, Write};

use super::label::Label;
use crate::base::Matrix;

/// The longer side of the points' box, and the room about it, in pixels.
const SIZE: f64 = 760.0;
const MARGIN: f64 = 60.0;
const LINE_HEIGHT: f64 = 17.0;
const NAME_SIZE: f64 = 9.0;
/// About how wide a letter is, as a share of the font's size.
const LETTER_WIDTH: f64 = 0.6;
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
    /// What the scale bar measures.
    pub unit: &'a str,
}

/// Where the shapes go on the page.
struct Plot<'a> {
    labels: &'a [Label],
    /// Sorted, and without the empty name.
    groups: Vec<&'a str>,
    /// Of each shape, in pixels.
    places: Vec<[f64; 2]>,
    /// The length in the embedding that takes [`SIZE`] pixels, on both axes.
    extent: f64,
    /// How far down the scale bar is.
    floor: f64,
}

pub(super) fn write_plot(
    file: &mut dyn Write,
    embedding: &Matrix,
    labels: &[Label],
    Captions { title, unit }: &Captions,
) -> Result<()> {
    let plot = Plot::new(embedding, labels);
    let names = || labels.iter().zip(&plot.places);
    let name_ends = names().map(|(label, [x, _])| x + width_of(&label.name, NAME_SIZE));
    let legend = name_ends.fold(SIZE / 2.0, f64::max) + MARGIN / 2.0;
    let legend_width = plot.groups.iter().map(|group| width_of(group, 12.0)).fold(0.0, f64::max);
    let width = legend + legend_width + MARGIN / 2.0;
    let height = plot.floor.max(MARGIN + LINE_HEIGHT * plot.groups.len() as f64) + MARGIN / 2.0;

    let size =
        format!(r#"width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}""#);
    let font = r#"font-family="sans-serif" font-size="12""#;
    writeln!(file, r#"<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>"#)?;
    writeln!(file, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
    writeln!(file, r#"<text x="{MARGIN}" y="28" font-size="15">{title}</text>"#)?;
    plot.scale_bar(file, unit)?;
    [""].iter().chain(&plot.groups).try_for_each(|group| plot.trajectory(file, group))?;
    for (label, &place) in names() {
        plot.mark(file, place, &label.group, &label.name, NAME_SIZE)?;
    }
    for (row, group) in plot.groups.iter().enumerate() {
        plot.mark(file, [legend, MARGIN + LINE_HEIGHT * row as f64], group, group, 12.0)?;
    }
    writeln!(file, "</svg>")
}

impl<'a> Plot<'a> {
    fn new(embedding: &Matrix, labels: &'a [Label]) -> Self {
        let mut groups: Vec<&str> = labels.iter().map(|label| label.group.as_str()).collect();
        groups.retain(|group| !group.is_empty());
        groups.sort_unstable();
        groups.dedup();
        // The embedding is centred, so its box holds the origin.
        let [(left, right), (bottom, top)] = [0, 1].map(|axis| {
            let values = (0..labels.len()).map(|i| embedding[(i, axis)]);
            values.fold((0.0f64, 0.0f64), |(low, high), value| (low.min(value), high.max(value)))
        });
        let extent = (right - left).max(top - bottom);
        let extent = if extent > 0.0 { extent } else { 1.0 };
        let pixels = |length: f64| length / extent * SIZE;
        let place =
            |i| [embedding[(i, 0)] - left, top - embedding[(i, 1)]].map(|x| MARGIN + pixels(x));
        let places = (0..labels.len()).map(place).collect();
        Self { labels, groups, places, extent, floor: pixels(top - bottom) + 1.6 * MARGIN }
    }

    /// The colour and the outline of a group.
    fn style(&self, group: &str) -> (&str, &str) {
        match self.groups.binary_search(&group) {
            Ok(number) => (COLOURS[number % COLOURS.len()], MARKS[number % MARKS.len()]),
            Err(_) => (NO_GROUP, MARKS[0]),
        }
    }

    fn scale_bar(&self, file: &mut dyn Write, unit: &str) -> Result<()> {
        let power = (self.extent / 3.0).log10().floor() as i32;
        let bar: f64 = format!("1e{power}").parse().unwrap_or(self.extent);
        let (floor, pixels) = (self.floor, bar / self.extent * SIZE);
        writeln!(file, r#"<path d="M{MARGIN} {floor:.1}h{pixels:.1}" stroke="black"/>"#)?;
        writeln!(file, r#"<text x="{MARGIN}" y="{:.1}">{unit} {bar:?}</text>"#, floor + LINE_HEIGHT)
    }

    /// Joins the shapes of `group` that have a time, in its order.
    fn trajectory(&self, file: &mut dyn Write, group: &str) -> Result<()> {
        let members = self.labels.iter().zip(&self.places).filter(|own| own.0.group == group);
        let mut timed: Vec<_> = members.filter_map(|(label, at)| Some((label.time?, at))).collect();
        if timed.len() < 2 {
            return Ok(());
        }
        timed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let points: Vec<_> = timed.iter().map(|(_, [x, y])| format!("{x:.1},{y:.1}")).collect();
        let (points, ink) = (points.join(" "), self.style(group).0);
        writeln!(file, r#"<polyline points="{points}" fill="none" stroke="{ink}" opacity="0.6"/>"#)
    }

    fn mark(
        &self,
        file: &mut dyn Write,
        [x, y]: [f64; 2],
        group: &str,
        text: &str,
        font: f64,
    ) -> Result<()> {
        let ((ink, outline), text) = (self.style(group), escaped(text));
        let path = format!("M{x:.1} {y:.1}{outline}");
        writeln!(file, r#"<path d="{path}" fill="{ink}"><title>{text}</title></path>"#)?;
        let (left, baseline) = (x + 8.0, y + font / 3.0);
        writeln!(file, r#"<text x="{left:.1}" y="{baseline:.1}" font-size="{font}">{text}</text>"#)
    }
}

fn width_of(text: &str, font: f64) -> f64 {
    text.chars().count() as f64 * font * LETTER_WIDTH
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
