//! Draws the plain SVG that plotters writes. Its labels are set as any other text is, in the same fonts.

use krilla::{
    geom::{Path, PathBuilder},
    num::NormalizedF32,
    paint::{Fill, LineJoin, Stroke},
};
use roxmltree::Node;
use whyso_core::{Error, Result};

use crate::{
    fonts::Fonts,
    frame::{Frame, Ink, paint, rounded},
    text::{Align, Span},
};

/// `scale` is the number of points to one of its pixels.
pub fn drawing(fonts: &mut Fonts, svg: &str, scale: f32) -> Result<Frame> {
    let document = roxmltree::Document::parse(svg).map_err(Error::internal)?;
    let (root, mut frame) = (document.root_element(), Frame::default());
    draw(fonts, root, scale, &mut frame)?;
    frame.height = number(root, "height").unwrap_or_default() * scale;
    Ok(frame)
}

fn number(node: Node, name: &str) -> Option<f32> {
    node.attribute(name)?.parse().ok()
}

fn numbers(node: Node, name: &str, scale: f32) -> Vec<f32> {
    let list = node.attribute(name).unwrap_or_default().split([' ', ',']);
    list.filter_map(|number| Some(number.parse::<f32>().ok()? * scale)).collect()
}

fn colour(node: Node, name: &str) -> Option<u32> {
    u32::from_str_radix(node.attribute(name)?.strip_prefix('#')?, 16).ok()
}

fn through(points: &[f32], is_closed: bool) -> Option<Path> {
    let (mut path, (points, _)) = (PathBuilder::new(), points.as_chunks::<2>());
    let ([x, y], rest) = points.split_first()?;
    path.move_to(*x, *y);
    rest.iter().for_each(|[x, y]| path.line_to(*x, *y));
    if is_closed {
        path.close();
    }
    path.finish()
}

fn draw(fonts: &mut Fonts, node: Node, mut scale: f32, frame: &mut Frame) -> Result<()> {
    let unknown = |what: &str| Error::internal(format!("a chart has a `{what}`, which can't be drawn in a PDF"));
    if let Some(transform) = node.attribute("transform") {
        let factor = transform.strip_prefix("scale(").and_then(|rest| rest.strip_suffix(')')?.parse::<f32>().ok());
        scale *= factor.ok_or_else(|| unknown(transform))?;
    }
    let length = |name: &str| number(node, name).unwrap_or_default() * scale;
    let (path, heights) = match node.tag_name().name() {
        "svg" | "g" => {
            return node.children().filter(Node::is_element).try_for_each(|child| draw(fonts, child, scale, frame));
        }
        "text" => {
            let (text, size) = (node.text().unwrap_or_default().trim(), length("font-size"));
            let span = Span { text, colour: colour(node, "fill").unwrap_or_default(), is_bold: false };
            let mut label = fonts.paragraph(size, &[span]);
            label.leading = 1.0;
            let width = label.extent().most;
            let before = match node.attribute("text-anchor") {
                Some("end") => width,
                Some("middle") => width / 2.0,
                _ => 0.0,
            };
            // Charts centre their labels on `y`.
            frame.put(length("x") - before, length("y") - size * 0.55, &label.set(width, Align::Left));
            return Ok(());
        }
        "rect" => {
            let [x, y, width, height] = ["x", "y", "width", "height"].map(length);
            (rounded(x..x + width, y..y + height, 0.0), vec![y, y + height])
        }
        "circle" => {
            let [x, y, radius] = ["cx", "cy", "r"].map(length);
            (rounded(x - radius..x + radius, y - radius..y + radius, radius), vec![y - radius, y + radius])
        }
        "line" => (through(&["x1", "y1", "x2", "y2"].map(length), false), vec![length("y1"), length("y2")]),
        tag @ ("polyline" | "polygon") => {
            let points = numbers(node, "points", scale);
            (through(&points, tag == "polygon"), points.into_iter().skip(1).step_by(2).collect())
        }
        tag => return Err(unknown(tag)),
    };
    let opacity = number(node, "opacity").and_then(NormalizedF32::new).unwrap_or(NormalizedF32::ONE);
    let fill = colour(node, "fill").map(|colour| Fill { paint: paint(colour), opacity, ..Fill::default() });
    let stroke = colour(node, "stroke").map(|colour| Stroke {
        paint: paint(colour),
        width: number(node, "stroke-width").unwrap_or(1.0) * scale,
        line_join: LineJoin::Round,
        opacity,
        ..Stroke::default()
    });
    let span = heights.iter().fold(f32::MAX..f32::MIN, |span, &y| span.start.min(y)..span.end.max(y));
    if let Some(path) = path.filter(|_| fill.is_some() || stroke.is_some()) {
        frame.add(0.0, 0.0, span, Ink::Shape { path, fill, stroke });
    }
    Ok(())
}
