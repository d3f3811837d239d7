//! 3D Slicer's `.mrk.json`.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::set::{Landmarks, UNPLACED, is_placed};
use crate::base::{Error, Result};
use crate::io::mesh::frame::AnatomicalFrame;

/// Slicer reads the version of the format from this.
const SCHEMA: &str = "https://raw.githubusercontent.com/slicer/slicer/master/Modules/Loadable/\
                      Markups/Resources/Schema/markups-schema-v1.0.3.json#";
/// Slicer's own axes, in LPS. Morpho turns the points into RAS by it.
const ORIENTATION: [f64; 9] = [-1.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 1.0];

pub(super) fn parse(text: &str) -> Result<Landmarks> {
    let file: Value =
        serde_json::from_str(text).map_err(|error| Error::Format(error.to_string()))?;
    let Some(lists) = file["markups"].as_array() else {
        return Err(Error::Format("there is no list \"markups\"".into()));
    };
    let mut landmarks = Landmarks::default();
    for list in lists {
        let frame = AnatomicalFrame::named(list["coordinateSystem"].as_str().unwrap_or("LPS"))?;
        for point in list["controlPoints"].as_array().into_iter().flatten() {
            let position = position_of(point).map_err(|cause| {
                let number = landmarks.points.len() + 1;
                Error::Format(format!("control point {number}: {cause}"))
            })?;
            landmarks.push(position, frame, point["label"].as_str().unwrap_or_default());
        }
    }
    Ok(landmarks)
}

fn position_of(point: &Value) -> std::result::Result<[f64; 3], String> {
    match (point["positionStatus"].as_str().unwrap_or("defined"), &point["position"]) {
        ("undefined" | "preview" | "missing", _) | ("defined", Value::Null) => Ok(UNPLACED),
        ("defined", position) if position == "" => Ok(UNPLACED),
        ("defined", position) => serde_json::from_value(position.clone())
            .map_err(|_| "its position is not 3 numbers".into()),
        (status, _) => Err(format!("its positionStatus {status:?} is unknown")),
    }
}

pub(super) fn write(file: &mut dyn Write, landmarks: &Landmarks, _name: &str) -> io::Result<()> {
    let control_point = |(at, (point, label)): (usize, (&[f64; 3], &String))| {
        // SlicerMorphR needs a position for every point, and Slicer leaves it empty in this way.
        let (position, status) =
            if is_placed(point) { (json!(point), "defined") } else { (json!(""), "undefined") };
        json!({
            "id": (at + 1).to_string(),
            "label": label,
            "position": position,
            "orientation": ORIENTATION,
            "positionStatus": status,
        })
    };
    let points = landmarks.points.iter().zip(&landmarks.labels).enumerate().map(control_point);
    let points: Vec<Value> = points.collect();
    let list = json!({"type": "Fiducial", "coordinateSystem": "LPS", "controlPoints": points});
    serde_json::to_writer_pretty(&mut *file, &json!({"@schema": SCHEMA, "markups": [list]}))?;
    writeln!(file)
}
