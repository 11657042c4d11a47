//! What a session can draw, as data. A console that cannot draw gets the same as text.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Picture {
    /// A plot or a board.
    Svg(String),
    Tree(Tree),
    Grid(Grid),
}

/// Short texts in rows and columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    /// `chess`, `sudoku` or `table`.
    pub style: &'static str,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// What a node stands for, which decides its mark and its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub enum Look {
    Goal,
    /// The clause or the bindings that lead on from a goal.
    Step,
    Success,
    Failure,
    /// An alternative that a cut removed.
    Pruned,
    /// Where the drawing was cut short.
    Omitted,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct Node {
    pub look: Look,
    pub text: String,
    /// Where it comes from, in smaller print.
    pub note: String,
    pub children: Vec<usize>,
}

/// The root comes first, and every node before its children.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct Tree {
    pub nodes: Vec<Node>,
}
