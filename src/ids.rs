//! Identifiers, each a type of its own so that they cannot be mixed up.

use rand::RngExt;

/// Declares an id that is text in JSON and in both databases.
macro_rules! text_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[derive(utoipa::ToSchema, diesel::expression::AsExpression, diesel::deserialize::FromSqlRow)]
        #[diesel(sql_type = diesel::sql_types::Text)]
        pub struct $name(pub String);

        impl std::ops::Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(formatter)
            }
        }

        $crate::ids::stored_as!($name, String, diesel::sql_types::Text);
    };
}

/// Stores a one-field tuple struct as its field, on every backend.
macro_rules! stored_as {
    ($name:ident, $inner:ty, $sql:ty) => {
        impl<DB: diesel::backend::Backend> diesel::serialize::ToSql<$sql, DB> for $name
        where
            $inner: diesel::serialize::ToSql<$sql, DB>,
        {
            fn to_sql<'b>(
                &'b self,
                out: &mut diesel::serialize::Output<'b, '_, DB>,
            ) -> diesel::serialize::Result {
                self.0.to_sql(out)
            }
        }

        impl<DB: diesel::backend::Backend> diesel::deserialize::FromSql<$sql, DB> for $name
        where
            $inner: diesel::deserialize::FromSql<$sql, DB>,
        {
            fn from_sql(value: DB::RawValue<'_>) -> diesel::deserialize::Result<Self> {
                <$inner>::from_sql(value).map(Self)
            }
        }
    };
}

pub(crate) use stored_as;

text_id! {
    /// A user's name, in lower case. It is never reissued.
    Username
}

text_id! {
    /// A deck's id: random and unguessable, or a starter deck's, which is the same on every installation.
    DeckId
}

text_id! {
    /// A comment's id: random and unguessable.
    CommentId
}

text_id! {
    /// A report's id: random and unguessable.
    ReportId
}

text_id! {
    /// A game's id: random and unguessable.
    GameId
}

text_id! {
    /// A simulation's id: random and unguessable.
    SimulationId
}

text_id! {
    /// A tuning's id: random and unguessable.
    TuningId
}

text_id! {
    /// The id of a sign-in, a personal token or an app's access.
    GrantId
}

/// Lower-case letters and digits from a secure generator, five bits each.
pub fn random_text(length: usize) -> String {
    const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
    let mut generator = rand::rng();
    (0..length).map(|_| char::from(ALPHABET[generator.random_range(..ALPHABET.len())])).collect()
}

/// An id of 130 random bits.
pub fn random_id() -> String {
    random_text(26)
}
