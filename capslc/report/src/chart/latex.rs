//! A chart as a TikZ picture.

use cil::Spec;
use cil::notation::Notation;

use super::Chart;
use super::layout::{Area, LINE, Layout, Purpose, Stroke};

/// A character of the typewriter font is 0.525 em wide, and a line is four units down.
const OPENING: &str = r"% Needs \usepackage{tikz}.
{\small\ttfamily\frenchspacing
\begin{tikzpicture}[x=0.525em, y=-0.32em, >=stealth, inner sep=0pt, text height=0.8em, text depth=0.25em]
";

/// The protocol's messages as a picture to `\input` in a paper.
pub fn latex(spec: &Spec) -> String {
    let layout = Layout::new(&Chart::of_protocol(spec, &Notation::new(&spec.symbols)));
    let mut lines = Vec::new();
    for head in &layout.heads {
        let top = head.area.y + head.area.height;
        lines.push(format!(r"\draw[gray] ({0},{top}) -- ({0},{1});", head.column, layout.height - 1));
        lines.push(format!(r"\draw {};", rectangle(head.area)));
    }
    lines.extend(layout.frames.iter().map(|&frame| format!(r"\draw[gray] {};", rectangle(frame))));
    lines.extend(
        layout.dividers.iter().map(|it| format!(r"\draw[gray, dashed] ({},{}) -- ++({},0);", it.x, it.y, it.width)),
    );
    for text in &layout.texts {
        let backing = if text.purpose == Purpose::Name { "" } else { "[fill=white]" };
        lines.push(format!(
            r"\node{backing} at ({},{}) {{{}}};",
            text.column,
            text.y + LINE / 2,
            escape(&text.content)
        ));
    }
    lines.extend(layout.strokes.iter().map(arrow));
    format!("{OPENING}  {}\n\\end{{tikzpicture}}}}\n", lines.join("\n  "))
}

fn rectangle(Area { x, y, width, height }: Area) -> String {
    format!("({x},{y}) rectangle ++({width},{height})")
}

fn arrow(&Stroke { from, to, y, .. }: &Stroke) -> String {
    if from == to {
        format!(r"\draw[->] ({from},{y}) -- ++({},0) |- ({to},{});", Layout::LOOP, y + LINE - 1)
    } else {
        format!(r"\draw[->] ({from},{y}) -- ({to},{y});")
    }
}

/// The typewriter font has every ASCII character at its own code. Others depend on the paper's set-up, so become `?`.
fn escape(text: &str) -> String {
    let escape = |c: char| match c {
        _ if c.is_ascii_alphanumeric() || " ,.()[]=+*/".contains(c) => c.to_string(),
        _ if c.is_ascii() => format!(r"\symbol{{{}}}", u32::from(c)),
        _ => "?".to_owned(),
    };
    text.chars().map(escape).collect()
}
