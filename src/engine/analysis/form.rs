//! A normal form of rules, as they read once the board is turned or mirrored.
//!
//! A set is one formula for each cell, and whatever commutes is flattened and sorted. So a line that is sought from
//! left to right has the same form as its mirror image. Rules with the same form mean the same.

use crate::board::{Board, Cell, Way};
use crate::language::tree::{Action, Expr, Local, Operator, Statement, Term, Type};
use rustc_hash::FxHashMap;

/// Equal forms have equal numbers.
pub(super) type Form = u32;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Head {
    /// A term with no cell, direction or part in it.
    Plain(Term),
    Operator(Operator),
    Word(&'static str, usize),
    /// Pairs of a cell and its next cell.
    Steps(Vec<(Cell, Cell)>),
}

const ALL: Head = Head::Operator(Operator::And);
const ANY: Head = Head::Operator(Operator::Or);
const NOT: Head = Head::Word("not", 0);

pub(super) struct Forms<'a> {
    board: &'a Board,
    /// Where each slot goes.
    image: Vec<Cell>,
    /// With the colours exchanged, the variable that takes each one's place.
    partners: Option<Vec<usize>>,
    /// Whether words that depend on the order of the cells pass as symmetric. Equal forms then prove nothing.
    pub is_loose: bool,
    /// The names met since the last turn. Each colour has its own, so they go by their place here.
    locals: Vec<Local>,
    numbers: FxHashMap<(Head, Vec<Form>), Form>,
    nodes: Vec<(Head, Vec<Form>)>,
}

