//! Instruments a fragment stage so that it tells what it computes. One pass serves both languages.

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{Block, Expression, Module, Scalar, ScalarKind, Statement, TypeInner};

use super::body::{Body, Leaf, Value, leaves_in};
use super::taps::Taps;
use super::walk::{inner_blocks, rewrite_functions};
use crate::base::diagnostic::Span;
use crate::shader::probe::{Probe, SEEN_PREFIX, Site, SiteKind, VALUES_PER_RECORD};
use crate::shader::{Number, SourceMap};

/// A larger value is seen through the stores to its parts.
const MAX_LEAVES: usize = 16;
const HOST_PREFIX: &str = "wetpaint_";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    ListSites,
    RecordValues,
    RecordAll,
    Show(usize),
    CountLoops,
}

pub fn instrument(
    module: &mut Module,
    info: &ModuleInfo,
    map: &SourceMap,
    probe: &Probe,
    can_spread: bool,
) -> (Taps, Vec<Site>) {
    let taps = Taps::new(module, can_spread && matches!(probe, Probe::Trace | Probe::FullTrace));
    let goal = match probe {
        Probe::Trace => Goal::RecordValues,
        Probe::FullTrace => Goal::RecordAll,
        Probe::Cost => Goal::CountLoops,
        Probe::Variable(variable) => {
            let sites = rewrite(&mut module.clone(), info, map, taps, Goal::ListSites);
            variable.find(&sites).map_or(Goal::ListSites, Goal::Show)
        }
    };
    (taps, rewrite(module, info, map, taps, goal))
}

fn rewrite(module: &mut Module, info: &ModuleInfo, map: &SourceMap, taps: Taps, goal: Goal) -> Vec<Site> {
    let mut sites = Vec::new();
    rewrite_functions(module, |body, handle| {
        if !body.function.name.as_ref().is_some_and(|name| name.starts_with(HOST_PREFIX)) {
            let (block, info) = (
                std::mem::take(&mut body.function.body),
                handle.map_or(info.get_entry_point(0), |handle| &info[handle]),
            );
            body.function.body = Tapper { body, info, map, goal, taps, sites: &mut sites }.block(block, false);
        }
    });
    sites
}

struct Tapper<'a, 'm> {
    body: &'a mut Body<'m>,
    info: &'a FunctionInfo,
    map: &'a SourceMap,
    goal: Goal,
    taps: Taps,
    sites: &'a mut Vec<Site>,
}

impl Tapper<'_, '_> {
    fn block(&mut self, block: Block, ends_an_iteration: bool) -> Block {
        let outer = std::mem::take(&mut self.body.function.body);
        if ends_an_iteration && self.goal == Goal::CountLoops {
            self.taps.count_iteration(self.body);
        }
        let statements: Vec<(Statement, naga::Span)> = block.span_into_iter().collect();
        let partial: Vec<bool> =
            (0..statements.len()).map(|index| self.is_partial_store(&statements[index..])).collect();
        for ((statement, span), partial) in statements.into_iter().zip(partial) {
            self.statement(statement, span, partial);
        }
        std::mem::replace(&mut self.body.function.body, outer)
    }

    /// glslang writes `v.xy = ...` one component at a time, and only the last store leaves the author's value.
    fn is_partial_store(&self, statements: &[(Statement, naga::Span)]) -> bool {
        let component_of = |(statement, span): &(Statement, naga::Span)| match statement {
            Statement::Store { pointer, .. } if self.whole_vector(*pointer) != *pointer => {
                Some((self.name(self.whole_vector(*pointer)), self.span(*span)))
            }
            _ => None,
        };
        let next = || {
            statements[1..]
                .iter()
                .find(|(statement, _)| !matches!(statement, Statement::Emit(_)))
                .and_then(component_of)
        };
        component_of(&statements[0]).is_some_and(|this| next() == Some(this))
    }

    fn statement(&mut self, mut statement: Statement, span: naga::Span, partial: bool) {
        let is_loop = matches!(statement, Statement::Loop { .. });
        for (index, inner) in inner_blocks(&mut statement).into_iter().enumerate() {
            *inner = self.block(std::mem::take(inner), is_loop && index == 1);
        }
        match &statement {
            Statement::Return { value: Some(value) } => {
                // naga gives a `return` from SPIR-V no span of its own.
                let span = if span.is_defined() { span } else { self.body.function.expressions.get_span(*value) };
                self.tap(span, "return".into(), SiteKind::Value, &[*value]);
            }
            Statement::Kill => self.taps.end(self.body),
            Statement::Call { function, arguments, .. } => {
                for (index, argument) in arguments.iter().enumerate() {
                    let callee = &self.body.module.functions[*function];
                    let names =
                        [&callee.name, &callee.arguments[index].name].map(|name| name.as_deref().unwrap_or_default());
                    self.tap(span, format!("{}({})", names[0], names[1]), SiteKind::Argument, &[*argument]);
                }
            }
            _ => {}
        }
        let (stored, emitted) = match &statement {
            Statement::Store { pointer, .. } if !partial => (Some(self.whole_vector(*pointer)), None),
            Statement::Emit(range) => (None, Some(range.clone())),
            _ => (None, None),
        };
        self.body.function.body.push(statement, span);
        if let Some((pointer, name)) = stored.and_then(|pointer| Some((pointer, self.name(pointer)?))) {
            self.tap(span, name, SiteKind::Value, &[pointer]);
        }
        for value in emitted.into_iter().flatten() {
            if let Expression::ImageSample { image, coordinate, .. } | Expression::ImageLoad { image, coordinate, .. } =
                self.body.function.expressions[value]
            {
                let span = self.body.function.expressions.get_span(value);
                self.tap(span, self.name(image).unwrap_or_default(), SiteKind::Read, &[value, coordinate]);
            }
        }
    }

