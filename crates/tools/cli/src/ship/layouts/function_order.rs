//! Sorts a WebAssembly module's functions by name, and drops the names.
//!
//! Copies of one generic function then lie side by side. gzip looks back only 32 KB, so a server's
//! compression makes the module about a tenth smaller.

use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser,
    Payload,
};

/// The same module, in the new order.
pub fn sort_functions(wasm: &[u8]) -> Result<Vec<u8>, Error> {
    let mut module = Module::new();
    Order::of(wasm)?.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

/// Imported functions have the first numbers, and keep them. A place counts from after those.
struct Order {
    imported: u32,
    /// For each new place, the old one.
    old_places: Vec<usize>,
    /// For each old place, the new one.
    new_places: Vec<u32>,
}

impl Order {
    fn of(wasm: &[u8]) -> Result<Self, Error> {
        let (mut imported, mut keys) = (0, Vec::new());
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        imported += u32::from(matches!(import?.ty, wasmparser::TypeRef::Func(_)));
                    }
                }
                Payload::CodeSectionEntry(body) => keys.push(("", body.as_bytes().len())),
                Payload::CustomSection(section) => {
                    for (number, name) in function_names(&section)? {
                        let place = number.checked_sub(imported);
                        if let Some(key) = place.and_then(|place| keys.get_mut(place as usize)) {
                            // The hash at its end is all that tells one copy from another.
                            key.0 = name.rsplit_once("::h").map_or(name, |(path, _)| path);
                        }
                    }
                }
                _ => {}
            }
        }
        let mut old_places = Vec::from_iter(0..keys.len());
        old_places.sort_by_key(|&place| keys[place]);
        let mut new_places = vec![0; keys.len()];
        for (new, &old) in (0..).zip(&old_places) {
            new_places[old] = new;
        }
        Ok(Self {
            imported,
            old_places,
            new_places,
        })
    }
}

fn function_names<'a>(section: &CustomSectionReader<'a>) -> Result<Vec<(u32, &'a str)>, Error> {
    let mut found = Vec::new();
    if let KnownCustom::Name(parts) = section.as_known() {
        for part in parts {
            if let Name::Function(names) = part? {
                for naming in names {
                    found.push(naming.map(|naming| (naming.index, naming.name))?);
                }
            }
        }
    }
    Ok(found)
}

impl Reencode for Order {
    type Error = Infallible;

    fn function_index(&mut self, number: u32) -> Result<u32, Error> {
        Ok(match number.checked_sub(self.imported) {
            Some(place) => self.imported + self.new_places[place as usize],
            None => number,
        })
    }

    fn parse_function_section(
        &mut self,
        output: &mut FunctionSection,
        section: FunctionSectionReader,
    ) -> Result<(), Error> {
        let types: Vec<u32> = section.into_iter().collect::<Result<_, _>>()?;
        for &place in &self.old_places {
            output.function(types[place]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        output: &mut CodeSection,
        section: CodeSectionReader,
    ) -> Result<(), Error> {
        let bodies: Vec<_> = section.into_iter().collect::<Result<_, _>>()?;
        (self.old_places.clone().into_iter())
            .try_for_each(|place| self.parse_function_body(output, bodies[place].clone()))
    }

    fn parse_custom_section(
        &mut self,
        _: &mut Module,
        _: CustomSectionReader,
    ) -> Result<(), Error> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use wasm_encoder::{
        EntityType, ExportKind, ExportSection, Function, ImportSection, NameMap, NameSection,
        TypeSection, ValType,
    };

    use super::*;

    /// It imports a function, and has `first`, which is exported and calls `second`, which calls the
    /// import. `numbers` are those two's.
    fn module(numbers: [u32; 2]) -> Module {
        let (mut types, mut imports) = (TypeSection::new(), ImportSection::new());
        types.ty().function([], []);
        types.ty().function([ValType::I32], []);
        imports.import("page", "log", EntityType::Function(0));
        let (mut functions, mut code) = (FunctionSection::new(), CodeSection::new());
        for number in [1, 2] {
            let is_first = number == numbers[0];
            let mut body = Function::new([]);
            (body
                .instructions()
                .call(if is_first { numbers[1] } else { 0 }))
            .end();
            functions.function(is_first.into());
            code.function(&body);
        }
        let mut exports = ExportSection::new();
        exports.export("first", ExportKind::Func, numbers[0]);
        let mut module = Module::new();
        (module.section(&types).section(&imports).section(&functions))
            .section(&exports)
            .section(&code);
        module
    }

    #[test]
    fn calls_exports_and_types_follow_their_functions() {
        let (mut names, mut section) = (NameMap::new(), NameSection::new());
        for (number, name) in (0..).zip(["log", "second::h01", "first::h02"]) {
            names.append(number, name);
        }
        section.functions(&names);
        let mut given = module([2, 1]);
        given.section(&section);
        let sorted = sort_functions(&given.finish()).unwrap();
        assert_eq!(sorted, module([1, 2]).finish());
    }
}
