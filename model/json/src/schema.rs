//! The JSON Schemas of the value types.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::values::{Either, Named, Scalar, Shorthand, Spanned};

/// Implements `JsonSchema` for a type that is written in place and has no definition of its own.
macro_rules! inline_schema {
    ($type:ty $(where $($param:ident)+)?, |$generator:pat_param| $schema:expr) => {
        impl$(<$($param: JsonSchema),+>)? JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    };
}

inline_schema!(Spanned<T> where T, |generator| generator.subschema_for::<T>());
inline_schema!(Named<T> where T, |generator| {
    json_schema!({"type": "object", "additionalProperties": generator.subschema_for::<T>()})
});
inline_schema!(Either<S, F> where S F, |generator| {
    json_schema!({"anyOf": [generator.subschema_for::<S>(), generator.subschema_for::<F>()]})
});
inline_schema!(Scalar, |_| json_schema!({"type": ["number", "boolean", "string"]}));
inline_schema!(Shorthand<T> where T, |generator| {
    json_schema!({"anyOf": [{"type": "number"}, generator.subschema_for::<T>()]})
});
