//! Atoms: each distinct name is stored once, and terms hold its number.
//!
//! The engine reclaims atoms that no term uses any more. Rust code that keeps an [`Atom`]
//! from one built-in call to the next must [`pin`](Atoms::pin) it or mark it when asked.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Cell, Numbering, Ruler, ShortHash, ruler};

/// A name, by its number in [`Atoms`]. The numbers are in no alphabetical order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atom(u32);

/// Gives the atoms that Rust code matches on fixed numbers, and constants to name them by.
macro_rules! well_known {
    ($($constant:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($constant),* }
        const WELL_KNOWN: &[&str] = &[$($text),*];
        impl Atom { $(pub const $constant: Atom = Atom(Position::$constant as u32);)* }
    };
}

well_known! {
    NIL "[]"  PAIR "[|]"  CURLY "{}"  COMMA ","  BAR "|"  SEMICOLON ";"  ARROW "->"
    SOFT_ARROW "*->"  NOT_PROVABLE "\\+"  NOT "not"  CUT "!"  NECK ":-"  QUERY "?-"
    GRAMMAR_ARROW "-->"  COLON ":"  TRUE "true"  FALSE "false"  FAIL "fail"  CALL "call"
    ONCE "once"  IGNORE "ignore"  FORALL "forall"  FINDALL "findall"  PHRASE "phrase"
    FRESH "fresh"  READ "read"  DONE "done"

    EQUALS "="  NOT_EQUALS "\\="  IDENTICAL "=="  NOT_IDENTICAL "\\=="  IS "is"  LESS "<"
    GREATER ">"  AT_MOST "=<"  AT_LEAST ">="  SAME_NUMBER "=:="  OTHER_NUMBER "=\\="

    VAR "var"  NONVAR "nonvar"  ATOM "atom"  NUMBER "number"  ATOMIC "atomic"
    COMPOUND "compound"  CALLABLE "callable"  INTEGER "integer"  FLOAT "float"

    PLUS "+"  MINUS "-"  STAR "*"  SLASH "/"  DOUBLE_SLASH "//"  CARET "^"
    DOUBLE_STAR "**"  BIT_AND "/\\"  BIT_OR "\\/"  SHIFT_LEFT "<<"  SHIFT_RIGHT ">>"  XOR "xor"
    ABS "abs"  MOD "mod"  REM "rem"  DIV "div"  MIN "min"  MAX "max"  GCD "gcd"  SQRT "sqrt"
    TRUNCATE "truncate"  ROUND "round"  FLOOR "floor"  CEILING "ceiling"  SIGN "sign"  SIN "sin"
    COS "cos"  EXP "exp"  LOG "log"

    USER "user"  SYSTEM "system"  ERROR "error"  CONTEXT "context"  END_OF_FILE "end_of_file"
    NUMBERED_VARIABLE "$VAR"  CALL_WITHIN "$call_within"
    TERM_EXPANSION "term_expansion"  GOAL_EXPANSION "goal_expansion"  ATT "att"
    RESIDUE "$residue"
    OCCURS_CHECK "occurs_check"  UNIFY "$unify"  TRACE "trace"  SPY "spy"  OBSERVE "$observe"
    REFUSED "$refused"  DOLLAR "$"  SET_PROLOG_FLAG "set_prolog_flag"
    REACH "$reach"  CALL_AT_DEPTH "$call_at_depth"
}

impl Atom {
    pub(super) const fn from_index(index: u32) -> Atom {
        Atom(index)
    }

    pub(super) const fn index(self) -> u32 {
        self.0
    }
}

struct Entry {
    text: Rc<str>,
    symbol: bool,
    pinned: bool,
    /// The text, if it is one character.
    character: Option<char>,
    /// The first bytes as a number, which settles most comparisons.
    prefix: u64,
}

/// The table of all atoms of one session.
pub struct Atoms {
    /// `None` where an atom was reclaimed.
    entries: Vec<Option<Entry>>,
    by_text: Numbering,
    ascii: [Option<Atom>; 128],
    /// The marks of the long texts.
    rulers: FxHashMap<Atom, Box<[Cell]>>,
    free: Vec<Atom>,
    bytes: usize,
}

/// What an entry and its place in the hash table cost beyond the text.
const ENTRY_BYTES: usize = 56;

#[inline]
pub(super) fn prefix_of(text: &str) -> u64 {
    // Reads that may overlap cover any length, with no loop.
    let (bytes, length) = (text.as_bytes(), text.len());
    match (bytes.first_chunk(), bytes.first_chunk().zip(bytes.last_chunk())) {
        (Some(&first), _) => u64::from_be_bytes(first),
        (_, Some((&first, &last))) => {
            u64::from(u32::from_be_bytes(first)) << 32
                | u64::from(u32::from_be_bytes(last)) << (64 - 8 * length)
        }
        _ if length == 0 => 0,
        _ => [0, length / 2, length - 1]
            .iter()
            .fold(0, |prefix, &at| prefix | u64::from(bytes[at]) << (56 - 8 * at)),
    }
}

impl Default for Atoms {
    fn default() -> Atoms {
        let by_text = Numbering::with_capacity(1024);
        let mut atoms = Atoms {
            entries: Vec::new(),
            by_text,
            ascii: [None; 128],
            rulers: FxHashMap::default(),
            free: Vec::new(),
            bytes: 0,
        };
        // The empty list is not the atom '[]'.
        let nil = atoms.new_symbol(WELL_KNOWN[0]);
        atoms.pin(nil);
        for text in &WELL_KNOWN[1..] {
            atoms.permanent(text);
        }
        atoms
    }
}

