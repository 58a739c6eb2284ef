//! The ids of systems, sets and formats, each a type of its own so that they cannot be mixed up.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// The user named in the id of a card, set or format made in someone else's system.
pub fn author_of(id: &str) -> Option<&str> {
    id.split_once('~').map(|(author, _)| author)
}

/// The system named in a card's id, or nothing if the id names none.
pub fn system_of(card: &str) -> &str {
    card.split_once('.').map_or("", |(system, _)| system)
}

/// Declares an id that is text in JSON, and cheap to clone.
macro_rules! text_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(SmolStr);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl From<&str> for $name {
            fn from(id: &str) -> Self {
                Self(id.into())
            }
        }

        impl From<String> for $name {
            fn from(id: String) -> Self {
                Self(id.into())
            }
        }

        impl PartialEq<str> for $name {
            fn eq(&self, other: &str) -> bool {
                *self.0 == *other
            }
        }

        impl PartialEq<&str> for $name {
            fn eq(&self, other: &&str) -> bool {
                *self.0 == **other
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }
    };
}

text_id! {
    /// A slug that is unique on the server.
    SystemId
}

text_id! {
    /// A slug, or `<author>~<slug>` for a fan set. It is unique within its system.
    SetId
}

text_id! {
    /// A slug, `<system>.<slug>`, or `<author>~<slug>` for one made in someone else's system. It is unique on
    /// the server.
    FormatId
}
