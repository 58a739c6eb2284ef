//! The OpenAPI schemas of a rule, an amount and a condition.

use std::borrow::Cow;

use utoipa::openapi::schema::{ArrayBuilder, ObjectBuilder, OneOfBuilder, SchemaType, Type};
use utoipa::openapi::{Ref, RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::{Amount, Condition, Measure, Rule, RuleJson};

type Schemas = Vec<(String, RefOr<Schema>)>;

/// A scalar, a measure, or a list. Client generators cannot follow a list that holds itself, so the items
/// of a list within a list are left open.
fn scalar_measure_or_list(scalar: &Type, description: &str) -> RefOr<Schema> {
    let one_of = |list: ArrayBuilder| {
        OneOfBuilder::new()
            .item(ObjectBuilder::new().schema_type(scalar.clone()))
            .item(Ref::from_schema_name(Measure::name()))
            .item(list)
    };
    let inner_list = ArrayBuilder::new().items(ObjectBuilder::new().schema_type(SchemaType::AnyValue));
    one_of(ArrayBuilder::new().items(one_of(inner_list))).description(Some(description)).into()
}

fn add_measure(schemas: &mut Schemas) {
    schemas.push((Measure::name().into(), Measure::schema()));
}

impl PartialSchema for Amount {
    fn schema() -> RefOr<Schema> {
        scalar_measure_or_list(
            &Type::Integer,
            "An integer, a measure, or a list of amounts, which are added up.",
        )
    }
}

impl ToSchema for Amount {
    fn name() -> Cow<'static, str> {
        "RuleAmount".into()
    }

    fn schemas(schemas: &mut Schemas) {
        add_measure(schemas);
    }
}

impl PartialSchema for Condition {
    fn schema() -> RefOr<Schema> {
        let description = "A query that some card of the deck matches, a measure with `min` or `max`, or a list \
                           of conditions that must all hold.";
        scalar_measure_or_list(&Type::String, description)
    }
}

impl ToSchema for Condition {
    fn name() -> Cow<'static, str> {
        "RuleCondition".into()
    }

    fn schemas(schemas: &mut Schemas) {
        add_measure(schemas);
    }
}

impl PartialSchema for Rule {
    fn schema() -> RefOr<Schema> {
        RuleJson::schema()
    }
}

impl ToSchema for Rule {
    fn schemas(schemas: &mut Schemas) {
        RuleJson::schemas(schemas);
    }
}
