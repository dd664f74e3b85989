//! What SVG and HTML have in common.

/// Text that stays text inside an element or a quoted attribute. XML cannot hold control characters at all.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&#39;"),
            '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            _ => escaped.push(if character.is_control() { ' ' } else { character }),
        }
    }
    escaped
}

/// The attributes that end the opening tag of every chart, and by which its file is known.
pub(super) const LETTERING: &str =
    r##"font-family="system-ui, Helvetica, Arial, sans-serif" font-size="12" fill="#24292f""##;

/// A picture that can stand alone as a file or inside a page.
pub(super) fn svg([left, top, width, height]: [f64; 4], title: &str, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{left:.0} {top:.0} {width:.0} {height:.0}\" \
         width=\"{width:.0}\" height=\"{height:.0}\" role=\"img\" aria-label=\"{}\" {LETTERING}>\n\
         <rect x=\"{left:.0}\" y=\"{top:.0}\" width=\"{width:.0}\" height=\"{height:.0}\" fill=\"#fff\"/>\n{body}</svg>\n",
        escape(title)
    )
}

/// Text whose middle height is at `y`. `anchor` is `start`, `middle` or `end`, and `style` holds more attributes.
pub(super) fn label((x, y): (f64, f64), anchor: &str, style: &str, text: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" dy=\".35em\" text-anchor=\"{anchor}\" {style}>{}</text>\n", escape(text))
}

pub(super) fn line(from: (f64, f64), to: (f64, f64), style: &str) -> String {
    format!("<path d=\"M{:.1} {:.1}L{:.1} {:.1}\" {style}/>\n", from.0, from.1, to.0, to.1)
}

pub(super) fn circle((x, y): (f64, f64), radius: f64, style: &str) -> String {
    format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\" {style}/>\n")
}

pub(super) fn rectangle([x, y, width, height]: [f64; 4], style: &str) -> String {
    format!("<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" {style}/>\n")
}

/// The value of a `points` attribute.
pub(super) fn points(points: impl IntoIterator<Item = (f64, f64)>) -> String {
    points.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}

/// Shapes that show a text when the pointer rests on them.
pub(super) fn with_tip(tip: &str, shapes: &str) -> String {
    format!("<g><title>{}</title>{shapes}</g>\n", escape(tip))
}
