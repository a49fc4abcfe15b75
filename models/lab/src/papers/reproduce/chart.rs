//! A chart of results as dots on their intervals.

use crate::metrics::Interval;

const WIDTH: f64 = 820.0;
const LEFT: f64 = 340.0;
const RIGHT: f64 = WIDTH - 30.0;
const TOP: f64 = 44.0;
const LINE_HEIGHT: f64 = 24.0;
const SERIES: [(&str, &str); 3] =
    [("#0072b2", "paper's protocol"), ("#d55e00", "projects left out"), ("#000", "published")];

pub enum Line {
    Heading(String),
    /// Under the paper's protocol, with projects left out, and as published.
    Result(String, [Option<Interval>; 3]),
}

pub fn svg(lines: &[Line]) -> String {
    let intervals =
        lines.iter().filter_map(|line| if let Line::Result(_, all) = line { Some(all) } else { None });
    let first_tenth =
        intervals.flatten().flatten().map(|it| (it.low * 10.0) as u32).min().unwrap_or(0).min(9);
    let x = |value: f64| {
        LEFT + (RIGHT - LEFT) * (value * 10.0 - f64::from(first_tenth)) / f64::from(10 - first_tenth)
    };
    let bottom = TOP + LINE_HEIGHT * lines.len() as f64;
    let mut shapes = vec![r##"<rect width="100%" height="100%" fill="#fff"/>"##.to_owned()];
    for (position, (colour, name)) in (0..).zip(SERIES) {
        shapes.push(text(
            LEFT + 150.0 * f64::from(position),
            22.0,
            &format!(r#"fill="{colour}""#),
            &format!("● {name}"),
        ));
    }
    for value in (first_tenth..=10).map(|tenths| f64::from(tenths) / 10.0) {
        shapes.push(format!(r##"<path d="M{:.0} {TOP}V{bottom}" stroke="#ddd"/>"##, x(value)));
        shapes.push(text(x(value), bottom + 18.0, r#"text-anchor="middle""#, &format!("{value:.1}")));
    }
    for (position, line) in lines.iter().enumerate() {
        let y = TOP + LINE_HEIGHT * (position as f64 + 0.5);
        match line {
            Line::Heading(title) => shapes.push(text(10.0, y + 4.0, r#"font-weight="bold""#, title)),
            Line::Result(name, results) => {
                shapes.push(text(24.0, y + 4.0, r##"fill="#333""##, name));
                for ((result, (colour, _)), y) in results.iter().zip(SERIES).zip([y - 5.0, y + 5.0, y]) {
                    let Some(Interval { value, low, high }) = *result else { continue };
                    shapes.push(format!(
                        r#"<path d="M{:.0} {y}H{:.0}" stroke="{colour}"/>"#,
                        x(low),
                        x(high)
                    ));
                    shapes
                        .push(format!(r#"<circle cx="{:.0}" cy="{y}" r="3.5" fill="{colour}"/>"#, x(value)));
                }
            }
        }
    }
    let frame =
        format!(r#"width="{WIDTH}" height="{}" font-family="sans-serif" font-size="13""#, bottom + 30.0);
    format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {frame}>\n{}\n</svg>\n", shapes.join("\n"))
}

fn text(x: f64, y: f64, style: &str, words: &str) -> String {
    format!(
        r#"<text x="{x:.0}" y="{y:.0}" {style}>{}</text>"#,
        words.replace('&', "&amp;").replace('<', "&lt;")
    )
}
