//! A tree of short texts, drawn with lines for a terminal or as SVG.

use std::fmt::Write;

use crate::diagnostic::{Look, Node, Tree};

impl Look {
    /// The mark in front of the text, the colour of the text, and that of its box.
    pub(super) fn style(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Look::Goal => ("", "#1a1a1a", "#e8eef7"),
            Look::Step => ("", "#555555", "#ffffff"),
            Look::Success => ("✓ ", "#14532d", "#d3f2dc"),
            Look::Failure => ("✗ ", "#7f1d1d", "#fbdcdc"),
            Look::Pruned => ("✂ ", "#6b5200", "#fdf1c7"),
            Look::Omitted => ("… ", "#555555", "#eeeeee"),
        }
    }
}

impl Node {
    pub(super) fn label(&self) -> String {
        const MOST_CHARACTERS: usize = 100;
        let mut text = self.text.clone();
        if let Some((end, _)) = text.char_indices().nth(MOST_CHARACTERS) {
            text.replace_range(end.., "...");
        }
        format!("{}{text}", self.look.style().0)
    }
}

// The measures of the SVG, in pixels.
const CHARACTER: f64 = 7.9;
const PADDING: f64 = 8.0;
const GAP: f64 = 14.0;
const LINE: f64 = 16.0;

impl Tree {
    pub(crate) fn add(
        &mut self,
        parent: Option<usize>,
        look: Look,
        text: String,
        note: String,
    ) -> usize {
        let number = self.nodes.len();
        self.nodes.push(Node { look, text, note, children: Vec::new() });
        parent.into_iter().for_each(|parent| self.nodes[parent].children.push(number));
        number
    }

    /// The root is the query, which need not be shown twice if it is one goal.
    pub(crate) fn drop_repeated_root(&mut self) {
        if self.nodes[0].children == [1] && self.nodes[0].text == self.nodes[1].text {
            self.nodes.remove(0);
            self.nodes.iter_mut().flat_map(|node| &mut node.children).for_each(|child| *child -= 1);
        }
    }

    /// One line for each node. An only child is indented only if `nests`, or under a failure.
    pub fn text(&self, nests: bool) -> String {
        let mut text = String::new();
        // Each node, what starts its own line, and what starts the lines under it.
        let mut pending = vec![(0, String::new(), String::new())];
        while let Some((number, start, margin)) = pending.pop() {
            let node = &self.nodes[number];
            let note =
                if node.note.is_empty() { String::new() } else { format!("  [{}]", node.note) };
            let _ = writeln!(text, "{start}{}{note}", node.label());
            for (from_last, &child) in node.children.iter().rev().enumerate() {
                let (branch, below) = match from_last {
                    0 if node.children.len() == 1 && !nests && node.look != Look::Failure => {
                        ("", "")
                    }
                    0 => ("└─ ", "   "),
                    _ => ("├─ ", "│  "),
                };
                // Far beyond any screen the margin stops growing, or the text would be quadratic.
                let below = if margin.len() > 2000 { "" } else { below };
                pending.push((child, margin.clone() + branch, margin.clone() + below));
            }
        }
        text
    }

    pub(crate) fn svg(&self) -> String {
        self.folded_svg(&[])
    }

    /// Each node is centred over a column that is wide enough for all that lies under it. What
    /// lies under a `folded` node is left out.
    pub fn folded_svg(&self, folded: &[usize]) -> String {
        let children = |number: usize| {
            if folded.contains(&number) { &[][..] } else { &self.nodes[number].children }
        };
        let box_width = |node: &Node| {
            let characters = node.label().chars().count().max(node.note.chars().count());
            characters as f64 * CHARACTER + 2.0 * PADDING
        };
        let has_notes = self.nodes.iter().any(|node| !node.note.is_empty());
        let box_height = if has_notes { 2.0 * LINE } else { LINE } + PADDING;
        let row_height = box_height + 1.5 * GAP;
        let sum =
            |widths: &[f64], number| children(number).iter().map(|&at| widths[at]).sum::<f64>();
        let mut widths = vec![0.0; self.nodes.len()];
        for (number, node) in self.nodes.iter().enumerate().rev() {
            widths[number] = sum(&widths, number).max(box_width(node) + GAP);
        }
        let mut places = vec![(widths[0] / 2.0 + GAP, GAP); self.nodes.len()];
        let (mut shapes, mut bottom) = (String::new(), 0.0f64);
        let mut pending = vec![0];
        while let Some(number) = pending.pop() {
            pending.extend(children(number).iter().rev());
            let node = &self.nodes[number];
            let ((x, y), width) = (places[number], box_width(node));
            let mut left = x - sum(&widths, number) / 2.0;
            for &child in children(number) {
                let (to_x, to_y) = (left + widths[child] / 2.0, y + row_height);
                (places[child], left) = ((to_x, to_y), left + widths[child]);
                let dashes = if self.nodes[child].look == Look::Pruned { "4 3" } else { "none" };
                let _ = writeln!(
                    shapes,
                    r##"<path d="M{x:.0} {:.0}v10H{to_x:.0}V{to_y:.0}" fill="none" stroke="#888888" stroke-dasharray="{dashes}"/>"##,
                    y + box_height
                );
            }
            let (_, ink, paper) = node.look.style();
            let _ = writeln!(
                shapes,
                r#"<g class="{:?}" data-node="{number}"><rect x="{:.0}" y="{y:.0}" width="{width:.0}" height="{box_height:.0}" rx="5" fill="{paper}"/>"#,
                node.look,
                x - width / 2.0
            );
            let lines = [(node.label(), ink), (node.note.clone(), Look::Step.style().1)];
            for ((text, ink), line) in
                lines.iter().zip(1..).filter(|((text, _), _)| !text.is_empty())
            {
                let y = y + f64::from(line) * LINE;
                let _ = writeln!(
                    shapes,
                    r#"<text x="{x:.0}" y="{y:.0}" fill="{ink}">{}</text>"#,
                    escaped(text)
                );
            }
            if folded.contains(&number) {
                let _ = writeln!(
                    shapes,
                    r#"<text x="{x:.0}" y="{:.0}">⊕</text>"#,
                    y + box_height + GAP - 2.0
                );
            }
            shapes += "</g>\n";
            bottom = bottom.max(y + box_height + GAP);
        }
        let width = widths[0] + 2.0 * GAP;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{bottom:.0}\" \
             viewBox=\"0 0 {width:.0} {bottom:.0}\" font-family=\"monospace\" font-size=\"13\" \
             text-anchor=\"middle\">\n<rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n{shapes}</svg>\n"
        )
    }
}

fn escaped(text: &str) -> String {
    let printable = text.replace(|character: char| character.is_control(), "?");
    printable.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
