//! `pcgm match --remeshed`, `--textured` and `--picture`.

use std::fs::{self, File};
use std::io::BufReader;

use pcgm::{Appearance, Creature, Material, Mesh, read_mesh, read_painted_mesh, write_mesh};

use crate::Desk;

/// Writes the target as art/b.obj, with the materials "up" and "down", and its x and y for UVs.
fn save_textured(desk: &Desk, Creature { target, .. }: &Creature) {
    let mut text = String::from("mtllib b.mtl\n");
    text.extend(target.vertices.iter().map(|[x, y, z]| format!("v {x} {y} {z}\nvt {x} {y}\n")));
    let middle = target.vertices.iter().map(|at| at[1]).sum::<f64>() / target.vertices.len() as f64;
    for face in &target.faces {
        let name = if target.vertices[face[0] as usize][1] > middle { "up" } else { "down" };
        let [a, b, c] = face.map(|v| v + 1);
        text += &format!("usemtl {name}\nf {a}/{a} {b}/{b} {c}/{c}\n");
    }
    desk.write("art/b.obj", text);
    desk.write("art/b.mtl", "newmtl up\nNs 50\nmap_Kd maps/up.png\nnewmtl down\nmap_Kd down.png\n");
    desk.write("art/maps/up.png", "up");
    desk.write("art/down.png", "down");
}

#[test]
fn the_source_gets_the_targets_surface_and_its_materials() {
    let (desk, pair) = Desk::with_pair();
    save_textured(&desk, &pair);
    let text = desk.text("match a.off art/b.obj --starts 20 --remeshed r.off --textured t.obj");
    assert!(text.contains("with UVs, down.png, up.png") && text.contains("t.mtl"), "{text}");
    assert!(desk.read("t.mtl").contains("newmtl up\nNs 50\nmap_Kd art/maps/up.png\n"));

    let (remeshed, (textured, look)) =
        (read_mesh(desk.path("r.off")).unwrap(), read_painted_mesh(desk.path("t.obj")).unwrap());
    assert!(textured == pair.source && remeshed.faces == pair.source.faces);
    let gap =
        |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
    let truths = pair.truth.iter().map(|&v| &pair.target.vertices[v as usize]);
    let near = truths.zip(&remeshed.vertices).filter(|(a, b)| gap(*a, *b) < 0.15).count();
    assert!(near > 9 * pair.truth.len() / 10, "{near}");

    let (mut exact, mut heights) = (0, [("up", 0.0, 0.0), ("down", 0.0, 0.0)]);
    for ((face, uv), &material) in textured.faces.iter().zip(&look.uv).zip(&look.face_materials) {
        exact +=
            usize::from((0..3).all(|k| gap(&uv[k], &remeshed.vertices[face[k] as usize]) < 1e-9));
        let shown =
            fs::read_to_string(look.materials[material as usize].texture().unwrap()).unwrap();
        let sum = heights.iter_mut().find(|sum| sum.0 == shown).unwrap();
        (sum.1, sum.2) = (sum.1 + uv[0][1], sum.2 + 1.0);
    }
    assert!((85..99).contains(&(100 * exact / look.uv.len())), "{exact} of {}", look.uv.len());
    assert!(heights[0].1 / heights[0].2 > heights[1].1 / heights[1].2 + 0.2);
}

#[test]
fn a_part_colours_and_remeshes_only_what_it_covers() {
    let (desk, pair) = Desk::with_pair();
    let mut front = pair.source.clone();
    front.faces.retain(|face| face.iter().all(|&v| front.vertices[v as usize][0] > 0.7));
    let colours = vec![[1.0, 0.0, 0.0]; front.vertices.len()];
    write_mesh(desk.path("front.ply"), &front, &Appearance { colours, ..Default::default() })
        .unwrap();
    desk.text("match a.off front.ply --textured t.off --remeshed r.ply");
    let (_, look) = read_painted_mesh(desk.path("t.off")).unwrap();
    for (colour, [x, ..]) in look.colours.iter().zip(&front.vertices) {
        assert!((0.4..1.0).contains(x) || (colour[0] == colour[1]) == (*x < 0.7));
    }
    let remeshed = read_mesh(desk.path("r.ply")).unwrap();
    assert_eq!(remeshed.vertices.len(), pair.source.vertices.len());
    assert!(remeshed.vertices.iter().all(|at| at[0] > 0.699));
    assert!(remeshed.faces.len().abs_diff(front.faces.len()) < front.faces.len() / 5);
}

