//! The API has its own copy of each enum of the model, so that renaming a variant there cannot change the API.

/// Converts both ways between two enums that have these variants.
macro_rules! same_variants {
    ($wire:ty, $model:ty: $($variant:ident),+) => {
        impl From<$wire> for $model {
            fn from(value: $wire) -> Self {
                match value { $(<$wire>::$variant => Self::$variant),+ }
            }
        }

        impl From<$model> for $wire {
            fn from(value: $model) -> Self {
                match value { $(<$model>::$variant => Self::$variant),+ }
            }
        }
    };
}
pub(in crate::api) use same_variants;
