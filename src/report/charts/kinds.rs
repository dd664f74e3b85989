//! The kinds of chart. Each takes a title, a subtitle and the title of its horizontal axis.

use super::axes::{Axes, COLOURS, Scale, shorten, stroke, text_width};
use crate::lab::{Estimate, Unit};
use crate::report::markup::{circle, label, line, points, rectangle, with_tip};
use crate::report::numbers::{count, interval, value};

const HEIGHT: f64 = 190.0;
const MOST_BARS: u32 = 40;
/// Longer curves are thinned, as no screen would show the difference.
const MOST_POINTS: usize = 400;

/// Estimates, each with its horizontal place.
pub(super) type Curve = Vec<(f64, Estimate)>;
/// A named curve.
pub(super) type Series = (String, Curve);

/// Lines, each inside the band of its intervals. Without a vertical scale, one is fitted from 0 up.
pub(super) fn curves(titles: [&str; 3], x: Scale, (y_title, y): (&str, Option<Scale>), series: &[Series]) -> String {
    let top = series.iter().flat_map(|(_, curve)| curve).map(|(_, point)| point.high).fold(0.0, f64::max);
    let mut axes = Axes::new(titles, x, 64.0, HEIGHT);
    let y = axes.vertical(y.unwrap_or(Scale::new(0.0, top, 0.01).rounded()), y_title);
    let (mut bands, mut lines) = (String::new(), String::new());
    for (index, (name, curve)) in series.iter().enumerate() {
        let colour = COLOURS[index % COLOURS.len()];
        let along = |of: fn(&Estimate) -> f64| -> Vec<(f64, f64)> {
            let thinned = curve.iter().step_by(curve.len().div_ceil(MOST_POINTS).max(1));
            thinned.map(|(x, point)| (axes.x(*x), y(of(point)))).collect()
        };
        let outline = points(along(|point| point.high).into_iter().chain(along(|point| point.low).into_iter().rev()));
        bands += &format!("<polygon points=\"{outline}\" fill=\"{colour}\" opacity=\".18\"/>\n");
        let means = along(|point| point.mean);
        let dots = means.iter().filter(|_| means.len() <= 25).map(|&at| circle(at, 2.5, &format!("fill=\"{colour}\"")));
        let dots: String = dots.collect();
        lines += &with_tip(name, &format!("<polyline points=\"{}\" {}/>\n{dots}", points(means), stroke(index)));
    }
    axes.body += &(bands + &lines);
    axes.finish(&series.iter().enumerate().map(|(index, (name, _))| (name.clone(), stroke(index))).collect::<Vec<_>>())
}

/// Bars for counts of whole values, which are given in rising order.
pub(super) fn histogram(titles: [&str; 3], counts: &[(u32, u64)]) -> String {
    let (first, last) = (counts.first().map_or(0, |it| it.0), counts.last().map_or(0, |it| it.0));
    let width = (last - first) / MOST_BARS + 1;
    let mut bars = vec![0; ((last - first) / width + 1) as usize];
    counts.iter().for_each(|&(value, count)| bars[((value - first) / width) as usize] += count);
    let edge = |bar: usize| f64::from(first) + f64::from(width) * bar as f64 - 0.5;
    let mut axes = Axes::new(titles, Scale::new((edge(0) - 1.0).max(-0.5), edge(bars.len()) + 1.0, 1.0), 64.0, HEIGHT);
    let y = axes.vertical(Scale::new(0.0, bars.iter().copied().max().unwrap_or(0) as f64, 1.0).rounded(), "games");
    for (bar, &games) in bars.iter().enumerate().filter(|&(_, &games)| games > 0) {
        let (left, right, top) = (axes.x(edge(bar)), axes.x(edge(bar + 1)), y(games as f64));
        let shape =
            rectangle([left + 0.5, top, right - left - 1.0, axes.bottom - top], &format!("fill=\"{}\"", COLOURS[0]));
        let values = if width == 1 { String::new() } else { format!(" to {}", edge(bar + 1) - 0.5) };
        axes.body += &with_tip(&format!("{}{values}: {}", edge(bar) + 0.5, count(games)), &shape);
    }
    axes.finish(&[])
}

/// A labelled row of estimates, one for each series.
pub(super) type Row = (String, Vec<Option<Estimate>>);

/// Dots with whiskers, and a line at the value that means no effect, if there is one.
pub(super) fn intervals(titles: [&str; 3], unit: Unit, neutral: Option<f64>, series: &[&str], rows: &[Row]) -> String {
    let all = || rows.iter().flat_map(|(_, estimates)| estimates.iter().flatten());
    let low = all().map(|it| it.low).fold(0.0, f64::min);
    let high = all().map(|it| it.high).fold(neutral.map_or(0.0, |neutral| 2.0 * neutral), f64::max);
    let scale = Scale::new(low, high, 1e-4).rounded();
    let left = 28.0 + rows.iter().map(|(name, _)| text_width(&shorten(name, 30))).fold(0.0, f64::max);
    let pitch = 16.0 + 9.0 * series.len().max(1) as f64;
    let mut axes =
        Axes::new(titles, if unit == Unit::Share { scale.percent() } else { scale }, left, pitch * rows.len() as f64);
    if let Some(x) = neutral.map(|neutral| axes.x(neutral)) {
        axes.body += &line((x, axes.top), (x, axes.bottom), "stroke=\"#57606a\" stroke-dasharray=\"3 3\"");
    }
    for (index, (name, estimates)) in rows.iter().enumerate() {
        let top = axes.top + pitch * index as f64;
        axes.body += &label((left - 10.0, top + pitch / 2.0), "end", "", &shorten(name, 30));
        for (place, estimate) in estimates.iter().enumerate().filter_map(|(place, it)| Some((place, (*it)?))) {
            let (y, fill) = (top + 12.5 + 9.0 * place as f64, format!("fill=\"{}\"", COLOURS[place]));
            let whisker = line((axes.x(estimate.low), y), (axes.x(estimate.high), y), &stroke(place));
            let tip = format!("{name}: {} ({})", value(estimate, unit), interval(estimate, unit));
            axes.body += &with_tip(&tip, &(whisker + &circle((axes.x(estimate.mean), y), 4.0, &fill)));
        }
    }
    axes.finish(&series.iter().enumerate().map(|(index, name)| (name.to_string(), stroke(index))).collect::<Vec<_>>())
}