#[test]
fn what_cannot_be_written_is_refused_before_the_search() {
    let (desk, pair) = Desk::with_pair();
    save_textured(&desk, &pair);
    let look = Appearance { materials: vec![Material::textured("x.png")], ..Default::default() };
    write_mesh(desk.path("c.obj"), &pair.source, &look).unwrap();
    for (line, words) in [
        ("b.off --textured t.ply", "the target has no colours and no UVs"),
        ("art/b.obj --textured t.stl", "STL cannot hold"),
        ("art/b.obj --textured t.off", "OFF cannot hold"),
        ("art/b.obj --remeshed t.fbx", "must end in .ply, .obj, .off or .stl"),
        ("art/b.obj --textured art/b.OBJ", "b.mtl is an input"),
        ("art/b.obj --textured t.obj --picture art/down.png", "down.png is an input"),
        ("art/b.obj --textured t.obj --out t.mtl", "two outputs"),
    ] {
        desk.assert_fails(&format!("match a.off {line} --starts 10000000"), words);
    }
}

/// The rows of the source's and the target's upper panel, and the picture's caption.
fn panels(desk: &Desk, line: &str) -> ([Vec<Vec<[u8; 3]>>; 2], String) {
    let starts = if line.contains("--starts") { "" } else { "--starts 20 " };
    desk.text(&format!("{line} {starts}--picture p.png"));
    let file = BufReader::new(File::open(desk.path("p.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let caption = reader.info().utf8_text[0].get_text().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    let rows: Vec<_> = bytes.as_chunks::<3>().0.chunks(width).collect();
    assert!(rows[rows.len() - 40..].concat().iter().filter(|pixel| pixel[0] < 100).count() > 100);
    let half =
        |side: usize| rows[40..460].iter().map(|row| row[side * 640..][..640].into()).collect();
    ([0, 1].map(half), caption)
}

/// The share of the pixels in which two panels clearly differ.
fn difference(a: &[Vec<[u8; 3]>], b: &[Vec<[u8; 3]>]) -> f64 {
    let differs = |(a, b): &([u8; 3], [u8; 3])| (0..3).any(|k| a[k].abs_diff(b[k]) > 40);
    a.concat().into_iter().zip(b.concat()).filter(differs).count() as f64 / (640.0 * 420.0)
}

#[test]
fn a_turned_copy_is_drawn_like_its_original_whether_y_or_z_is_up() {
    let (desk, Creature { source, .. }) = Desk::with_pair();
    let save = |name: &str, turn: fn([f64; 3]) -> [f64; 3]| {
        let vertices = source.vertices.iter().copied().map(turn).collect();
        desk.save(name, &Mesh { vertices, ..source.clone() });
    };
    save("z.off", |[x, y, z]| [x, -z, y]);
    save("tumbled.off", |[x, y, z]| [-y, 0.6 * x + 0.8 * z, 0.6 * z - 0.8 * x]);
    let ([upright, copy], caption) = panels(&desk, "match a.off tumbled.off");
    assert!(caption.starts_with("confidence "), "{caption}");
    assert!(difference(&upright, &copy) < 0.002);
    assert!(difference(&upright, &panels(&desk, "match z.off a.off").0[0]) < 0.002);
    assert!(difference(&upright, &panels(&desk, "match a.off a.off --up -y").0[0]) > 0.1);
    // Smooth colours would have steps only at the outline.
    let inside =
        upright.iter().flat_map(|row| row.windows(3)).filter(|run| !run.contains(&[255; 3]));
    assert!(inside.filter(|run| run[0][1].abs_diff(run[2][1]) > 30).count() > 1500);
}

#[test]
fn the_picture_can_show_each_vertexs_confidence() {
    let (desk, _) = Desk::with_pair();
    let (both, caption) = panels(&desk, "match a.off b.off --show confidence --starts 360");
    assert!(caption.contains("each vertex's confidence"), "{caption}");
    for pixels in both.map(|panel| panel.concat()) {
        let painted = pixels.iter().filter(|pixel| **pixel != [255; 3]);
        let sure = painted.clone().filter(|[red, _, blue]| blue > red).count();
        assert!(sure > 9 * painted.count() / 10);
    }
}
