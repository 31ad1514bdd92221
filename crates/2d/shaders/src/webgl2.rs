//! Finds what a shader uses that WebGL2 lacks.

use naga::back::glsl;
use naga::valid::ModuleInfo;
use naga::{Expression, MathFunction, Module, Span};

/// The first call that naga would translate to a function that WebGL2's shading language does not have.
pub(crate) fn unsupported_call(module: &Module) -> Option<Span> {
    use MathFunction::*;
    let is_unsupported = |expression: &Expression| match expression {
        Expression::Math { fun, .. } => matches!(
            fun,
            CountOneBits
                | CountTrailingZeros
                | ReverseBits
                | ExtractBits
                | InsertBits
                | FirstTrailingBit
                | FirstLeadingBit
                | Frexp
                | Ldexp
        ),
        Expression::ImageSample { gather, .. } => gather.is_some(),
        _ => false,
    };
    module.functions.iter().find_map(|(_, function)| {
        let (call, _) = function
            .expressions
            .iter()
            .find(|it| is_unsupported(it.1))?;
        Some(function.expressions.get_span(call))
    })
}

pub(crate) fn translate(module: &Module, info: &ModuleInfo) -> Result<(), glsl::Error> {
    let options = glsl::Options {
        version: glsl::Version::Embedded {
            version: 300,
            is_webgl: true,
        },
        ..Default::default()
    };
    for entry in &module.entry_points {
        let pipeline = glsl::PipelineOptions {
            shader_stage: entry.stage,
            entry_point: entry.name.clone(),
            multiview: None,
        };
        let (mut text, policies) = (String::new(), Default::default());
        glsl::Writer::new(&mut text, module, info, &options, &pipeline, policies)?.write()?;
    }
    Ok(())
}
