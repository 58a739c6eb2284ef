//! What a system says about its attributes besides their kinds.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::System;
use super::system::check_attribute;
use crate::json::{FieldError, step};
use crate::text::{check_name, nearest};

/// How an attribute is shown, searched and stored. A key that has its default is left out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct FieldOptions {
    /// What pages and pictures call it, in place of its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(max_length = 40))]
    pub label: Option<String>,
    /// Other names for it in a search, such as `f` for `faction`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "openapi", schema(max_items = 8))]
    pub aliases: Vec<String>,
    /// Whether it belongs to a printing, and so may differ between sets.
    #[serde(default, skip_serializing_if = "is_false")]
    pub per_printing: bool,
    /// Whether pictures of the card show it. True unless set.
    #[serde(default = "yes", skip_serializing_if = "is_true")]
    pub on_face: bool,
    /// Whether its values reach only the system's maintainers.
    #[serde(default, skip_serializing_if = "is_false")]
    pub private: bool,
}

fn yes() -> bool {
    true
}

fn is_true(flag: &bool) -> bool {
    *flag
}

fn is_false(flag: &bool) -> bool {
    !flag
}

static DEFAULT: FieldOptions =
    FieldOptions { label: None, aliases: Vec::new(), per_printing: false, on_face: true, private: false };

impl Default for FieldOptions {
    fn default() -> Self {
        DEFAULT.clone()
    }
}

impl System {
    pub(crate) const MAX_ALIASES: usize = 8;

    /// An attribute's options, which are the defaults where `fields` does not name it.
    pub fn field(&self, attribute: &str) -> &FieldOptions {
        self.fields.get(attribute).unwrap_or(&DEFAULT)
    }

    /// The index and the name of the attribute that has this name or alias.
    pub(crate) fn attribute_named(&self, name: &str) -> Option<(usize, &str)> {
        let aliased =
            || self.fields.iter().find(|(_, options)| options.aliases.iter().any(|alias| alias == name));
        let found = self.attributes.get_full(name).or_else(|| self.attributes.get_full(aliased()?.0));
        found.map(|(index, name, _)| (index, name.as_str()))
    }

    pub(super) fn field_faults(&self) -> Vec<FieldError> {
        let mut faults = Vec::new();
        let mut taken: HashSet<_> = self.attributes.keys().map(String::as_str).collect();
        // With more entries than that, one of those that are checked is no attribute.
        for (name, options) in self.fields.iter().take(Self::MAX_ATTRIBUTES + 1) {
            let mut report = |key: &str, checked: Result<(), String>| {
                let pointer = format!("/fields{}{key}", step(name));
                faults.extend(checked.err().map(|message| FieldError::new(pointer, message)));
            };
            report("", self.check_declared(name));
            if let Some(label) = &options.label {
                report("/label", check_name(label, Self::MAX_LABEL_LENGTH));
            }
            if options.aliases.len() > Self::MAX_ALIASES {
                report("/aliases", Err(format!("Give at most {} aliases.", Self::MAX_ALIASES)));
                continue;
            }
            for (index, alias) in options.aliases.iter().enumerate() {
                report(&format!("/aliases/{index}"), check_alias(alias, &mut taken));
            }
        }
        faults
    }

    pub(super) fn check_declared(&self, attribute: &str) -> Result<(), String> {
        if self.attributes.contains_key(attribute) {
            return Ok(());
        }
        let hint = nearest(attribute, self.attributes.keys().map(String::as_str));
        let hint = hint.map(|name| format!(" Did you mean `{name}`?")).unwrap_or_default();
        Err(format!("`{attribute}` is not in `attributes`.{hint}"))
    }
}

fn check_alias<'a>(alias: &'a str, taken: &mut HashSet<&'a str>) -> Result<(), String> {
    check_attribute(alias, "alias")?;
    if taken.insert(alias) { Ok(()) } else { Err(format!("`{alias}` is already an attribute or an alias.")) }
}
