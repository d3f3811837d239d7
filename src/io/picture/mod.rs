//! Draws two shapes side by side, from the front and from the back.

mod lettering;

use std::path::Path;

use nalgebra::{Matrix2x3, Matrix3, Vector2};

use self::lettering::{LETTER_HEIGHT, LETTER_WIDTH, Page};
use super::file::write_file;
use crate::base::{Result, Run, memory};
use crate::geometry::{Point, Repaired};

/// The width and the height of each of the four panels, in pixels.
const PANEL: [usize; 2] = [640, 420];
/// Each pixel is the mean of this many dots across and down.
const DOTS: usize = 2;
const WIDTH: usize = 2 * PANEL[0] * DOTS;
const HEIGHT: usize = 2 * PANEL[1] * DOTS;
const FILLED_SHARE: f64 = 0.92;
/// The height in pixels of the titles above the panels, and of the caption below them.
const BAND: usize = 2 * LETTER_HEIGHT;
/// What the dark squares of the checkerboard leave of a colour.
const DARK: f64 = 0.62;
/// The colours of the values from 0 to 1: red, pale yellow and blue, which all readers tell apart.
const HEAT: [[f64; 3]; 5] = [
    [200.0, 30.0, 35.0],
    [245.0, 130.0, 70.0],
    [255.0, 235.0, 160.0],
    [165.0, 210.0, 230.0],
    [65.0, 125.0, 200.0],
];
const SCALE_WIDTH: usize = 160;

/// A coloured shape, and from where it is seen.
pub struct View {
    pub shape: Repaired,
    /// A colour for each of the caller's vertices.
    pub colours: Vec<[u8; 3]>,
    /// For each of them, its place in a checkerboard of unit squares, or NaN. It may be empty.
    pub board: Vec<Vector2<f64>>,
    /// Turns the shape so that x is to the right, y is up, and z is towards the viewer.
    pub turn: Matrix3<f64>,
}

/// The words of a picture.
pub struct Caption {
    /// Above each view.
    pub titles: [String; 2],
    /// Below both.
    pub text: String,
    /// Whether the colours are those of [`heat`], whose scale is then drawn.
    pub has_scale: bool,
}

/// The colour of a value from 0 to 1.
pub fn heat(value: f64) -> [u8; 3] {
    let along = value.clamp(0.0, 1.0) * (HEAT.len() - 1) as f64;
    let below = (along as usize).min(HEAT.len() - 2);
    let colour = Point::from(HEAT[below]).lerp(&HEAT[below + 1].into(), along - below as f64);
    colour.map(|channel| channel as u8).into()
}