impl Atoms {
    /// The atom with this text, which is made if there is none yet.
    pub fn intern(&mut self, text: &str) -> Atom {
        let prefix = prefix_of(text);
        let hash = if text.len() <= 8 { ShortHash::of(prefix) } else { ShortHash::of(text) };
        let has_text = |number| {
            let entry = self.entry(Atom(number));
            (entry.prefix, entry.text.len()) == (prefix, text.len())
                && (text.len() <= 8 || *entry.text == *text)
        };
        if let Some(number) = self.by_text.find(hash, has_text) {
            return Atom(number);
        }
        let atom = self.add(text, false);
        self.by_text.add(hash, atom.0);
        atom
    }

    /// Interns an atom and pins it.
    pub fn permanent(&mut self, text: &str) -> Atom {
        let atom = self.intern(text);
        self.pin(atom);
        atom
    }

    /// A constant that differs from every other, such as a stream's handle.
    /// It is written as `text`, unquoted, and is atomic but no atom to `atom/1`.
    pub fn new_symbol(&mut self, text: &str) -> Atom {
        self.add(text, true)
    }

    fn add(&mut self, text: &str, symbol: bool) -> Atom {
        self.bytes += text.len() + ENTRY_BYTES;
        let entry = Entry {
            text: text.into(),
            symbol,
            pinned: false,
            character: text.parse().ok(),
            prefix: prefix_of(text),
        };
        let atom = self.free.pop().unwrap_or_else(|| {
            self.entries.push(None);
            Atom(self.entries.len() as u32 - 1)
        });
        self.entries[atom.0 as usize] = Some(entry);
        if text.len() > ruler::SHORT {
            self.rulers.insert(atom, ruler::marks(text).collect());
        }
        atom
    }

    #[inline(always)]
    fn entry(&self, atom: Atom) -> &Entry {
        self.entries[atom.0 as usize].as_ref().expect("an atom in use is never reclaimed")
    }

    pub fn text(&self, atom: Atom) -> &str {
        &self.entry(atom).text
    }

    /// The text, without a borrow of the table and without a copy.
    pub fn shared_text(&self, atom: Atom) -> Rc<str> {
        self.entry(atom).text.clone()
    }

    #[inline]
    pub fn as_character(&self, atom: Atom) -> Option<char> {
        self.entry(atom).character
    }

    #[inline]
    pub(super) fn ruler(&self, atom: Atom) -> Ruler<'_> {
        Ruler(if self.text(atom).len() > ruler::SHORT { &self.rulers[&atom] } else { &[] })
    }

    /// Whether this is `[]` or came from [`Atoms::new_symbol`].
    #[inline]
    pub fn is_symbol(&self, atom: Atom) -> bool {
        self.entry(atom).symbol
    }

    /// A number that is less for an atom that comes earlier, or at most the same.
    #[inline(always)]
    pub fn rank(&self, atom: Atom) -> u64 {
        match self.entries.get(atom.0 as usize) {
            Some(Some(entry)) if !entry.symbol => entry.prefix,
            _ => 0,
        }
    }

    /// The standard order: `[]` and handles first, then by text.
    #[inline(always)]
    pub fn compare(&self, a: Atom, b: Atom) -> std::cmp::Ordering {
        let (x, y) = (self.entry(a), self.entry(b));
        if x.symbol == y.symbol && x.prefix != y.prefix {
            return x.prefix.cmp(&y.prefix);
        }
        std::hint::cold_path();
        (y.symbol, &x.text, a.0).cmp(&(x.symbol, &y.text, b.0))
    }

    /// The atom of one character. Those of ASCII are kept, and need a lookup only once.
    #[inline]
    pub fn character(&mut self, character: char) -> Atom {
        match self.ascii.get(character as usize) {
            Some(&Some(atom)) => atom,
            Some(None) => {
                let atom = self.permanent(character.encode_utf8(&mut [0; 4]));
                *self.ascii[character as usize].insert(atom)
            }
            None => self.intern(character.encode_utf8(&mut [0; 4])),
        }
    }

    /// Keeps an atom for the rest of the session.
    pub fn pin(&mut self, atom: Atom) {
        if let Some(entry) = &mut self.entries[atom.0 as usize] {
            entry.pinned = true;
        }
    }

    pub fn count(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    /// Roughly how much memory the atoms take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Starts a collection, with only the pinned atoms marked.
    pub fn start_marking(&self) -> AtomMarks {
        AtomMarks(self.entries.iter().map(|e| e.as_ref().is_none_or(|e| e.pinned)).collect())
    }

    /// Reclaims every atom that was not marked.
    pub fn sweep(&mut self, marks: &AtomMarks) {
        self.rulers.retain(|&atom, _| marks.contains(atom));
        self.by_text.retain(|number| marks.contains(Atom(number)));
        for (index, _) in marks.0.iter().enumerate().filter(|(_, marked)| !**marked) {
            if let Some(entry) = self.entries[index].take() {
                self.bytes -= entry.text.len() + ENTRY_BYTES;
                self.free.push(Atom(index as u32));
            }
        }
    }
}

/// The atoms that a collection has found in use so far.
pub struct AtomMarks(Vec<bool>);

impl AtomMarks {
    pub fn mark(&mut self, atom: Atom) {
        self.0[atom.0 as usize] = true;
    }

    /// Marks every atom in a row of cells.
    pub fn mark_cells(&mut self, cells: &[Cell]) {
        let mut at = 0;
        while let Some(cell) = cells.get(at) {
            if let Some(atom) = cell.named_atom() {
                self.mark(atom);
            }
            at += 1 + cell.box_cells().unwrap_or(0);
        }
    }

    pub fn contains(&self, atom: Atom) -> bool {
        self.0[atom.0 as usize]
    }
}
