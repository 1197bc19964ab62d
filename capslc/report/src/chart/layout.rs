//! Places a chart on a grid. Every drawing uses a fixed-width font, so across the page the unit is one character.

use textwrap::core::display_width;

use super::{Arrow, Chart, Lane, Row};
use crate::attack::Kind;
use crate::prose::wrapping;

/// The room at each end of an arrow's label.
const PADDING: usize = 2;
/// Down the page, the unit is a quarter of a line.
pub const LINE: usize = 4;

impl Lane {
    pub fn width(&self) -> usize {
        self.heading.iter().map(|line| display_width(line)).max().unwrap_or(0)
    }
}

impl Chart {
    /// The column of each lane, so that headings are `apart` and each arrow is at least as long as it `needs`.
    pub(super) fn columns(&self, apart: usize, needs: impl Fn(&Arrow) -> usize) -> Vec<usize> {
        let mut gaps: Vec<usize> =
            self.lanes.windows(2).map(|it| (it[0].width() + it[1].width()) / 2 + apart).collect();
        let mut arrows: Vec<&Arrow> = self.arrows().filter(|arrow| arrow.from != arrow.to).collect();
        // A long arrow gains from the room that the short ones under it take.
        arrows.sort_by_key(|arrow| arrow.from.abs_diff(arrow.to));
        for arrow in arrows {
            let spanned = &mut gaps[arrow.from.min(arrow.to)..arrow.from.max(arrow.to)];
            let extra = needs(arrow).saturating_sub(spanned.iter().sum()).div_ceil(spanned.len());
            spanned.iter_mut().for_each(|gap| *gap += extra);
        }
        let first = self.lanes.first().map(|lane| lane.width() / 2);
        let advance = |column: &mut usize, gap| {
            *column += gap;
            Some(*column)
        };
        first.into_iter().chain(gaps).scan(0, advance).collect()
    }
}

/// A chart as shapes, for drawings in which long labels wrap.
#[derive(Default)]
pub struct Layout {
    pub width: usize,
    pub height: usize,
    pub heads: Vec<Head>,
    /// The frames around branches.
    pub frames: Vec<Area>,
    /// Where an `ELSE` divides a frame. These have no height.
    pub dividers: Vec<Area>,
    pub strokes: Vec<Stroke>,
    pub texts: Vec<Text>,
}

#[derive(Clone, Copy)]
pub struct Area {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

/// The box at the top of a lane. The lane's line runs from there to the foot of the chart.
pub struct Head {
    pub area: Area,
    pub column: usize,
    pub is_attacker: bool,
}

/// An arrow. If both ends are in one column, it is a loop to the right of it.
pub struct Stroke {
    pub from: usize,
    pub to: usize,
    pub y: usize,
    pub kind: Option<Kind>,
}

/// One line of text, centred on a column.
pub struct Text {
    pub column: usize,
    /// The top of the line.
    pub y: usize,
    pub width: usize,
    pub content: String,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Name,
    Role,
    Label,
    Remark(Option<Kind>),
    Note,
    Condition,
}

impl Layout {
    /// How far an arrow from a lane to itself sticks out.
    pub const LOOP: usize = 4;

    pub fn new(chart: &Chart) -> Layout {
        // Labels wrap sooner when there are many lanes, so that the chart stays about as wide as a page.
        let longest = (150 / chart.lanes.len().max(1)).clamp(28, 44);
        let needs = |arrow: &Arrow| {
            let widths = arrow.remarks.iter().chain([&arrow.label]).map(|text| display_width(text));
            widths.fold(0, usize::max).min(longest)
        };
        let nesting = chart.rows.iter().scan(0, |depth: &mut usize, row| {
            *depth = *depth + usize::from(matches!(row, Row::If(_))) - usize::from(matches!(row, Row::End));
            Some(*depth)
        });
        let loops = chart.arrows().filter(|arrow| arrow.from == arrow.to).map(|arrow| needs(arrow) / 2);
        let margin = 3 + nesting.max().unwrap_or(0) + loops.max().unwrap_or(0);
        let columns: Vec<usize> = chart.columns(6, |it| needs(it) + 2 * PADDING).iter().map(|x| x + margin).collect();
        let right = columns.last().zip(chart.lanes.last()).map_or(margin, |(x, lane)| x + lane.width() / 2);

        let mut layout = Layout { width: right + margin, ..Layout::default() };
        chart.lanes.iter().zip(&columns).for_each(|(lane, &column)| layout.head(lane, column));
        let mut open: Vec<Area> = Vec::new();
        for row in &chart.rows {
            layout.height += 2;
            match row {
                Row::Arrow(arrow) => layout.arrow(arrow, columns[arrow.from], columns[arrow.to], longest),
                Row::Note(text) => layout.write(text, layout.width / 2, layout.width - 2 * PADDING, Purpose::Note),
                Row::If(condition) => {
                    let inset = open.len() + 1;
                    let frame = Area { x: inset, y: layout.height, width: layout.width - 2 * inset, height: 0 };
                    open.push(frame);
                    layout.condition(&format!("IF {condition}"), frame);
                }
                Row::Else => {
                    let Some(&frame) = open.last() else { continue };
                    layout.dividers.push(Area { y: layout.height, ..frame });
                    layout.condition("ELSE", frame);
                }
                Row::End => layout.frames.extend(open.pop().map(|it| Area { height: layout.height - it.y, ..it })),
            }
        }
        layout.height += LINE;
        layout
    }

    fn head(&mut self, lane: &Lane, column: usize) {
        let half = lane.width() / 2 + 2;
        let area = Area { x: column - half, y: 1, width: 2 * half, height: lane.heading.len() * LINE + 2 };
        self.height = area.y + 1;
        for (line, purpose) in lane.heading.iter().zip([Purpose::Name, Purpose::Role]) {
            self.write(line, column, usize::MAX, purpose);
        }
        self.height += 2;
        self.heads.push(Head { area, column, is_attacker: lane.is_attacker });
    }

    fn arrow(&mut self, arrow: &Arrow, from: usize, to: usize, longest: usize) {
        let room = if from == to { longest } else { from.abs_diff(to) - 2 * PADDING };
        self.write(&arrow.label, from.midpoint(to), room, Purpose::Label);
        self.strokes.push(Stroke { from, to, y: self.height + 1, kind: arrow.kind });
        self.height += if from == to { LINE + 1 } else { 2 };
        for remark in &arrow.remarks {
            self.write(remark, from.midpoint(to), room, Purpose::Remark(arrow.kind));
        }
        self.height += usize::from(!arrow.remarks.is_empty());
    }

    fn condition(&mut self, text: &str, frame: Area) {
        let room = frame.width.saturating_sub(2 * PADDING);
        self.height += 1;
        let column = frame.x + 1 + display_width(text).min(room).div_ceil(2);
        self.write(text, column, room, Purpose::Condition);
    }

    /// Adds the text at the foot of the chart, wrapped to fit the `room`. A term is split only if it must be.
    fn write(&mut self, text: &str, column: usize, room: usize, purpose: Purpose) {
        let (room, mut lines) = (room.max(1), textwrap::wrap(text, wrapping(room)));
        if lines.iter().any(|line| display_width(line) > room) {
            lines = textwrap::wrap(text, room);
        }
        for line in lines {
            let (y, width) = (self.height, display_width(&line));
            self.texts.push(Text { column, y, width, content: line.into_owned(), purpose });
            self.height += LINE;
        }
    }
}
