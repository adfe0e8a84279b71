//! Finds the places in a function whose values the debugger wants, and has the recorder add its code at each.

use naga::{Block, Expression, Statement};

use super::places::Places;
use super::{Goal, Recorder};
use crate::base::diagnostic::Span;
use crate::shader::Number;
use crate::shader::instrument::{Site, SiteKind, VALUES_PER_RECORD};
use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::leaves::{Leaf, leaves_of_inner};
use crate::shader::ir::walk;

/// A larger value is seen through the stores to its parts.
const MAX_LEAVES: usize = 16;
const MAX_LEAF_BYTES: usize = 16;

/// Rewrites one function.
pub struct SiteWriter<'a, 'm> {
    pub builder: &'a mut FunctionBuilder<'m>,
    pub places: Places<'a>,
    pub goal: Goal,
    pub recorder: Recorder,
    /// The sites of the whole module so far.
    pub sites: &'a mut Vec<Site>,
}

/// A scalar or a vector of a site, inside the value or behind the pointer `root`.
struct SiteLeaf {
    root: Value,
    leaf: Leaf,
}

/// A store to one component of a vector.
#[derive(PartialEq)]
struct ComponentStore {
    vector: Option<String>,
    span: Option<Span>,
}

impl SiteWriter<'_, '_> {
    pub fn rewrite_function(mut self) {
        let body = std::mem::take(&mut self.builder.function.body);
        self.builder.function.body = self.block(body);
    }

    fn block(&mut self, block: Block) -> Block {
        let outer = self.builder.begin_block();
        let mut statements = block.span_into_iter().collect::<Vec<_>>().into_iter();
        while let Some((mut statement, span)) = statements.next() {
            for inner in walk::inner_blocks(&mut statement) {
                *inner = self.block(std::mem::take(inner));
            }
            if self.is_partial_store(&statement, span, statements.as_slice()) {
                self.builder.push_at(statement, span);
            } else {
                self.statement(statement, span);
            }
        }
        self.builder.end_block(outer)
    }

    /// glslang writes `v.xy = ...` one component at a time, and only the last store leaves the author's value.
    fn is_partial_store(&self, statement: &Statement, span: naga::Span, rest: &[(Statement, naga::Span)]) -> bool {
        let Some(this) = self.component_store(statement, span) else { return false };
        let next = rest.iter().find(|(statement, _)| !matches!(statement, Statement::Emit(_)));
        next.is_some_and(|(next, span)| self.component_store(next, *span) == Some(this))
    }

    fn component_store(&self, statement: &Statement, span: naga::Span) -> Option<ComponentStore> {
        let Statement::Store { pointer, .. } = statement else { return None };
        let vector = self.places.enclosing_vector(self.builder, *pointer)?;
        Some(ComponentStore { vector: self.places.name(self.builder, vector), span: self.places.span(span) })
    }

    /// Writes `statement` with the code for its sites, which comes first wherever the statement leaves the function.
    fn statement(&mut self, mut statement: Statement, span: naga::Span) {
        match statement {
            Statement::Store { pointer, .. } => {
                self.builder.push_at(statement, span);
                let pointer = self.places.enclosing_vector(self.builder, pointer).unwrap_or(pointer);
                if let Some(name) = self.places.name(self.builder, pointer) {
                    self.add_site(span, name, SiteKind::Value, &[pointer]);
                }
                return;
            }
            Statement::Emit(ref values) => {
                let values = values.clone();
                self.builder.push_at(statement, span);
                for value in values {
                    self.add_texture_read(value);
                }
                return;
            }
            Statement::Return { value: Some(value) } => {
                // naga gives a `return` from SPIR-V no span of its own.
                let span = if span.is_defined() { span } else { self.builder.function.expressions.get_span(value) };
                self.add_site(span, "return".into(), SiteKind::Value, &[value]);
            }
            Statement::Call { function, ref arguments, .. } => {
                for (index, argument) in arguments.iter().enumerate() {
                    let callee = &self.builder.module.functions[function];
                    let callee_name = callee.name.as_deref().unwrap_or_default();
                    let parameter_name = callee.arguments[index].name.as_deref().unwrap_or_default();
                    let name = format!("{callee_name}({parameter_name})");
                    self.add_site(span, name, SiteKind::Argument, &[*argument]);
                }
            }
            Statement::Loop { ref mut continuing, .. } if self.goal == Goal::CountIterations => {
                continuing.extend_block(self.builder.block(|builder| self.recorder.count_iteration(builder)));
            }
            Statement::Kill => self.recorder.end(self.builder),
            _ => {}
        }
        self.builder.push_at(statement, span);
    }

    fn add_texture_read(&mut self, value: Value) {
        let expressions = &self.builder.function.expressions;
        if let Expression::ImageSample { image, coordinate, .. } | Expression::ImageLoad { image, coordinate, .. } =
            expressions[value]
        {
            let span = expressions.get_span(value);
            let name = self.places.name(self.builder, image).unwrap_or_default();
            self.add_site(span, name, SiteKind::Read, &[value, coordinate]);
        }
    }

    /// Makes a site of `values`, or of what they point at.
    fn add_site(&mut self, span: naga::Span, name: String, kind: SiteKind, values: &[Value]) {
        if kind != SiteKind::Value && self.goal != Goal::RecordAll {
            return;
        }
        let Some(span) = self.places.span(span) else { return };
        let leaves = self.leaves(values);
        if leaves.is_empty() || leaves.len() > MAX_LEAVES {
            return;
        }

        let index = self.sites.len();
        let mut numbers = Vec::new();
        for SiteLeaf { leaf, .. } in &leaves {
            numbers.extend(std::iter::repeat_n(Number::of(leaf.scalar), leaf.width));
        }
        self.sites.push(Site { span, name, kind, numbers });

        match self.goal {
            Goal::RecordValues | Goal::RecordAll => {
                let words = self.words(&leaves);
                for record in words.chunks(VALUES_PER_RECORD) {
                    self.recorder.record(self.builder, index, record);
                }
            }
            Goal::Show(shown) if shown == index => {
                let value = self.read(&leaves[0]);
                self.recorder.show(self.builder, value, leaves[0].leaf.width);
            }
            _ => {}
        }
    }

    fn leaves(&self, values: &[Value]) -> Vec<SiteLeaf> {
        let module = &*self.builder.module;
        let mut found = Vec::new();
        for root in values {
            // The size is checked first, since a huge array would take long to list.
            let ty = self.places.type_of(module, *root);
            if ty.try_size(module.to_ctx()).is_some_and(|bytes| bytes as usize <= MAX_LEAVES * MAX_LEAF_BYTES) {
                found.extend(leaves_of_inner(module, &ty).into_iter().map(|leaf| SiteLeaf { root: *root, leaf }));
            }
        }
        found
    }

    fn read(&mut self, SiteLeaf { root, leaf }: &SiteLeaf) -> Value {
        let part = self.builder.follow(*root, &leaf.path);
        if self.places.is_pointer(self.builder.module, *root) {
            self.builder.add(Expression::Load { pointer: part })
        } else {
            part
        }
    }

    /// Reads the bits of each component of `leaves`.
    fn words(&mut self, leaves: &[SiteLeaf]) -> Vec<Value> {
        let mut words = Vec::new();
        for site_leaf in leaves {
            let value = self.read(site_leaf);
            let bits = self.builder.pack_bits(value, site_leaf.leaf.scalar);
            match site_leaf.leaf.width as u32 {
                1 => words.push(bits),
                width => words.extend((0..width).map(|index| self.builder.part(bits, index))),
            }
        }
        words
    }
}
