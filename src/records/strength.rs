//! Players' ranks, as Go players write them.

use std::fmt;

/// A rank. Stronger ranks are greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Strength {
    Kyu(std::cmp::Reverse<u8>),
    Dan(u8),
    Professional(u8),
}

impl Strength {
    /// Reads `5k`, `5 kyu`, `2-dan`, `3d?`, `9p, Meijin`, `九段`, Fox's `P9段` and the like. A team's `5p & 4p` is no rank.
    pub fn parse(text: &str) -> Option<Strength> {
        let narrow = |letter: char| match letter {
            '０'..='ｚ' => char::from((u32::from(letter) - 0xfee0) as u8),
            _ => letter,
        };
        let text = text.trim().chars().map(narrow).collect::<String>().to_lowercase();
        let after = |titles: &[&str]| titles.iter().find_map(|title| text.strip_prefix(title)).map(str::trim_start);
        let professional = after(&["pro", "p", "职业", "職業", "プロ", "프로"]);
        let text = professional.or(after(&["业余", "業餘", "アマ", "아마"])).unwrap_or(&text);
        let (number, rest) = match text.find(|letter: char| !letter.is_ascii_digit())? {
            0 => numeral(text)?,
            digits => (text[..digits].parse().ok()?, &text[digits..]),
        };
        let unit = rest.trim_start_matches([' ', '-']).split(|letter: char| !letter.is_alphabetic()).next()?;
        match unit {
            _ if rest.contains('&') => None,
            "d" | "dan" | "段" | "단" if professional.is_some() => Some(Strength::Professional(number)),
            _ if professional.is_some() => None,
            "k" | "kyu" | "級" | "级" | "급" => Some(Strength::Kyu(std::cmp::Reverse(number))),
            "d" | "dan" | "段" | "단" => Some(Strength::Dan(number)),
            "p" | "pro" => Some(Strength::Professional(number)),
            _ => None,
        }
    }
}

/// The number that a text begins with in Chinese numerals, and the rest of it.
fn numeral(text: &str) -> Option<(u8, &str)> {
    let rest = text.trim_start_matches(|letter| "初一二三四五六七八九十".contains(letter));
    let digit = |letter| "一二三四五六七八九".chars().position(|known| known == letter).map_or(1, |at| at as u8 + 1);
    let number = match text[..text.len() - rest.len()].chars().collect::<Vec<_>>()[..] {
        ['十'] => 10,
        ['十', ones] => 10 + digit(ones),
        [tens, '十'] => 10 * digit(tens),
        [tens, '十', ones] => 10 * digit(tens) + digit(ones),
        [ones] => digit(ones),
        _ => return None,
    };
    Some((number, rest))
}

impl fmt::Display for Strength {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Strength::Kyu(number) => write!(out, "{}k", number.0),
            Strength::Dan(number) => write!(out, "{number}d"),
            Strength::Professional(number) => write!(out, "{number}p"),
        }
    }
}
