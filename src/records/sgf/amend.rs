//! Bringing the first game of an SGF file up to date, and keeping all else that the file holds.

use super::syntax::{Token, View};
use super::{dialect, long_name, main_line, write};
use crate::records::{Record, Replay};
use std::borrow::Cow;

/// The properties of the root that a sitting may change.
const RENEWED: [&str; 9] = ["AP", "PB", "PW", "RE", "KM", "HA", "SET", "GAME", "PLAYED"];

#[derive(Default)]
struct Node<'a> {
    /// Each one's name, and its bytes with the space after them.
    properties: Vec<(String, Cow<'a, [u8]>)>,
    /// The main line comes first.
    children: Vec<usize>,
}

fn is_move(name: &str) -> bool {
    matches!(name, "B" | "W")
}

impl Node<'_> {
    fn played(&self) -> Option<&[u8]> {
        self.properties.iter().find(|(name, _)| is_move(name)).map(|(_, bytes)| bytes.trim_ascii())
    }

    fn has_notes(&self) -> bool {
        self.children.len() > 1 || self.properties.iter().any(|(name, _)| !is_move(name))
    }
}

/// A game with its variations. The root is the first node.
struct Tree<'a>(Vec<Node<'a>>);

/// The file, with `new` for its first game, which was `old`. `game` is the name by which the file knows the rules.
pub(in crate::records) fn amend(
    file: &[u8],
    record: &Record,
    old: &Replay,
    new: &Replay,
    game: &str,
) -> Option<Vec<u8>> {
    let start = View::of(file).preamble().length;
    let end = start + main_line::read(&file[start..]).1?;
    let mut tree = Tree::parse(&file[start..end]);
    let is_same = old.steps == new.steps;
    if !is_same {
        let shared = old.shared_steps(new);
        let mut node = tree.cut_after(dialect::handicap_moves(record) + shared);
        for (index, played) in write::moves(new, shared).ok()?.into_iter().enumerate() {
            node = tree.follow(node, played, (shared + index + 1).is_multiple_of(write::MOVES_A_LINE));
        }
        // SGF's main line runs on to a leaf, so an empty node ends it where variations go on.
        if !tree.0[node].children.is_empty() {
            let empty = tree.add(node);
            tree.promote(node, empty);
        }
    }
    let root = write::root(new, game).ok()?;
    for name in RENEWED.into_iter().filter(|&name| name != "RE" || !is_same) {
        let value = root.iter().find(|(known, _)| *known == name).map(|(_, value)| value.as_str());
        // A value that is as it was keeps its bytes. Those of another program may be in its dialect.
        if value != record.property(long_name(name)) || !record.is_saved() && matches!(name, "KM" | "HA") {
            tree.set(name, value);
        }
    }
    Some([&file[..start], &tree.bytes(), &file[end..]].concat())
}

