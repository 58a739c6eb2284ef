//! The rules for playing cards from the hand.

use super::{Checked, MoveChecker, rule};
use crate::engine::Refusal;
use crate::naval::action::Move;
use crate::naval::card::Kind;
use crate::naval::grid::{Coordinates, Space, Spaces};
use crate::naval::setup::CardIndex;
use crate::naval::state::Phase;
use quarterdeck_cards::catalogue::CardId;

impl MoveChecker<'_> {
    /// A card in hand that is of the right kind and can be paid for.
    fn playable(self, id: &CardId, suits: impl Fn(Kind) -> bool, otherwise: &str) -> Checked<CardIndex> {
        let setup = self.reader.setup;
        let player = self.reader.state.player(self.seat);
        let card = setup.find(id).filter(|card| player.hand.contains(card));
        let card = card.ok_or_else(|| Refusal::new("not_in_hand", "That card is not in your hand."))?;
        rule(suits(setup[card].kind), "wrong_card_type", otherwise)?;
        let name = setup.name(id);
        let rank = setup[card].rank;
        let ready = player.stars_ready;
        if rank > ready {
            let message =
                format!("A card costs its rank in stars: {name} needs {rank}, and you have {ready} ready.");
            return Err(Refusal::new("not_enough_stars", message));
        }
        Ok(card)
    }

    pub(super) fn launch(
        self,
        card: &CardId,
        to: Coordinates,
        face_down: bool,
        fallback: Option<Coordinates>,
    ) -> Checked<Move> {
        self.during(Phase::Launch, "Ships and fortifications are launched in the Launch phase.")?;
        let card = self.playable(card, Kind::is_unit, "Only ships and fortifications are launched.")?;
        let kind = self.reader.setup[card].kind;
        let to = self.space(to)?;
        let cove = Spaces::cove(self.seat);
        if kind == Kind::Fortification {
            let in_port = Spaces::port(self.seat).contains(to);
            rule(in_port, "outside_port", "A fortification stands in your port, the row nearest you.")?;
        } else {
            rule(
                cove.contains(to),
                "outside_cove",
                "A ship is launched in your cove, the two rows nearest you.",
            )?;
            rule(!face_down, "cannot_be_face_down", "Only a fortification may be launched face down.")?;
            let second = kind == Kind::Flagship && self.reader.find(self.seat, kind).is_some();
            rule(!second, "flagship_in_play", "You may have only one flagship in play.")?;
        }
        let attacks = kind.is_ship() && self.enemies().contains(to);
        if !attacks {
            self.vacant(to)?;
        }
        let fallback = fallback.map(|fallback| self.space(fallback)).transpose()?;
        if let Some(fallback) = fallback {
            rule(attacks, "invalid_fallback", "Only a launch onto an enemy takes a fallback.")?;
            let free = (cove & self.reader.open).contains(fallback);
            rule(free, "invalid_fallback", "The fallback must be an empty space in your cove.")?;
        }
        Ok(Move::Launch { card, to, face_down, fallback })
    }

    pub(super) fn play_action(
        self,
        card: &CardId,
        target: Option<Coordinates>,
        from: Option<Coordinates>,
    ) -> Checked<Move> {
        self.in_turn()?;
        let card = self.playable(card, |kind| kind == Kind::Action, "That card is not an Action.")?;
        let reader = self.reader;
        let action = &self.reader.setup[card];
        let from = self.played_from(card, from)?;
        let wanted = action.play().and_then(|play| play.target.as_ref());
        let target = self.target(action, wanted, target, |units| reader.select(units, self.seat, None))?;
        let reaches = (reader.beyond_reach(action, self.seat) & target).is_empty();
        rule(reaches, "not_swift", "Only a swift Action may be used on your own support craft.")?;
        Ok(Move::Play { card, target, from })
    }

    pub(super) fn deploy(
        self,
        card: &CardId,
        craft: &CardId,
        to: Coordinates,
        from: Option<Coordinates>,
    ) -> Checked<Move> {
        self.in_turn()?;
        let card = self.playable(card, |kind| kind == Kind::Deploy, "That card is not a Deploy card.")?;
        let reader = self.reader;
        let from = self.played_from(card, from)?;
        let craft = reader
            .setup
            .find(craft)
            .filter(|craft| reader.support_deck(self.seat).any(|(held, _)| held == *craft));
        let craft = craft
            .ok_or_else(|| Refusal::new("not_in_support_deck", "That craft is not in your support deck."))?;
        let (max_rank, _) = reader.setup[card].deployment();
        let message = format!("This card deploys a craft of rank {max_rank} or less.");
        rule(reader.setup[craft].rank <= max_rank, "craft_rank_too_high", &message)?;
        let to = self.space(to)?;
        self.vacant(to)?;
        let message = match from {
            Some(_) => "A craft deployed from a base appears next to it.",
            None => "A craft is deployed in your cove or next to your flagship.",
        };
        rule(reader.berths(self.seat, from).contains(to), "outside_deploy_area", message)?;
        Ok(Move::Deploy { card, craft, to, from })
    }

    /// Checks that an Action or Deploy card may be played now, by the port or by the unit at `from`.
    fn played_from(self, card: CardIndex, from: Option<Coordinates>) -> Checked<Option<Space>> {
        let card = &self.reader.setup[card];
        let Some(from) = from else {
            if !card.play().is_some_and(|play| play.any_phase) {
                self.during(
                    Phase::Launch,
                    "Cards are played in the Launch phase, unless they say otherwise.",
                )?;
            }
            return Ok(None);
        };
        let from = self.own_unit(from)?;
        match self.reader.card_at(from).kind {
            Kind::Base if card.swift => {}
            Kind::Base => self.slot()?,
            Kind::SupportCraft => {
                rule(card.swift, "not_swift", "A support craft may use only swift Actions.")?
            }
            _ => return Err(Refusal::new("no_such_option", "Only a base or a support craft plays cards.")),
        }
        if !self.reader.is_crewed(from) {
            self.ready(from)?;
        }
        Ok(Some(from))
    }
}
