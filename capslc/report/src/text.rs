//! A report as text for a terminal or a file.

use anstyle::{AnsiColor, Style};
use cil::Spec;
use cil_search::GoalResult;
use textwrap::core::display_width;

use crate::Report;
use crate::attack::{self, Story};
use crate::chart::Chart;
use crate::finding::{Finding, Standing};
use crate::prose::{printable, wrapping};
use crate::protocol::Protocol;
use crate::report::Scenario;

/// Longer lines of prose are hard to read, however wide the terminal.
const PROSE_WIDTH: usize = 100;
/// A goal that is longer pushes only its own row out of line.
const GOAL_WIDTH: usize = 72;

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

/// Where the text goes.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    pub columns: usize,
    pub colour: bool,
}

impl Default for Page {
    fn default() -> Self {
        Page { columns: 80, colour: false }
    }
}

pub fn text(report: &Report, page: Page) -> String {
    let mut writer = Writer { page, out: String::new() };
    writer.line(&[(BOLD, &format!("Protocol {}", report.protocol)), (PLAIN, &format!(" in {}", report.file))]);
    report.scenarios.iter().for_each(|scenario| writer.scenario(scenario));
    for (story, number) in report.attacks.iter().zip(1..) {
        writer.blank();
        writer.attack(&format!("Attack {number}"), story, number == 1);
    }
    if !report.suggestions.is_empty() {
        writer.heading("Goals to try: put these before END");
        writer.line(&[(PLAIN, "  GOALS")]);
        report.suggestions.iter().for_each(|goal| writer.line(&[(PLAIN, &format!("    {goal};"))]));
    }
    writer.heading("How the protocol was read");
    report.readings.iter().for_each(|reading| writer.paragraph(PLAIN, "  - ", reading));
    writer.blank();
    writer.paragraph(colour_of(report.standing()), "", &report.summary());
    writer.out
}

/// The attack of one result as plain text, if it has one.
pub fn attack_text(spec: &Spec, result: &GoalResult) -> Option<String> {
    let (stories, _) = attack::tell_all(&Protocol::new(spec).ok()?, std::slice::from_ref(result));
    let mut writer = Writer { page: Page::default(), out: String::new() };
    writer.attack("Attack", stories.first()?, true);
    Some(writer.out)
}

fn colour_of(standing: Standing) -> Style {
    let colour = match standing {
        Standing::Passed => AnsiColor::Green,
        Standing::Unsettled => AnsiColor::Yellow,
        Standing::Attacked => AnsiColor::Red,
    };
    colour.on_default().bold()
}

struct Writer {
    page: Page,
    out: String,
}

impl Writer {
    fn scenario(&mut self, scenario: &Scenario) {
        self.heading(&scenario.heading());
        for ending in &scenario.endings {
            self.line(&[(PLAIN, &format!("  Role {} ", ending.role)), (colour_of(ending.standing), &ending.detail)]);
        }
        if !scenario.findings.is_empty() {
            self.table(&scenario.findings);
        }
        scenario.unsent.iter().for_each(|sentence| self.paragraph(colour_of(Standing::Unsettled), "  ", sentence));
    }

    fn table(&mut self, findings: &[Finding]) {
        let widest = |heading: &str, cell: fn(&Finding) -> &str| {
            findings.iter().map(|finding| display_width(cell(finding))).fold(heading.len(), usize::max)
        };
        let goals = widest("goal", |finding| &finding.goal).min(GOAL_WIDTH);
        let roles = widest("for", |finding| &finding.role);
        let verdicts = widest("", |finding| finding.verdict.word()) + 2;
        let pad = |text: &str, width: usize| text.to_owned() + &" ".repeat(width.saturating_sub(display_width(text)));
        let start =
            |line: &str, goal: &str, role: &str| format!("  {line:>4}  {}  {}  ", pad(goal, goals), pad(role, roles));
        self.line(&[(DIM, &(start("line", "goal", "for") + "verdict"))]);
        for finding in findings {
            let line = finding.line.map_or(String::new(), |line| line.to_string());
            let see = finding.attack.as_ref().map_or(String::new(), |it| format!(": attack {}", it.story + 1));
            self.line(&[
                (PLAIN, &start(&line, &finding.goal, &finding.role)),
                (
                    if finding.is_moot() { PLAIN } else { colour_of(finding.standing) },
                    &format!("{:verdicts$}", finding.verdict.word()),
                ),
                (PLAIN, &format!("{}{see}", finding.detail)),
            ]);
        }
    }

    /// The notation is explained with the first attack only.
    fn attack(&mut self, title: &str, story: &Story, is_first: bool) {
        self.line(&[(colour_of(Standing::Attacked), title), (PLAIN, &format!(" ({})", story.extent()))]);
        story.setting().iter().for_each(|sentence| self.paragraph(PLAIN, "  ", sentence));
        if is_first {
            story.legend().iter().for_each(|sentence| self.paragraph(DIM, "  ", sentence));
        }
        if !story.steps.is_empty() {
            self.steps(story);
        }
        for conclusion in &story.conclusions {
            self.blank();
            conclusion.goals.iter().for_each(|goal| self.line(&[(BOLD, &format!("  Breaks {goal}"))]));
            self.paragraph(PLAIN, "    ", &conclusion.text);
        }
        for caveat in &story.caveats {
            self.blank();
            self.paragraph(PLAIN, "  ", caveat);
        }
    }

    fn steps(&mut self, story: &Story) {
        self.blank();
        let numbers = story.steps.iter().map(|step| display_width(&step.number)).max().unwrap_or(0);
        for step in &story.steps {
            self.line(&[(PLAIN, &format!("  {:numbers$} {}", step.number, step.line))]);
            if let Some(how) = &step.how {
                self.paragraph(DIM, &" ".repeat(numbers + 5), how);
            }
        }
        for (index, (name, meaning)) in story.glossary.abbreviations.iter().enumerate() {
            self.line(&[
                (DIM, if index == 0 { "  where " } else { "        " }),
                (PLAIN, &format!("{name} = {meaning}")),
            ]);
        }
        if let Some(chart) = Chart::of_attack(story).for_terminal(self.page.columns.saturating_sub(2)) {
            self.blank();
            chart.iter().for_each(|line| self.line(&[(PLAIN, "  "), (PLAIN, line)]));
        }
    }

    fn heading(&mut self, heading: &str) {
        self.blank();
        self.line(&[(BOLD, heading)]);
    }

    fn paragraph(&mut self, style: Style, indent: &str, text: &str) {
        let hanging = " ".repeat(indent.len());
        let options =
            wrapping(self.page.columns.clamp(40, PROSE_WIDTH)).initial_indent(indent).subsequent_indent(&hanging);
        textwrap::wrap(&printable(text), options).iter().for_each(|line| self.line(&[(style, line)]));
    }

    fn blank(&mut self) {
        self.out.push('\n');
    }

    /// All text passes through here, so none of the user's can steer the terminal.
    fn line(&mut self, parts: &[(Style, &str)]) {
        for &(style, text) in parts {
            if self.page.colour {
                self.out += &format!("{style}{}{style:#}", printable(text));
            } else {
                self.out += &printable(text);
            }
        }
        self.out.push('\n');
    }
}
