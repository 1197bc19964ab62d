//! A chart as SVG. It is black on white by itself, and a page that embeds it may restyle its classes.

use askama::Template;
use cil::Spec;
use cil::notation::Notation;

use super::Chart;
use super::layout::{Area, LINE, Layout, Purpose, Stroke};
use crate::attack::Kind;

/// The pixels of a unit across, which is a character of a 13-pixel fixed-width font, and of a unit down.
const ACROSS: usize = 8;
const DOWN: usize = 4;

#[derive(Template)]
#[template(path = "chart.svg", escape = "html")]
struct Drawing<'a> {
    title: &'a str,
    layout: Layout,
}

/// The protocol's messages as an SVG file.
pub fn svg(spec: &Spec) -> String {
    Chart::of_protocol(spec, &Notation::new(&spec.symbols)).svg() + "\n"
}

impl Chart {
    pub fn svg(&self) -> String {
        Drawing { title: &self.title, layout: Layout::new(self) }.to_string()
    }
}

impl Area {
    fn outline(&self) -> String {
        let (x, y, width, height) = (self.x * ACROSS, self.y * DOWN, self.width * ACROSS, self.height * DOWN);
        format!("M{x} {y}h{width}v{height}h-{width}z")
    }
}

impl Stroke {
    fn shaft(&self) -> String {
        let (from, to, y) = (self.from * ACROSS, self.to * ACROSS, self.y * DOWN);
        if from == to {
            format!("M{from} {y}h{0}v{1}h-{0}", Layout::LOOP * ACROSS, (LINE - 1) * DOWN)
        } else {
            format!("M{from} {y}H{to}")
        }
    }

    fn point(&self) -> String {
        let y = if self.from == self.to { self.y + LINE - 1 } else { self.y };
        let back = if self.from < self.to { -9 } else { 9 };
        format!("M{} {}l{back} -4v8z", self.to * ACROSS, y * DOWN)
    }

    fn class(&self) -> &'static str {
        self.kind.map_or("plain", Kind::word)
    }
}

impl Purpose {
    fn class(&self) -> String {
        match self {
            Purpose::Name => "name".into(),
            Purpose::Role => "role".into(),
            Purpose::Label => "label".into(),
            Purpose::Remark(kind) => format!("remark {}", kind.map_or("plain", Kind::word)),
            Purpose::Note => "remark leaked".into(),
            Purpose::Condition => "condition".into(),
        }
    }

    /// Text that may lie across a lane's line blanks it out.
    fn is_backed(&self) -> bool {
        !matches!(self, Purpose::Name | Purpose::Role)
    }
}