    fn span(&self, span: naga::Span) -> Option<Span> {
        // The store that zeroes an `out` parameter sits on its function's brace.
        self.map.span(span.to_range()?).filter(|span| span.text() != "{")
    }

    /// The type of `value`, or of what it points to.
    fn type_of(&self, value: Value) -> TypeInner {
        let types = &self.body.module.types;
        let inner = self.info[value].ty.inner_with(types);
        inner.pointer_base_type().map_or_else(|| inner.clone(), |base| base.inner_with(types).clone())
    }

    /// For a pointer to a vector's component, the pointer to the vector.
    fn whole_vector(&self, pointer: Value) -> Value {
        match self.body.function.expressions[pointer] {
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. }
                if matches!(self.type_of(base), TypeInner::Vector { .. }) =>
            {
                base
            }
            _ => pointer,
        }
    }

    /// What the author calls `place`; nothing for a compiler's or the host's own variable.
    fn name(&self, place: Value) -> Option<String> {
        let (module, function) = (&self.body.module, &self.body.function);
        let root = match function.expressions[place] {
            Expression::LocalVariable(local) => &function.local_variables[local].name,
            Expression::GlobalVariable(global) => &module.global_variables[global].name,
            Expression::FunctionArgument(index) => &function.arguments[index as usize].name,
            Expression::AccessIndex { base, index } => {
                return Some(match self.type_of(base) {
                    TypeInner::Struct { members, .. } => {
                        format!("{}.{}", self.name(base)?, members[index as usize].name.as_ref()?)
                    }
                    _ => format!("{}[{index}]", self.name(base)?),
                });
            }
            Expression::Access { base, .. } => return Some(format!("{}[]", self.name(base)?)),
            _ => return None,
        };
        let name = root.as_deref()?;
        Some(name.strip_prefix(SEEN_PREFIX).unwrap_or(name))
            .filter(|name| !name.starts_with(HOST_PREFIX))
            .map(String::from)
    }

    /// Makes a site of `values`, or of what they point to.
    fn tap(&mut self, span: naga::Span, name: String, kind: SiteKind, values: &[Value]) {
        let Some(span) = self.span(span).filter(|_| kind == SiteKind::Value || self.goal == Goal::RecordAll) else {
            return;
        };
        let small = |ty: &TypeInner| {
            ty.try_size(self.body.module.to_ctx()).is_some_and(|size| size as usize <= 16 * MAX_LEAVES)
        };
        let leaves_of = |value: &Value| {
            let leaves =
                Some(self.type_of(*value)).filter(small).map(|ty| leaves_in(self.body.module, &ty)).unwrap_or_default();
            leaves.into_iter().map(|leaf| (*value, leaf)).collect::<Vec<_>>()
        };
        let leaves: Vec<(Value, Leaf)> = values.iter().flat_map(leaves_of).collect();
        if leaves.is_empty() || leaves.len() > MAX_LEAVES {
            return;
        }
        let site = self.sites.len();
        let numbers = leaves.iter().flat_map(|(_, leaf)| vec![Number::of(leaf.scalar); leaf.width]).collect();
        self.sites.push(Site { span, name, kind, numbers });
        match self.goal {
            Goal::RecordValues | Goal::RecordAll => {
                let words: Vec<Value> = leaves.iter().flat_map(|(root, leaf)| self.bits(*root, leaf)).collect();
                words.chunks(VALUES_PER_RECORD).for_each(|words| self.taps.record(self.body, site, words));
            }
            Goal::Show(shown) if shown == site => {
                let value = self.read(leaves[0].0, &leaves[0].1);
                self.taps.show(self.body, value, leaves[0].1.width);
            }
            _ => {}
        }
    }

    fn read(&mut self, root: Value, leaf: &Leaf) -> Value {
        let is_pointer = self.info[root].ty.inner_with(&self.body.module.types).pointer_space().is_some();
        let part = leaf.path.iter().fold(root, |base, index| self.body.part(base, *index));
        if is_pointer { self.body.add(Expression::Load { pointer: part }) } else { part }
    }

    /// Each component of `leaf` as an unsigned integer.
    fn bits(&mut self, root: Value, leaf: &Leaf) -> Vec<Value> {
        let (expr, convert) = (self.read(root, leaf), (leaf.scalar.kind == ScalarKind::Bool).then_some(4));
        let bits = if leaf.scalar == Scalar::U32 {
            expr
        } else {
            self.body.add(Expression::As { expr, kind: ScalarKind::Uint, convert })
        };
        if leaf.width == 1 {
            vec![bits]
        } else {
            (0..leaf.width as u32).map(|index| self.body.part(bits, index)).collect()
        }
    }
}
