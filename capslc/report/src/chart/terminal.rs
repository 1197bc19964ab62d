//! A chart in box-drawing characters, one line for each message.

use super::{Arrow, Chart, Row};

/// What an arrow adds to its label: a lane, a dash and a space before it, and a space, a dash and a point after.
const TRIMMINGS: usize = 6;

impl Chart {
    /// The lines of the chart, unless it is wider than `width`.
    pub fn for_terminal(&self, width: usize) -> Option<Vec<String>> {
        let columns = self.columns(2, |arrow| arrow.label.chars().count() + TRIMMINGS);
        let needed = columns.last()? + self.lanes.last()?.width().div_ceil(2);
        if needed > width {
            return None;
        }
        let mut lines: Vec<Vec<char>> = Vec::new();
        for (lane, &column) in self.lanes.iter().zip(&columns) {
            lines.resize(lines.len().max(lane.heading.len()), vec![' '; needed + 1]);
            lane.heading.iter().zip(&mut lines).for_each(|(text, line)| centre(line, column, text));
        }
        let mut empty = vec![' '; needed + 1];
        columns.iter().for_each(|&column| empty[column] = '│');
        for row in &self.rows {
            let mut line = empty.clone();
            match row {
                Row::Arrow(arrow) => draw(&mut line, arrow, columns[arrow.from], columns[arrow.to]),
                Row::Note(text) if text.chars().count() + 2 > needed => line = text.chars().collect(),
                Row::Note(text) => centre(&mut line, needed / 2, &format!(" {text} ")),
                // An attack follows one path, so it has no branches.
                Row::If(_) | Row::Else | Row::End => continue,
            }
            lines.push(line);
        }
        Some(lines.iter().map(|line| String::from_iter(line).trim_end().to_owned()).collect())
    }
}

fn draw(line: &mut [char], arrow: &Arrow, from: usize, to: usize) {
    line[from.min(to)..from.max(to)].iter_mut().skip(1).for_each(|cell| *cell = '─');
    if from < to {
        (line[from], line[to - 1]) = ('├', '>');
    } else {
        (line[from], line[to + 1]) = ('┤', '<');
    }
    let start = from.min(to) + if from < to { 2 } else { 3 };
    place(line, start, &format!(" {} ", arrow.label));
}

fn centre(line: &mut [char], column: usize, text: &str) {
    place(line, column.saturating_sub(text.chars().count() / 2), text);
}

fn place(line: &mut [char], start: usize, text: &str) {
    line.iter_mut().skip(start).zip(text.chars()).for_each(|(cell, character)| *cell = character);
}
