//! Turns a game's WGSL into a `Shader`, or into an error at a line of the game's own file.

use std::fmt::Display;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, Module, Scalar, Span, TypeInner, VectorSize};
use quadrille_draw_list::{Shader, ShaderProgram};
use quadrille_ecs::{Error, Result};
use quadrille_formats::text::error_after;

use crate::modules::{PRELUDE, with_declarations, with_entry_points};
use crate::nesting::{DEEPEST, too_deep_at};
use crate::values::DeclaredValues;
use crate::webgl2;

const MOST_NUMBERS: usize = 256;

const FRAGMENT: &str = "fn fragment(in: Fragment) -> vec4f";
const VERTEX: &str = "fn vertex(in: Vertex) -> vec2f";

/// Checks a game's shader. Each error starts with `name`, and with a line and column where it has them.
pub fn compile(name: &str, text: &str) -> Result<Shader> {
    let file = ShaderFile { name, text };
    if let Some(offset) = too_deep_at(text) {
        let help = "help: name a part of it with `let`, or move a part to a function";
        let message = format!("this nests deeper than the limit of {DEEPEST}\n  {help}");
        return Err(error_after(name, &text[..offset], message));
    }
    let declared = with_declarations(text);
    let module = file.parse(&declared)?;
    let values = file.values(&module)?;
    let has_fragment = file.has_function(&module, FRAGMENT, "Fragment", VectorSize::Quad)?;
    let moves_vertices = file.has_function(&module, VERTEX, "Vertex", VectorSize::Bi)?;
    if !has_fragment && !moves_vertices {
        return Err(file.error([], format!("it draws nothing\n  help: write `{FRAGMENT}`")));
    }

    let source = with_entry_points(&declared, &values.loads, has_fragment, moves_vertices);
    let module = file.parse(&source)?;
    let info = file.validate(&module)?;
    if let Some(place) = webgl2::unsupported_call(&module) {
        return Err(file.error([place], "WebGL2 does not have this function"));
    }
    webgl2::translate(&module, &info)
        .map_err(|cause| file.error([], format!("WebGL2 cannot run it: {cause}")))?;
    let mut variables = module.global_variables.iter();
    let behind = variables.find(|it| it.1.name.as_deref() == Some("qd_behind"));
    let reads_behind = behind.is_some_and(|(behind, _)| {
        (0..module.entry_points.len()).any(|at| !info.get_entry_point(at)[behind].is_empty())
    });
    // naga lets `a ^ b >> c` and its kind pass, and a browser does not. It writes them with brackets.
    let source =
        naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty())
            .map(|written| PRELUDE.to_owned() + &written)
            .map_err(|cause| file.error([], cause))?;
    Ok(Shader::new(ShaderProgram {
        name: name.to_owned(),
        source,
        values: values.slots,
        defaults: values.defaults,
        moves_vertices,
        reads_behind,
    }))
}

struct ShaderFile<'a> {
    name: &'a str,
    text: &'a str,
}

