//! Findings on the challengers.

use super::findings::{Findings, Topic, above, spanned};
use crate::lab::{Challenge, Evidence};

impl Challenge {
    /// Whether it shows that the strongest player is none.
    pub(super) fn outplays(&self) -> bool {
        if self.is_search() { self.score.low > 0.5 } else { self.holds }
    }

    /// For a cheap strategy that holds: the kind of finding, who it is, and what follows.
    fn trick(&self) -> (&'static str, String, &'static str) {
        let player = &self.player;
        match self.kind.as_str() {
            "copier" => ("mirror_wins", format!("A player who is only {player}"), "; break the symmetry"),
            "still" => (
                "standing_still",
                "Standing still, which keeps its pieces where they began,".into(),
                "; make waiting cost something",
            ),
            "greed" => (
                "greed_holds",
                "Greed, which takes the most that one move can,".into(),
                "; planning ahead gains nothing",
            ),
            "mined" => {
                ("mined_strategy", format!("The strategy `{player}`"), "; paste it under [strategies] to watch it")
            }
            _ => ("strategy_holds", format!("The file's strategy `{player}`"), ""),
        }
    }
}

impl Findings<'_> {
    pub(super) fn tricks(&mut self) {
        let (evaluation, top) = (self.evaluation, self.top.clone());
        let is_top_weak = self.glancing().is_some()
            || evaluation.challengers.iter().flatten().any(|it| it.is_search() && it.outplays());
        for it in evaluation.challengers.iter().flatten().filter(|it| it.holds) {
            let (player, count) = (&it.player, self.found.len());
            let seat = it.seat.as_ref().map(|seat| format!(" from the {seat} seat")).unwrap_or_default();
            let result = format!("scores {} against {top}{seat}", spanned(it.score));
            if it.is_search() && it.outplays() {
                let text = format!("`{player}` {result}, so the figures of skilled play are in doubt; raise --effort.");
                self.add(Topic::Players, "weak_players", true, Evidence::Unsettled, text);
            } else if it.is_search() {
                self.remark(Topic::Detail, "search_holds", format!("`{player}`, a search of the same cost, {result}."));
            } else {
                let (kind, who, lesson) = it.trick();
                // Holding a weak player says little of the game. Copying works against any player, or against none.
                let (evidence, lesson) = match is_top_weak && it.kind != "copier" {
                    true => (Evidence::Unsettled, "; but that player is weak, so raise --effort to be sure"),
                    false => (Evidence::Broken, lesson),
                };
                self.add(Topic::Tricks, kind, true, evidence, format!("{who} {result}{lesson}."));
            }
            self.found[count..].iter_mut().for_each(|(_, finding)| finding.game.clone_from(&it.game));
        }
        let mirror = &evaluation.mirror;
        if let (Some(symmetry), Some(seat), Some(score)) = (&mirror.symmetry, &mirror.seat, above(mirror.score, 0.5))
            && above(mirror.copied, 0.5).is_some()
        {
            let text =
                format!("The {seat} player scores {} against {top} by copying each move ({symmetry})", spanned(score));
            self.add(Topic::Tricks, "mirror_wins", true, Evidence::Broken, format!("{text}; break the symmetry."));
        }
        let cheap: Vec<&Challenge> = evaluation.challengers.iter().flatten().filter(|it| !it.is_search()).collect();
        if let Some(best) = cheap.first() {
            let (count, player, score) = (cheap.len(), &best.player, spanned(best.score));
            let text = format!("None of {count} cheap strategies holds {top}; the best, `{player}`, scores {score}.");
            let evidence = if best.score.mean < 0.5 { Evidence::Measured } else { Evidence::Unsettled };
            self.otherwise(Topic::Tricks, "no_trick", evidence, text);
        }
    }
}