impl<'a> Forms<'a> {
    pub fn new(board: &'a Board) -> Forms<'a> {
        let image = (0..board.slots()).map(Cell::at).collect();
        let (numbers, nodes, locals) = Default::default();
        Forms { board, image, partners: None, is_loose: false, locals, numbers, nodes }
    }

    /// From now on, rules are read with each cell replaced by its image.
    pub fn turn(&mut self, image: &[Cell]) {
        (self.image, self.locals) = (image.to_vec(), Vec::new());
    }

    /// From now on, each colour is read as the other, and each variable as its partner.
    pub fn exchange(&mut self, partners: Vec<usize>) {
        self.partners = Some(partners);
    }

    fn local(&mut self, local: Local) -> usize {
        self.locals.iter().position(|known| *known == local).unwrap_or_else(|| {
            self.locals.push(local);
            self.locals.len() - 1
        })
    }

    fn plain(&mut self, term: &Term) -> Term {
        match (term, &self.partners) {
            (Term::Local(local), _) => Term::Local(Local(self.local(*local))),
            (Term::Variable(index), Some(partners)) => Term::Variable(partners[*index]),
            (Term::Pieces(colour), Some(_)) => Term::Pieces(colour.other()),
            (Term::ToMove(colour), Some(_)) => Term::ToMove(colour.other()),
            (Term::Stuck(colour), Some(_)) => Term::Stuck(colour.other()),
            (Term::Can(colour, rule), Some(_)) => Term::Can(colour.other(), *rule),
            _ => term.clone(),
        }
    }

    fn node(&mut self, head: Head, parts: Vec<Form>) -> Form {
        *self.numbers.entry((head, parts)).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.nodes.len() as Form - 1
        })
    }

    fn word(&mut self, word: &'static str, detail: usize, parts: Vec<Form>) -> Form {
        self.node(Head::Word(word, detail), parts)
    }

    fn truth(&mut self, truth: bool) -> Form {
        self.node(if truth { ALL } else { ANY }, Vec::new())
    }

    /// Joins by an operator whose order and grouping mean nothing.
    fn join(&mut self, head: Head, parts: impl IntoIterator<Item = Form>) -> Form {
        let mut flat = Vec::new();
        for part in parts {
            match &self.nodes[part as usize] {
                (inner, parts) if *inner == head => flat.extend(parts),
                _ => flat.push(part),
            }
        }
        flat.sort_unstable();
        if head == ALL || head == ANY {
            flat.dedup();
            let decisive = self.truth(head == ANY);
            if flat.contains(&decisive) {
                return decisive;
            }
        }
        if let [only] = flat[..] { only } else { self.node(head, flat) }
    }

    fn not(&mut self, form: Form) -> Form {
        match &self.nodes[form as usize] {
            (head, parts) if parts.is_empty() && (*head == ALL || *head == ANY) => self.truth(*head == ANY),
            _ => self.node(NOT, vec![form]),
        }
    }

    fn steps(&self, ways: &[Way]) -> Vec<(Cell, Cell)> {
        let steps = ways.iter().flat_map(Way::steps);
        let mut steps: Vec<_> = steps.map(|(from, to)| (self.image[from.index()], self.image[to.index()])).collect();
        steps.sort_unstable();
        steps.dedup();
        steps
    }

    fn relation(&mut self, ways: &[Way]) -> Form {
        self.node(Head::Steps(self.steps(ways)), Vec::new())
    }

    /// Differs for every turn of the board: for words that depend on the order of the cells.
    fn order(&mut self) -> Form {
        if self.is_loose {
            return self.truth(true);
        }
        let steps = self.image.iter().enumerate().map(|(slot, &image)| (Cell::at(slot), image)).collect();
        self.node(Head::Steps(steps), Vec::new())
    }

    /// Whether each slot is in a set.
    fn cells(&mut self, expr: &Expr) -> Vec<Form> {
        let mut cells = vec![self.truth(false); self.image.len()];
        match expr.term() {
            Term::Cells(set) => {
                let yes = self.truth(true);
                set.iter().for_each(|cell| cells[self.image[cell.index()].index()] = yes);
            }
            Term::Binary(operator, a, b) => {
                for (cell, (a, b)) in cells.iter_mut().zip(self.cells(a).into_iter().zip(self.cells(b))) {
                    let b = if *operator == Operator::Difference { self.not(b) } else { b };
                    *cell = self.join(if *operator == Operator::Union { ANY } else { ALL }, [a, b]);
                }
            }
            Term::Shift(set, ways) => {
                let set = self.cells(set);
                for (from, to) in self.steps(ways) {
                    cells[to.index()] = self.join(ANY, [cells[to.index()], set[from.index()]]);
                }
            }
            _ => {
                let whole = self.term(expr);
                self.board
                    .cells()
                    .iter()
                    .for_each(|cell| cells[cell.index()] = self.word("at", cell.index(), vec![whole]));
            }
        }
        cells
    }

    pub fn expr(&mut self, expr: &Expr) -> Form {
        if expr.type_of() != Type::Set {
            return self.term(expr);
        }
        let cells = self.cells(expr);
        self.word("set", 0, cells)
    }

    fn term(&mut self, expr: &Expr) -> Form {
        let term = expr.term();
        if let Term::Any(set) | Term::Count(set) = term {
            let cells = self.cells(set);
            return self.join(if matches!(term, Term::Any(_)) { ANY } else { Head::Word("count", 0) }, cells);
        }
        let mut parts: Vec<Form> = term.parts().into_iter().map(|part| self.expr(part)).collect();
        let (word, detail, more) = match term {
            Term::Truth(truth) => return self.truth(*truth),
            Term::Not(_) => return self.not(parts[0]),
            Term::Binary(operator, ..) => {
                use Operator::*;
                if matches!(operator, And | Or | Add | Multiply | Min | Max) {
                    return self.join(Head::Operator(*operator), parts);
                }
                return self.node(Head::Operator(*operator), parts);
            }
            Term::Seeds(_) => ("seeds", 0, None),
            Term::Scaled(..) => ("scaled", 0, None),
            Term::If(..) => ("if", 0, None),
            Term::Repeats { whole, .. } => ("repeats", usize::from(*whole), None),
            Term::Flood { ways, .. } => ("flood", 0, Some(self.relation(ways))),
            Term::Distance { ways, .. } => ("distance", 0, Some(self.relation(ways))),
            Term::Ray { way, .. } => ("ray", 0, Some(self.relation(std::slice::from_ref(way)))),
            Term::Between(.., ways) => {
                let mut each: Vec<Form> = ways.chunks(1).map(|way| self.relation(way)).collect();
                // Where two walks of one length join the same cells, the order of the ways decides.
                if !have_ties(ways) {
                    each.sort_unstable();
                }
                ("between", 0, Some(self.word("ways", 0, each)))
            }
            Term::Connects { least, ways, .. } => {
                parts[1..].sort_unstable();
                ("connects", *least, Some(self.relation(ways)))
            }
            Term::Each { gather, local, ways, .. } => {
                let relation = self.relation(ways);
                ("each", self.local(*local), Some(self.word("gather", *gather as usize, vec![relation])))
            }
            Term::First(_) => ("first", 0, Some(self.order())),
            Term::Path { .. } | Term::Cells(_) | Term::Shift(..) | Term::Any(_) | Term::Count(_) => {
                ("other", 0, Some(self.order()))
            }
            Term::Number(_)
            | Term::Local(_)
            | Term::Variable(_)
            | Term::Pieces(_)
            | Term::Kind(_)
            | Term::Empty
            | Term::Holding(..)
            | Term::MovesMade
            | Term::ToMove(_)
            | Term::Stuck(_)
            | Term::Can(..) => {
                let plain = self.plain(term);
                return self.node(Head::Plain(plain), parts);
            }
        };
        parts.extend(more);
        self.word(word, detail, parts)
    }

    /// Only comparable with the form of the same script under another turn, as the statements' own words are left out.
    pub fn script(&mut self, script: &[Statement]) -> Form {
        let mut parts = Vec::new();
        for Statement { action, .. } in script {
            parts.extend(action.expressions().into_iter().map(|expr| self.expr(expr)));
            parts.extend(action.scripts().into_iter().map(|inner| self.script(inner)));
            if matches!(action, Action::Sow { .. }) {
                parts.push(self.order());
            }
        }
        self.word("script", 0, parts)
    }
}

fn have_ties(ways: &[Way]) -> bool {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut walks = ways
        .iter()
        .flat_map(|way| way.steps().flat_map(move |(from, _)| way.walk(from).enumerate().map(move |to| (from, to))));
    !walks.all(|walk| seen.insert(walk))
}
