//! Results as tables, JSON, CSV, SVG and HTML. This layer does not know how they were computed.

mod board_svg;
mod board_text;
mod charts;
pub(crate) mod commentary;
mod comparison;
mod evaluation;
mod files;
mod invention;
mod keyed;
pub(crate) mod look;
pub(crate) mod markup;
mod matches;
pub(crate) mod numbers;
mod outline;
mod page;
mod plot;
mod search;
mod search_tree;
mod table;

pub use board_svg::board_svg;
pub use board_text::board_text;
pub(crate) use board_text::status_text;
pub(crate) use charts::{COMPARISON_CHARTS, EVALUATION_CHARTS};
pub use charts::{Chart, comparison_charts, evaluation_charts};
pub(crate) use comparison::{comparison_text, comparison_warnings};
pub(crate) use evaluation::evaluation_text;
pub(crate) use files::{CHART_FILE, PAGE_FILE, TREE_FILE};
pub(crate) use invention::invention_text;
pub use invention::{conclusion_html, save_invention};
pub(crate) use keyed::keyed;
pub(crate) use matches::{match_rows, match_text};
pub use page::{comparison_html, evaluation_html};
pub(crate) use search::{Considered, Deepening, SearchReport};
pub(crate) use search_tree::search_tree_svg;
pub(crate) use table::{Format, Table};
