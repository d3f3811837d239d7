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

pub(super) fn write_plot(
    file: &mut dyn Write,
    embedding: &Matrix,
    labels: &[Label],
    Captions { title, unit }: &Captions,
) -> Result<()> {
    let mut groups: Vec<&str> = labels.iter().map(|label| label.group.as_str()).collect();
    groups.retain(|group| !group.is_empty());
    groups.sort_unstable();
    groups.dedup();
    let style = |group: &str| match groups.binary_search(&group) {
        Ok(number) => (COLOURS[number % COLOURS.len()], MARKS[number % MARKS.len()]),
        Err(_) => (NO_GROUP, MARKS[0]),
    };

    // The embedding is centred, so its box holds the origin. Both axes have one scale.
    let [(left, right), (bottom, top)] = [0, 1].map(|axis| {
        let values = (0..labels.len()).map(|i| embedding[(i, axis)]);
        values.fold((0.0f64, 0.0f64), |(low, high), value| (low.min(value), high.max(value)))
    });
    let extent =
        Some((right - left).max(top - bottom)).filter(|&extent| extent > 0.0).unwrap_or(1.0);
    let pixels = |length: f64| length / extent * SIZE;
    let place =
        |i: usize| [embedding[(i, 0)] - left, top - embedding[(i, 1)]].map(|x| MARGIN + pixels(x));
    let name_ends = (0..labels.len()).map(|i| place(i)[0] + width_of(&labels[i].name, NAME_SIZE));
    let legend = name_ends.fold(SIZE / 2.0, f64::max) + MARGIN / 2.0;
    let width = legend
        + groups.iter().map(|group| width_of(group, 12.0)).fold(0.0, f64::max)
        + MARGIN / 2.0;
    let floor = pixels(top - bottom) + 1.6 * MARGIN;
    let height = floor.max(MARGIN + LINE_HEIGHT * groups.len() as f64) + MARGIN / 2.0;

    let size =
        format!(r#"width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}""#);
    writeln!(
        file,
        r#"<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">"#
    )?;
    writeln!(file, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
    writeln!(file, r#"<text x="{MARGIN}" y="28" font-size="15">{title}</text>"#)?;
    let power = (extent / 3.0).log10().floor() as i32;
    let bar: f64 = format!("1e{power}").parse().unwrap_or(extent);
    writeln!(file, r#"<path d="M{MARGIN} {floor:.1}h{:.1}" stroke="black"/>"#, pixels(bar))?;
    writeln!(file, r#"<text x="{MARGIN}" y="{:.1}">{unit} {bar:?}</text>"#, floor + LINE_HEIGHT)?;

    for group in [""].iter().chain(&groups) {
        let members = (0..labels.len()).filter(|&i| labels[i].group == *group);
        let mut timed: Vec<_> = members.filter_map(|i| Some((labels[i].time?, place(i)))).collect();
        timed.sort_by(|a, b| a.0.total_cmp(&b.0));
        if timed.len() > 1 {
            let points: Vec<_> = timed.iter().map(|(_, [x, y])| format!("{x:.1},{y:.1}")).collect();
            let (points, colour) = (points.join(" "), style(group).0);
            writeln!(
                file,
                r#"<polyline points="{points}" fill="none" stroke="{colour}" opacity="0.6"/>"#
            )?;
        }
    }
    let mut mark = |[x, y]: [f64; 2], group: &str, text: &str, font: f64| {
        let ((colour, outline), text) = (style(group), escaped(text));
        writeln!(
            file,
            r#"<path d="M{x:.1} {y:.1}{outline}" fill="{colour}"><title>{text}</title></path>"#
        )?;
        writeln!(
            file,
            r#"<text x="{:.1}" y="{:.1}" font-size="{font}">{text}</text>"#,
            x + 8.0,
            y + font / 3.0
        )
    };
    for (i, label) in labels.iter().enumerate() {
        mark(place(i), &label.group, &label.name, NAME_SIZE)?;
    }
    for (row, group) in groups.iter().enumerate() {
        mark([legend, MARGIN + LINE_HEIGHT * row as f64], group, group, 12.0)?;
    }
    writeln!(file, "</svg>")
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
