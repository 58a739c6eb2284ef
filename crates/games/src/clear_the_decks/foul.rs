//! The ways in which a move can break the rules. They cost nothing until a player has to be told.

use crate::engine::Refusal;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Foul {
    NotYourTurn,
    WrongPhase,
    UnknownCard,
    NotInHand,
    WrongCard,
    NoSuchCannon,
    NoSuchTeammate,
    CannonReloading,
    CannonOverrun,
    CannonInactive,
    AlreadyFired,
    NoTarget,
    AlreadyHit,
    TargetGuarded,
    NotOnGrid,
    OfficerLimit,
    MarineLimit,
    TacticLimit,
    OfficerNeeded,
    Hindered,
    WrongTargets,
    NoEffect,
    WrongRegain,
    PassLimit,
    AlreadyDeclined,
    RollLimit,
    LastCannon,
    NoRoom,
    WrongNeighbour,
    NothingToRecover,
}

impl Foul {
    pub(super) fn unless(self, allowed: bool) -> Result<(), Self> {
        if allowed { Ok(()) } else { Err(self) }
    }
}

impl From<Foul> for Refusal {
    fn from(foul: Foul) -> Self {
        let (code, message) = match foul {
            Foul::NotYourTurn => return Self::not_your_turn(),
            Foul::WrongPhase => ("wrong_phase", "The game is waiting for a different kind of move."),
            Foul::UnknownCard => ("unknown_card", "This game has no such card."),
            Foul::NotInHand => ("not_in_hand", "That card is not in the hand."),
            Foul::WrongCard => ("wrong_card", "That card cannot be used in this way."),
            Foul::NoSuchCannon => ("no_such_cannon", "You have no such cannon."),
            Foul::NoSuchTeammate => ("no_such_teammate", "That is not the seat of a teammate."),
            Foul::CannonReloading => {
                ("cannon_reloading", "A Reloading cannon cannot fire, even in the turn that readies it.")
            }
            Foul::CannonOverrun => ("cannon_overrun", "A cannon with two Boarder tokens cannot fire."),
            Foul::CannonInactive => ("cannon_inactive", "That cannon is inactive this turn."),
            Foul::AlreadyFired => ("already_fired", "That cannon has already fired this turn."),
            Foul::NoTarget => ("no_target", "That stack shows no card that this can act on."),
            Foul::AlreadyHit => ("already_hit", "A stack loses only one card in a turn."),
            Foul::TargetGuarded => {
                ("target_guarded", "That card cannot be attacked while a gun is beside it.")
            }
            Foul::NotOnGrid => ("not_on_grid", "The target's grid does not list that size and ammunition."),
            Foul::OfficerLimit => ("officer_limit", "You may use one officer in a turn."),
            Foul::MarineLimit => ("marine_limit", "You may use one marine in a turn."),
            Foul::TacticLimit => (
                "tactic_limit",
                "Each cannon may use one tactic in a turn; a seat without cannon, one in all.",
            ),
            Foul::OfficerNeeded => ("officer_needed", "An advanced tactic needs an officer in your hand."),
            Foul::Hindered => ("hindered", "An enemy card forbids that this turn."),
            Foul::WrongTargets => {
                ("wrong_targets", "Name the cannon and the stack that the card needs, and no others.")
            }
            Foul::NoEffect => ("no_effect", "The card would do nothing there."),
            Foul::WrongRegain => {
                ("wrong_regain", "A capture regains a cannon that you are short of, whenever there is one.")
            }
            Foul::PassLimit => ("pass_limit", "The active seat may be passed one card in a turn."),
            Foul::AlreadyDeclined => ("already_declined", "That seat has already declined this turn."),
            Foul::RollLimit => ("roll_limit", "You may roll one cannon in a turn."),
            Foul::LastCannon => ("last_cannon", "You cannot roll away your last cannon."),
            Foul::NoRoom => ("no_room", "A rolled cannon has to replace one that is gone."),
            Foul::WrongNeighbour => (
                "wrong_neighbour",
                "A Bow Chaser helps the seat on your left, a Stern Chaser that on your right.",
            ),
            Foul::NothingToRecover => {
                ("nothing_to_recover", "No other seat has used that officer or tactic in this attack.")
            }
        };
        Self::new(code, message)
    }
}