impl ShaderFile<'_> {
    /// Where a part of the joined module starts in the game's text, if it is there.
    fn offset(&self, span: Span) -> Option<usize> {
        let offset = span.to_range()?.start.checked_sub(PRELUDE.len())?;
        (offset < self.text.len()).then_some(offset)
    }

    /// An error at the first of these places that is in the game's text.
    fn error(&self, places: impl IntoIterator<Item = Span>, message: impl Display) -> Error {
        match places.into_iter().find_map(|span| self.offset(span)) {
            Some(offset) => error_after(self.name, &self.text[..offset], message),
            None => Error::new(format!("{}: {message}", self.name)),
        }
    }

    fn parse(&self, source: &str) -> Result<Module> {
        naga::front::wgsl::parse_str(source).map_err(|cause| {
            let places = Vec::from_iter(cause.labels().map(|label| label.0));
            if places.iter().any(|&place| self.offset(place).is_some()) {
                let is_clash = places.iter().any(|&place| self.offset(place).is_none())
                    && cause.message().starts_with("redefinition");
                let clash = is_clash.then_some("the engine declares that name, so take another");
                let notes = (cause.notes().chain(clash)).map(|note| format!("\n  help: {note}"));
                return self.error(
                    places,
                    cause.message().to_owned() + &String::from_iter(notes),
                );
            }
            let names = places
                .iter()
                .filter_map(|place| source.get(place.to_range()?));
            if let Some((offset, name)) = names
                .filter_map(|name| Some((self.declaration_of(name)?, name)))
                .next()
            {
                let message = format!("`{name}` is one of WGSL's own names, so take another");
                return error_after(self.name, &self.text[..offset], message);
            }
            // What the game's text leaves open runs on into the engine's. Alone, it ends too early.
            let alone = naga::front::wgsl::parse_str(self.text).err();
            let message = match alone.filter(|alone| alone.message().starts_with("expected")) {
                Some(_) => "the file ends with something left open".to_owned(),
                None => format!("{}\n  help: is a comment left open?", cause.message()),
            };
            error_after(self.name, self.text.trim_end(), message)
        })
    }

    /// Where the game's text declares something of this name.
    fn declaration_of(&self, name: &str) -> Option<usize> {
        let is_letter = |it: char| it.is_alphanumeric() || it == '_';
        let mut places = self.text.match_indices(name).map(|found| found.0);
        places.find(|&at| {
            let before = self.text[..at].trim_end();
            ["<private>", "const", "fn"]
                .iter()
                .any(|word| before.ends_with(word))
                && !self.text[at + name.len()..].starts_with(is_letter)
        })
    }

    fn validate(&self, module: &Module) -> Result<ModuleInfo> {
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
        validator.validate(module).map_err(|error| {
            let outermost: &dyn std::error::Error = error.as_inner();
            let cause = std::iter::successors(Some(outermost), |cause| cause.source()).last();
            let places = Vec::from_iter(error.spans().map(|place| place.0));
            let cause = cause.unwrap_or(outermost).to_string();
            match cause.starts_with("The `return` expression None") {
                true => self.error(places, "this function can end without a `return`"),
                false => self.error(places.into_iter().rev(), cause),
            }
        })
    }

    fn values(&self, module: &Module) -> Result<DeclaredValues> {
        if !module.entry_points.is_empty() {
            let help = format!("help: write `{FRAGMENT}`, with no `@` attribute");
            return Err(self.error([], format!("the engine has the entry points\n  {help}")));
        }
        let overrides = module.overrides.iter();
        let mut unbound = Vec::from_iter(overrides.map(|it| module.overrides.get_span(it.0)));
        let mut values = DeclaredValues::default();
        for (handle, variable) in module.global_variables.iter() {
            let place = module.global_variables.get_span(handle);
            match self.offset(place) {
                Some(_) if variable.space != AddressSpace::Private => unbound.push(place),
                Some(_) => values.add(module, variable),
                None => {}
            }
            if values.defaults.len() > MOST_NUMBERS {
                let message = format!("a shader's values may have {MOST_NUMBERS} numbers in all");
                return Err(self.error([place], message));
            }
        }
        match unbound.is_empty() {
            true => Ok(values),
            false => Err(self.error(
                unbound,
                "nothing can set this\n  help: declare a value as `var<private> amount = 0.5;`, \
                 and read a material's images with `sample_image`",
            )),
        }
    }

    /// Whether the game has the function of this signature. One of that name and another form is an error.
    fn has_function(
        &self,
        module: &Module,
        signature: &str,
        input: &str,
        size: VectorSize,
    ) -> Result<bool> {
        let name = signature.split([' ', '(']).nth(1);
        let mut functions = module.functions.iter();
        let Some((handle, function)) = functions.find(|it| it.1.name.as_deref() == name) else {
            return Ok(false);
        };
        let inputs = (function.arguments.iter()).map(|it| module.types[it.ty].name.as_deref());
        let output = (function.result.as_ref()).map(|it| &module.types[it.ty].inner);
        let scalar = Scalar::F32;
        if inputs.eq([Some(input)]) && output == Some(&TypeInner::Vector { size, scalar }) {
            return Ok(true);
        }
        let place = module.functions.get_span(handle);
        Err(self.error([place], format!("this must be `{signature}`")))
    }
}
