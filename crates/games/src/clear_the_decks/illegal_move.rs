//! The ways in which a move can break the rules. A message is built only when a player has to be told.

use crate::engine::Refusal;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum IllegalMove {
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

impl IllegalMove {
    pub(super) fn unless(self, allowed: bool) -> Result<(), Self> {
        if allowed { Ok(()) } else { Err(self) }
    }
}

impl From<IllegalMove> for Refusal {
    fn from(illegal: IllegalMove) -> Self {
        let (code, message) = match illegal {
            IllegalMove::NotYourTurn => return Self::not_your_turn(),
            IllegalMove::WrongPhase => ("wrong_phase", "The game is waiting for a different kind of move."),
            IllegalMove::UnknownCard => ("unknown_card", "This game has no such card."),
            IllegalMove::NotInHand => ("not_in_hand", "That card is not in the hand."),
            IllegalMove::WrongCard => ("wrong_card", "That card cannot be used in this way."),
            IllegalMove::NoSuchCannon => ("no_such_cannon", "You have no such cannon."),
            IllegalMove::NoSuchTeammate => ("no_such_teammate", "That is not the seat of a teammate."),
            IllegalMove::CannonReloading => {
                ("cannon_reloading", "A Reloading cannon cannot fire, even in the turn that readies it.")
            }
            IllegalMove::CannonOverrun => ("cannon_overrun", "A cannon with two Boarder tokens cannot fire."),
            IllegalMove::CannonInactive => ("cannon_inactive", "That cannon is inactive this turn."),
            IllegalMove::AlreadyFired => ("already_fired", "That cannon has already fired this turn."),
            IllegalMove::NoTarget => ("no_target", "That stack shows no card that this can act on."),
            IllegalMove::AlreadyHit => ("already_hit", "A stack loses only one card in a turn."),
            IllegalMove::TargetGuarded => {
                ("target_guarded", "That card cannot be attacked while a gun is beside it.")
            }
            IllegalMove::NotOnGrid => {
                ("not_on_grid", "The target's grid does not list that size and ammunition.")
            }
            IllegalMove::OfficerLimit => ("officer_limit", "You may use one officer in a turn."),
            IllegalMove::MarineLimit => ("marine_limit", "You may use one marine in a turn."),
            IllegalMove::TacticLimit => (
                "tactic_limit",
                "Each cannon may use one tactic in a turn; a seat without cannon, one in all.",
            ),
            IllegalMove::OfficerNeeded => {
                ("officer_needed", "An advanced tactic needs an officer in your hand.")
            }
            IllegalMove::Hindered => ("hindered", "An enemy card forbids that this turn."),
            IllegalMove::WrongTargets => {
                ("wrong_targets", "Name the cannon and the stack that the card needs, and no others.")
            }
            IllegalMove::NoEffect => ("no_effect", "The card would do nothing there."),
            IllegalMove::WrongRegain => {
                ("wrong_regain", "A capture regains a cannon that you are short of, whenever there is one.")
            }
            IllegalMove::PassLimit => {
                ("pass_limit", "Each teammate may pass the active seat one card in a turn.")
            }
            IllegalMove::AlreadyDeclined => ("already_declined", "That seat has already declined this turn."),
            IllegalMove::RollLimit => ("roll_limit", "You may roll one cannon in a turn."),
            IllegalMove::LastCannon => ("last_cannon", "You cannot roll away your last cannon."),
            IllegalMove::NoRoom => ("no_room", "A rolled cannon has to replace one that is gone."),
            IllegalMove::WrongNeighbour => (
                "wrong_neighbour",
                "A Bow Chaser helps the seat on your left, a Stern Chaser that on your right.",
            ),
            IllegalMove::NothingToRecover => {
                ("nothing_to_recover", "No other seat has used that officer or tactic in this attack.")
            }
        };
        Self::new(code, message)
    }
}
