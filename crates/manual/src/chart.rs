//! Drawing the cost of a load against the number of shapes, with both axes logarithmic.
//!
//! The SVG has no background, and only colours that show on white and on black. Each line is named at its end.

use crate::figures::{ENGINES, KERNELS, Panel};

const PANEL_WIDTH: f64 = 420.0;
const HEIGHT: f64 = 330.0;
/// The edges of a panel's plot.
const LEFT: f64 = 52.0;
const RIGHT: f64 = 315.0;
const TOP: f64 = 40.0;
const BOTTOM: f64 = 280.0;
const LINE_HEIGHT: f64 = 15.0;
const GREY: &str = "#787f89";
/// The colour, width and dashes of each engine's line.
const STROKES: [(&str, f64, &str); ENGINES.len()] =
    [("#2f81f7", 3.5, "none"), ("#d9622b", 1.8, "none"), ("#1a9a6c", 1.8, "6 3"), ("#b062c9", 1.8, "2 3")];

/// The times at the bottom and the top of every panel.
#[derive(Clone, Copy)]
struct Scale(f64, f64);

impl Scale {
    fn y(self, time: f64) -> f64 {
        BOTTOM - (BOTTOM - TOP) * (time / self.0).ln() / (self.1 / self.0).ln()
    }
}

fn x(shapes: u32) -> f64 {
    LEFT + (RIGHT - LEFT) * f64::from(shapes).ln() / f64::from(KERNELS[KERNELS.len() - 1].1).ln()
}

fn label(x: f64, y: f64, attributes: &str, text: impl std::fmt::Display) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" {attributes}>{text}</text>"#)
}

/// An SVG of the panels side by side, on one scale.
pub fn draw(panels: &[Panel]) -> String {
    let times = || panels.iter().flat_map(|panel| &panel.lines).flat_map(|(_, times)| times).copied();
    let scale = Scale(times().fold(f64::INFINITY, f64::min) / 1.4, times().fold(0.0, f64::max) * 1.2);
    let width = PANEL_WIDTH * panels.len() as f64;
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{HEIGHT}" viewBox="0 0 {width} {HEIGHT}" font-family="sans-serif" font-size="13" fill="{GREY}" role="img">"#
        ),
        "<title>Nanoseconds per property load, against the number of shapes at the site</title>".into(),
    ];
    for (index, panel) in panels.iter().enumerate() {
        parts.push(format!(r#"<g transform="translate({})">"#, PANEL_WIDTH * index as f64));
        parts.extend(axes(panel.title, scale));
        parts.extend(lines(panel, scale));
        parts.push("</g>".into());
    }
    parts.join("\n") + "\n</svg>\n"
}

fn axes(title: &str, scale: Scale) -> Vec<String> {
    let (middle, centred) = ((LEFT + RIGHT) / 2.0, r#"text-anchor="middle""#);
    let mut parts = vec![
        label(middle, TOP - 18.0, &format!(r#"{centred} font-size="15" font-weight="bold""#), title),
        label(middle, BOTTOM + 40.0, centred, "Shapes at the site"),
        label(-(TOP + BOTTOM) / 2.0, 16.0, &format!(r#"{centred} transform="rotate(-90)""#), "ns per load"),
    ];
    parts.extend(KERNELS.map(|(_, shapes)| label(x(shapes), BOTTOM + 20.0, centred, shapes)));
    let ticks = [0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0];
    for time in ticks.into_iter().filter(|time| (scale.0..scale.1).contains(time)) {
        let y = scale.y(time);
        parts.push(format!(r#"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="{GREY}" opacity="0.3"/>"#));
        parts.push(label(LEFT - 8.0, y + 4.0, r#"text-anchor="end""#, time));
    }
    parts
}

fn lines(panel: &Panel, scale: Scale) -> Vec<String> {
    let last = |times: &[f64]| times[KERNELS.len() - 1];
    let mut lines: Vec<_> = panel.lines.iter().collect();
    lines.sort_by(|a, b| last(&b.1).total_cmp(&last(&a.1)));
    let (mut parts, mut label_y) = (Vec::new(), 0.0);
    for (engine, times) in lines {
        let (colour, width, dashes) = STROKES[*engine];
        let points = KERNELS.iter().zip(times).map(|(&(_, shapes), &time)| (x(shapes), scale.y(time)));
        let path = points.clone().map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ");
        parts.push(format!(
            r#"<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}"/>"#
        ));
        let radius = width + 1.0;
        parts.extend(
            points.map(|(x, y)| format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{colour}"/>"#)),
        );
        label_y = f64::max(scale.y(last(times)) + 4.0, label_y + LINE_HEIGHT);
        let text = format!("{} {}", ENGINES[*engine][0], last(times));
        parts.push(label(RIGHT + 10.0, label_y, &format!(r#"fill="{colour}" font-weight="bold""#), text));
    }
    parts
}