/// Writes a PNG file with a column for each view.
pub fn write_picture(path: &Path, views: &[View; 2], caption: &Caption, run: &Run) -> Result<()> {
    let mut canvas =
        Canvas { dots: memory::filled(WIDTH * HEIGHT, (f32::NEG_INFINITY, [255; 3]))? };
    let about_face = Matrix3::from_diagonal(&Point::new(-1.0, 1.0, -1.0));
    for (column, view) in views.iter().enumerate() {
        for (row, turn) in [view.turn, about_face * view.turn].iter().enumerate() {
            canvas.draw(view, turn, [column, row], run)?;
        }
    }
    let mut page = canvas.page()?;
    letter(&mut page, caption);
    write_file(path, |file| {
        let mut encoder =
            png::Encoder::new(file, page.width as u32, (page.pixels.len() / page.width) as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.add_itxt_chunk("Description".into(), caption.text.clone())?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(page.pixels.as_flattened())?;
        Ok(writer.finish()?)
    })
}

fn letter(page: &mut Page, caption: &Caption) {
    for (column, title) in caption.titles.iter().enumerate() {
        let middle = column * PANEL[0] + PANEL[0] / 2;
        page.write(title, middle, LETTER_HEIGHT / 2, PANEL[0] - 2 * LETTER_WIDTH);
    }
    let (top, margin) = (BAND + 2 * PANEL[1] + LETTER_HEIGHT / 2, 3 * LETTER_WIDTH);
    page.write(&caption.text, PANEL[0], top, page.width - 2 * (SCALE_WIDTH + 2 * margin));
    if caption.has_scale {
        let left = page.width - SCALE_WIDTH - margin;
        for (y, x) in (top..top + LETTER_HEIGHT).flat_map(|y| (0..SCALE_WIDTH).map(move |x| (y, x)))
        {
            page.pixels[y * page.width + left + x] = heat(x as f64 / (SCALE_WIDTH - 1) as f64);
        }
        page.write("0", left - LETTER_WIDTH, top, LETTER_WIDTH);
        page.write("1", left + SCALE_WIDTH + LETTER_WIDTH, top, LETTER_WIDTH);
    }
}

struct Canvas {
    /// The nearness and the colour of each dot, row by row.
    dots: Vec<(f32, [u8; 3])>,
}

impl Canvas {
    fn draw(
        &mut self,
        view: &View,
        turn: &Matrix3<f64>,
        panel: [usize; 2],
        run: &Run,
    ) -> Result<()> {
        let shape = &view.shape;
        let bounds = (Point::zeros(), Point::zeros());
        let turned = shape.positions.iter().map(|position| turn * position);
        let (low, high) =
            turned.fold(bounds, |(low, high), point| (low.inf(&point), high.sup(&point)));
        let [width, height] = PANEL.map(|side| (side * DOTS) as f64);
        let zoom =
            FILLED_SHARE * (width / (high.x - low.x)).min(height / (high.y - low.y)).min(1e9);
        let middle =
            Point::new((panel[0] as f64 + 0.5) * width, (panel[1] as f64 + 0.5) * height, 0.0);
        let place = |vertex: usize| {
            let offset = zoom * (turn * shape.positions[vertex] - (low + high) / 2.0);
            middle + Point::new(offset.x, -offset.y, offset.z)
        };
        let colour = |vertex: usize| {
            Point::from(view.colours[shape.origins[vertex] as usize].map(f64::from))
        };

        let on_board = |vertex: usize| {
            let place = view.board.get(shape.origins[vertex] as usize);
            place.copied().unwrap_or(Vector2::repeat(f64::NAN))
        };

        for (step, face) in shape.faces.iter().enumerate() {
            run.check_at(step)?;
            let corners = face.map(|corner| corner as usize);
            let [a, b, c] = corners.map(|corner| shape.positions[corner]);
            let flat = (b - a).cross(&(c - a)).normalize();
            // Across a sharp edge a vertex's normal belongs to neither face.
            let normal = |corner: usize| {
                Some(shape.normals[corner]).filter(|normal| normal.dot(&flat) > 0.7).unwrap_or(flat)
            };
            self.triangle(
                corners.map(place),
                corners.map(|corner| shaded(colour(corner), turn * normal(corner))),
                corners.map(on_board),
            );
        }
        for vertex in (0..shape.positions.len()).filter(|_| shape.faces.is_empty()) {
            run.check_at(vertex)?;
            let radius = (0.8 * zoom * shape.areas[vertex].sqrt()).clamp(1.5, 14.0);
            let corner = |k: u8| {
                place(vertex) + radius * Point::new(f64::from(k).cos(), f64::from(k).sin(), 0.0)
            };
            let colours = [shaded(colour(vertex), turn * shape.normals[vertex]); 3];
            let board = [on_board(vertex); 3];
            (1..5).for_each(|k| self.triangle([0, k, k + 1].map(corner), colours, board));
        }
        Ok(())
    }

    fn triangle(&mut self, [a, b, c]: [Point; 3], colours: [Point; 3], board: [Vector2<f64>; 3]) {
        let area = (b - a).xy().perp(&(c - a).xy());
        let (low, high) = (a.inf(&b).inf(&c), a.sup(&b).sup(&c));
        for y in low.y.ceil() as usize..HEIGHT.min(high.y as usize + 1) {
            for x in low.x.ceil() as usize..WIDTH.min(high.x as usize + 1) {
                let [p, q, r] =
                    [a, b, c].map(|corner| corner.xy() - Vector2::new(x as f64, y as f64));
                let weights = Point::new(q.perp(&r), r.perp(&p), p.perp(&q)) / area;
                let (nearness, dot) =
                    (weights.dot(&Point::new(a.z, b.z, c.z)) as f32, &mut self.dots[y * WIDTH + x]);
                if weights.iter().all(|&weight| weight >= -1e-9) && nearness > dot.0 {
                    let square = (Matrix2x3::from_columns(&board) * weights).map(f64::floor);
                    let light = if square.sum().rem_euclid(2.0) == 1.0 { DARK } else { 1.0 };
                    let colour = Matrix3::from_columns(&colours) * weights * light;
                    *dot = (nearness, colour.map(|value| value as u8).into());
                }
            }
        }
    }

    /// With an empty band above and below.
    fn page(&self) -> Result<Page> {
        let mut sums = memory::zeroed::<[u16; 3]>(WIDTH * HEIGHT / (DOTS * DOTS))?;
        for (at, (_, colour)) in self.dots.iter().enumerate() {
            let pixel = at / WIDTH / DOTS * (WIDTH / DOTS) + at % WIDTH / DOTS;
            (0..3).for_each(|channel| sums[pixel][channel] += u16::from(colour[channel]));
        }
        let width = WIDTH / DOTS;
        let mut pixels = memory::filled(sums.len() + 2 * BAND * width, [255; 3])?;
        for (pixel, sum) in pixels[BAND * width..].iter_mut().zip(sums) {
            *pixel = sum.map(|sum| (usize::from(sum) / (DOTS * DOTS)) as u8);
        }
        Ok(Page { width, pixels })
    }
}

/// Lit from above the viewer's left shoulder, on whichever side of the surface is seen.
fn shaded(colour: Point, normal: Point) -> Point {
    let light = (normal * normal.z.signum()).dot(&Point::new(-0.3, 0.45, 0.84)).max(0.0);
    (colour * (0.4 + 0.62 * light)).add_scalar(28.0 * light.powi(24))
}
