//! Who is asking.

use super::{Scope, Scopes};
use crate::error::{Error, Kind, Result, TokenFault};
use crate::ids::{GrantId, Username};
use crate::time::Timestamp;
use quarterdeck_cards::catalogue::Viewer;

/// How a token came to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GrantKind {
    Password,
    Personal,
    App,
}

impl GrantKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Password => "password",
            Self::Personal => "personal",
            Self::App => "app",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Password, Self::Personal, Self::App].into_iter().find(|kind| kind.name() == name)
    }
}

/// A signed-in user, with what the token allows.
#[derive(Debug, Clone)]
pub struct Caller {
    pub user: Username,
    pub grant: GrantId,
    pub kind: GrantKind,
    pub scopes: Scopes,
    pub is_admin: bool,
    /// When the grant ends, unless it is renewed.
    pub expires_at: Option<Timestamp>,
}

impl Caller {
    /// The user, if the token has the scope.
    pub fn require(&self, scope: Scope) -> Result<&Username> {
        let missing = || {
            Error::new(Kind::Forbidden, "missing_scope", format!("This needs the scope {}.", scope.name()))
                .of_token(TokenFault::MissingScope(scope.name()))
        };
        self.with(scope).ok_or_else(missing)
    }

    /// The user, if signed in with the password and not by a token or an app.
    pub fn require_password_sign_in(&self) -> Result<&Username> {
        let refusal = || {
            Error::new(Kind::Forbidden, "password_sign_in_required", "Only a password sign-in may do this.")
        };
        (self.kind == GrantKind::Password).then_some(&self.user).ok_or_else(refusal)
    }

    /// A token or an app was let in to the user's own work, so only a password sign-in has an admin's rights.
    pub fn acts_as_admin(&self) -> bool {
        self.is_admin && self.kind == GrantKind::Password
    }

    pub fn with(&self, scope: Scope) -> Option<&Username> {
        self.scopes.contains(scope).then_some(&self.user)
    }

    /// Whose private systems, sets and formats the caller sees.
    pub fn catalogue_viewer(&self) -> Viewer<'_> {
        self.with(Scope::CatalogueRead).map(|user| &**user).into()
    }
}

/// A caller who need not be signed in.
#[derive(Debug, Clone)]
pub struct Visitor(pub Option<Caller>);

impl Visitor {
    pub fn signed_in(&self) -> Result<&Caller> {
        let stranger =
            || Error::new(Kind::Unauthenticated, "unauthenticated", "Send `Authorization: Bearer <token>`.");
        self.0.as_ref().ok_or_else(stranger)
    }

    /// Whose private systems, sets and formats the visitor sees.
    pub fn catalogue_viewer(&self) -> Viewer<'_> {
        self.0.as_ref().map(Caller::catalogue_viewer).unwrap_or_default()
    }
}

impl From<Caller> for Visitor {
    fn from(caller: Caller) -> Self {
        Self(Some(caller))
    }
}
