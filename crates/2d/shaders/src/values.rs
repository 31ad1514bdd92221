//! Finds the values that a game's shader declares, which are its `var<private>`s of `f32` and of vectors of that.

use naga::{AddressSpace, Expression, GlobalVariable, Handle, Literal, Module, Scalar, TypeInner};
use quadrille_draw_list::ValueSlot;

/// A shader's values.
#[derive(Default)]
pub(crate) struct DeclaredValues {
    pub slots: Vec<ValueSlot>,
    pub defaults: Vec<u32>,
    /// The WGSL statements that set them all.
    pub loads: String,
}

impl DeclaredValues {
    /// Adds a variable, if it is a value.
    pub fn add(&mut self, module: &Module, variable: &GlobalVariable) {
        let (AddressSpace::Private, Some(name)) = (variable.space, &variable.name) else {
            return;
        };
        let Some(count) = count_of(&module.types[variable.ty].inner) else {
            return;
        };
        let words = self.defaults.len()..self.defaults.len() + count;
        if let Some(given) = variable.init {
            push_numbers(module, given, &mut self.defaults);
        }
        self.defaults.resize(words.end, 0);
        let read = |word| format!("qd_number(qd_at + {word}u)");
        let numbers = Vec::from_iter(words.clone().map(read)).join(", ");
        self.loads += &match count {
            1 => format!("    {name} = {numbers};\n"),
            _ => format!("    {name} = vec{count}({numbers});\n"),
        };
        let name = name.clone();
        self.slots.push(ValueSlot { name, words });
    }
}

fn count_of(ty: &TypeInner) -> Option<usize> {
    match *ty {
        TypeInner::Scalar(Scalar::F32) => Some(1),
        TypeInner::Vector { size, scalar } if scalar == Scalar::F32 => Some(size as usize),
        _ => None,
    }
}

/// The parser has worked constant expressions out, so these forms are all that is left.
fn push_numbers(module: &Module, expression: Handle<Expression>, out: &mut Vec<u32>) {
    match module.global_expressions[expression] {
        Expression::Literal(Literal::F32(number)) => out.push(number.to_bits()),
        Expression::Constant(it) => push_numbers(module, module.constants[it].init, out),
        Expression::Splat { size, value } => {
            (0..size as usize).for_each(|_| push_numbers(module, value, out));
        }
        Expression::Compose { ref components, .. } => {
            (components.iter()).for_each(|&part| push_numbers(module, part, out));
        }
        Expression::ZeroValue(ty) => {
            out.resize(
                out.len() + count_of(&module.types[ty].inner).unwrap_or(0),
                0,
            );
        }
        _ => {}
    }
}
