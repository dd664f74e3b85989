//! CSV whose columns are keys of the JSON.

use super::Table;
use serde::Serialize;
use serde_json::Value;

/// A row for each result. `keys` are paths parted by spaces, and `key±` also gives `key.low` and `key.high`.
pub(crate) fn keyed(keys: &str, rows: impl IntoIterator<Item = impl Serialize>) -> Table {
    let mut columns = Vec::new();
    for key in keys.split_whitespace() {
        match key.strip_suffix('±') {
            Some(key) => columns.extend(["", ".low", ".high"].map(|end| format!("{key}{end}"))),
            None => columns.push(key.to_owned()),
        }
    }
    let mut table = Table::new(&columns);
    for row in rows {
        let row = serde_json::json!(row);
        table.row(columns.iter().map(|key| find(&row, key).map_or(String::new(), text)));
    }
    table
}

/// A plain number keeps the ends of its interval under `intervals`.
fn find<'a>(row: &'a Value, key: &str) -> Option<&'a Value> {
    let path = format!("/{}", key.replace('.', "/"));
    row.pointer(&path).or_else(|| {
        let (figure, end) = path.rsplit_once('/')?;
        let (owner, figure) = figure.rsplit_once('/')?;
        row.pointer(&format!("{owner}/intervals/{figure}/{end}"))
    })
}

/// An estimate is its mean, a list is parted by spaces, and parameters are written as `--set` takes them.
fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        Value::Array(list) => list.iter().map(text).collect::<Vec<_>>().join(" "),
        Value::Object(map) if map.keys().eq(["mean", "low", "high"]) => text(&map["mean"]),
        Value::Object(map) => {
            map.iter().map(|(name, value)| format!("{name}={}", text(value))).collect::<Vec<_>>().join(" ")
        }
        other => other.to_string(),
    }
}