impl<'a> Tree<'a> {
    fn parse(bytes: &'a [u8]) -> Tree<'a> {
        let view = View::of(bytes);
        let (mut tree, mut node, mut branches) = (Tree(vec![Node::default()]), 0, Vec::new());
        let (mut tokens, mut is_first) = (view.tokens().skip(1).peekable(), true);
        while let Some((token, place)) = tokens.next() {
            match token {
                Token::Open => branches.push(node),
                Token::Close => node = branches.pop().unwrap_or(0),
                Token::Node if is_first => {}
                Token::Node => node = tree.add(node),
                Token::Property { .. } | Token::Junk | Token::CutOff => {
                    let name = if let Token::Property { name, .. } = token { name } else { String::new() };
                    let end = tokens.peek().map_or(place.end, |(_, next)| next.start);
                    tree.0[node].properties.push((name, bytes[place.start..end].into()));
                }
            }
            is_first = false;
        }
        (0..tree.0.len()).for_each(|node| tree.part_move(node));
        tree
    }

    /// Gives a move a node of its own where it shares one with what must stay if the move is taken back.
    fn part_move(&mut self, node: usize) {
        let sets_up = self.0[node].properties.iter().any(|(name, _)| ["AB", "AW", "AE", "PL"].contains(&name.as_str()));
        if (node == 0 || sets_up) && self.0[node].played().is_some() {
            let properties = self.0[node].properties.extract_if(.., |(name, _)| is_move(name)).collect();
            let own = vec![self.0.len()];
            let children = std::mem::replace(&mut self.0[node].children, own);
            self.0.push(Node { properties, children });
        }
    }

    fn add(&mut self, parent: usize) -> usize {
        let node = self.0.len();
        self.0.push(Node::default());
        self.0[parent].children.push(node);
        node
    }

    fn promote(&mut self, parent: usize, child: usize) {
        self.0[parent].children.sort_by_key(|&other| other != child);
    }

    /// The last node of the main line before any move after so many. What follows it is dropped, unless it has notes.
    fn cut_after(&mut self, moves: usize) -> usize {
        let line: Vec<usize> = std::iter::successors(Some(0), |&node| self.0[node].children.first().copied()).collect();
        let (last, mut played) = (line.len() - 1, (1..line.len()).filter(|&at| self.0[line[at]].played().is_some()));
        let ends_empty = last > 0 && self.0[line[last]].properties.is_empty();
        let Some(cut) = played.nth(moves).or(ends_empty.then_some(last)) else { return line[last] };
        let (node, rest) = (line[cut - 1], &line[cut..]);
        let is_variation = self.0[node].children.len() > 1 && self.0[rest[0]].played().is_some();
        if !is_variation && !rest.iter().any(|&node| self.0[node].has_notes()) {
            self.0[node].children.remove(0);
        } else if ends_empty {
            self.0[line[last - 1]].children.remove(0);
        }
        node
    }

    /// Leads the main line from a node through a move, by a variation that has it if there is one.
    fn follow(&mut self, node: usize, played: String, ends_line: bool) -> usize {
        let known =
            self.0[node].children.iter().copied().find(|&child| self.0[child].played() == Some(played.as_bytes()));
        let child = known.unwrap_or_else(|| {
            let (child, name) = (self.add(node), played[..1].to_owned());
            self.0[child].properties.push((name, (played + if ends_line { "\n" } else { "" }).into_bytes().into()));
            child
        });
        self.promote(node, child);
        child
    }

    fn set(&mut self, name: &str, value: Option<&str>) {
        let root = &mut self.0[0].properties;
        let at = root.iter().position(|(known, _)| known == name);
        let space = at.map_or(Vec::new(), |at| root[at].1[root[at].1.trim_ascii_end().len()..].to_vec());
        root.retain(|(known, _)| known != name);
        if let Some(value) = value {
            let bytes = [write::property(name, value).into_bytes(), space].concat();
            root.insert(at.unwrap_or(root.len().saturating_sub(1)), (name.into(), bytes.into()));
        }
    }

    /// In a loop, since variations may nest to any depth.
    fn bytes(&self) -> Vec<u8> {
        enum Next {
            Node(usize),
            Bracket(u8),
        }
        let (mut bytes, mut waiting) = (vec![b'('], vec![Next::Bracket(b')'), Next::Node(0)]);
        while let Some(next) = waiting.pop() {
            let node = match next {
                Next::Node(node) => &self.0[node],
                Next::Bracket(bracket) => {
                    bytes.push(bracket);
                    continue;
                }
            };
            bytes.push(b';');
            node.properties.iter().for_each(|(_, property)| bytes.extend_from_slice(property));
            match node.children[..] {
                [only] => waiting.push(Next::Node(only)),
                ref several => waiting.extend(
                    several
                        .iter()
                        .rev()
                        .flat_map(|&child| [Next::Bracket(b')'), Next::Node(child), Next::Bracket(b'(')]),
                ),
            }
        }
        bytes
    }
}
