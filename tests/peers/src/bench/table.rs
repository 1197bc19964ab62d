//! Markdown tables, printed a row at a time so that a long run shows its progress.

pub struct Table {
    widths: Vec<usize>,
}

impl Table {
    pub fn new(title: &str, columns: &[&str]) -> Table {
        let width = |(index, column): (usize, &&str)| column.len().max(if index == 0 { 32 } else { 7 });
        let table = Table { widths: columns.iter().enumerate().map(width).collect() };
        println!("\n## {title}\n");
        table.row(columns);
        table.row(&table.widths.iter().map(|&width| "-".repeat(width)).collect::<Vec<_>>());
        table
    }

    pub fn row(&self, cells: &[impl AsRef<str>]) {
        let cells = cells.iter().zip(&self.widths).map(|(cell, &width)| format!(" {:width$} |", cell.as_ref()));
        println!("|{}", cells.collect::<String>());
    }
}

pub fn millis(seconds: f64) -> String {
    format!("{:.*}", usize::from(seconds < 0.1), 1000.0 * seconds)
}

pub fn times(ratio: f64) -> String {
    format!("{ratio:.*}x", usize::from(ratio < 100.0))
}
