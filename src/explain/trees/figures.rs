//! A tree as a file for Graphviz or for LaTeX. In both, a step is the label of an edge.

use std::fmt::Write;

use crate::diagnostic::{Look, Tree};

// The measures of the LaTeX figure, in points.
const CHARACTER: f64 = 5.25;
const GAP: f64 = 16.0;
const ROW: f64 = 56.0;
const MARGIN: f64 = 30.0;

/// TeX has no lengths much beyond this, so a larger figure is scaled down.
const LARGEST: f64 = 14_000.0;

/// A node that is drawn, with its parent's place among those, and the label of the edge.
struct Shown<'a> {
    number: usize,
    parent: Option<usize>,
    edge: &'a str,
}

fn for_dot(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
        .replace(char::is_control, "?")
}

/// In a typewriter font, each character of ASCII has its own code.
fn for_tex(text: &str) -> String {
    let own = |it: char| match it {
        '\\' | '{' | '}' | '$' | '&' | '#' | '^' | '_' | '%' | '~' => {
            format!("\\symbol{{{}}}", it as u32)
        }
        '\u{a1}'..='\u{ff}' if it.is_alphabetic() && !"ÐðÞþ".contains(it) => it.to_string(),
        '!' | '?' => format!("{it}{{}}"),
        ' '..='~' => it.to_string(),
        _ => "?{}".to_owned(),
    };
    text.chars().map(own).collect()
}

impl Tree {
    /// Each comes after its parent.
    fn shown(&self) -> Vec<Shown<'_>> {
        let (mut all, mut pending) =
            (Vec::new(), vec![Shown { number: 0, parent: None, edge: "" }]);
        while let Some(shown) = pending.pop() {
            let node = &self.nodes[shown.number];
            if let ([only], Look::Step, "") = (&node.children[..], node.look, shown.edge) {
                pending.push(Shown { number: *only, edge: &node.text, ..shown });
            } else {
                let parent = Some(all.len());
                pending.extend(node.children.iter().rev().map(|&number| Shown {
                    number,
                    parent,
                    edge: "",
                }));
                all.push(shown);
            }
        }
        all
    }

    pub(super) fn dot(&self) -> String {
        let mut text = "digraph tree {\n  ordering=out;\n  \
            node [shape=box, style=\"rounded,filled\", fontname=monospace];\n  \
            edge [arrowhead=none, fontname=monospace, fontsize=11];\n"
            .to_owned();
        for (at, Shown { number, parent, edge }) in self.shown().into_iter().enumerate() {
            let node = &self.nodes[number];
            let note = if node.note.is_empty() {
                String::new()
            } else {
                format!("\\n{}", for_dot(&node.note))
            };
            let (label, paper) = (for_dot(&node.label()), node.look.style().2);
            let _ = writeln!(text, "  n{at} [label=\"{label}{note}\", fillcolor=\"{paper}\"];");
            if let Some(parent) = parent {
                let style = if node.look == Look::Pruned { "dashed" } else { "solid" };
                let _ = writeln!(
                    text,
                    "  n{parent} -> n{at} [label=\" {}\", style={style}];",
                    for_dot(edge)
                );
            }
        }
        text + "}\n"
    }

    /// A whole document, whose one `tikzpicture` can be copied into another.
    pub(super) fn tex(&self) -> String {
        let all = self.shown();
        let (mut widths, mut below) = (vec![0.0; all.len()], vec![0.0; all.len()]);
        for (at, shown) in all.iter().enumerate().rev() {
            let node = &self.nodes[shown.number];
            let longest = [&*node.text, &node.note, shown.edge]
                .map(|it| it.chars().count())
                .into_iter()
                .max();
            widths[at] = (CHARACTER * longest.unwrap_or(0) as f64 + GAP).max(below[at]);
            shown.parent.into_iter().for_each(|parent| below[parent] += widths[at]);
        }
        // For each node, its row and where the column of its next child starts.
        let (mut columns, mut places) = (Vec::<(f64, f64)>::new(), Vec::new());
        for (at, shown) in all.iter().enumerate() {
            let (row, left) = shown
                .parent
                .map_or((0.0, 0.0), |parent| (columns[parent].0 + ROW, columns[parent].1));
            shown.parent.into_iter().for_each(|parent| columns[parent].1 += widths[at]);
            columns.push((row, left + (widths[at] - below[at]) / 2.0));
            places.push((left + widths[at] / 2.0, row));
        }
        let height = columns.iter().map(|column| column.0).fold(0.0, f64::max) + ROW;
        let scale = (LARGEST / widths[0].max(height)).min(1.0);
        let mut text = format!(
            "\\documentclass{{article}}\n\\usepackage[paperwidth={:.0}pt, paperheight={:.0}pt, margin=10pt]{{geometry}}\n\
             \\usepackage{{tikz}}\n\\pagestyle{{empty}}\n\\begin{{document}}\n\\centering\n\
             \\begin{{tikzpicture}}[x={scale:.4}pt, y=-{scale:.4}pt, font=\\ttfamily, \
             every node/.style={{align=center, rounded corners, scale={scale:.4}}}]\n",
            scale * widths[0] + MARGIN,
            scale * height + MARGIN
        );
        for (at, (shown, (x, y))) in all.iter().zip(places).enumerate() {
            let node = &self.nodes[shown.number];
            let (paper, line) = match node.look {
                Look::Goal => ("blue!8", ""),
                Look::Step => ("white", ""),
                Look::Success => ("green!20, draw", ""),
                Look::Failure => ("red!15", ""),
                Look::Pruned | Look::Omitted => ("yellow!25", ", dashed"),
            };
            let note = if node.note.is_empty() {
                String::new()
            } else {
                format!("\\\\{{}}{}", for_tex(&node.note))
            };
            let _ = writeln!(
                text,
                "\\node[fill={paper}] (n{at}) at ({x:.0}, {y:.0}) {{{}{note}}};",
                for_tex(&node.text)
            );
            if let Some(parent) = shown.parent {
                let label = match shown.edge {
                    "" => String::new(),
                    edge => format!(
                        " node[fill=white, text=black, inner sep=1pt, pos=0.75] {{{}}}",
                        for_tex(edge)
                    ),
                };
                let _ = writeln!(
                    text,
                    "\\draw[gray{line}] (n{parent}.south) -- ++(0, 6) -| (n{at}.north){label};"
                );
            }
        }
        text + "\\end{tikzpicture}\n\\end{document}\n"
    }
}
