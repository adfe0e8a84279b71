//! X3511: FXC unrolls a loop that samples a texture, unless every pixel goes round it equally often. It refuses the
//! shader if it cannot, and takes minutes if the loop is long.
//!
//! In such a loop a texture is read at its first level, which needs no gradient. That changes nothing unless the
//! texture has mipmaps. `dFdx` and the like have no such stand-in, so they are left for FXC to judge.

use std::collections::{HashMap, HashSet};

use naga::{Arena, Block, Expression, Function, Handle, Module, SampleLevel, Statement};

use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::guard::{Length, LoopSite};
use crate::shader::ir::limits::InlinedSizes;
use crate::shader::ir::replace::replace_expressions;
use crate::shader::ir::walk;

/// FXC is left to unroll this many copies of a loop's body.
const MOST_COPIES: u32 = 64;
/// It is not left to unroll more code than this, which already takes it seconds.
const MOST_UNROLLED_SIZE: u64 = 30_000;

/// What FXC can tell of how some code is reached.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Flow {
    /// Every pixel runs it equally often.
    Uniform,
    /// Pixels may differ, and unrolling the loops around it makes this many copies of it.
    Varying { copies: u32 },
    /// It is in a loop that cannot be unrolled.
    VaryingLoop,
}

impl Flow {
    fn in_branch(self) -> Self {
        match self {
            Self::Uniform => Self::Varying { copies: 1 },
            other => other,
        }
    }

    fn in_loop(self, length: Length, has_other_exits: bool, body_size: u64) -> Self {
        let Length::AtMost(turns) = length else { return Self::VaryingLoop };
        let outer_copies = match self {
            Self::Uniform if !has_other_exits => return self,
            Self::Uniform => 1,
            Self::Varying { copies } => copies,
            Self::VaryingLoop => return self,
        };
        let copies = outer_copies.saturating_mul(turns as u32);
        if copies <= MOST_COPIES && body_size.saturating_mul(copies.into()) <= MOST_UNROLLED_SIZE {
            Self::Varying { copies }
        } else {
            Self::VaryingLoop
        }
    }
}

fn samples_with_gradient(expression: &Expression) -> bool {
    matches!(expression, Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. })
}

/// Whether `expression` compares a value with its neighbours'.
pub fn is_gradient(expression: &Expression) -> bool {
    samples_with_gradient(expression) || matches!(expression, Expression::Derivative { .. })
}

pub fn has_any(module: &Module) -> bool {
    walk::functions(module).any(|(_, function)| function.expressions.fetch_if(is_gradient).is_some())
}

/// The functions that evaluate an expression that `is_wanted`, or call one that does.
pub fn functions_with(module: &Module, is_wanted: fn(&Expression) -> bool) -> HashSet<Handle<Function>> {
    let mut found = HashSet::new();
    for (handle, function) in module.functions.iter() {
        if reaches(function, &function.body, is_wanted, &found) {
            found.insert(handle);
        }
    }
    found
}

/// Whether `block` evaluates an expression that `is_wanted`, or calls one of `callees`.
pub fn reaches(
    function: &Function,
    block: &Block,
    is_wanted: fn(&Expression) -> bool,
    callees: &HashSet<Handle<Function>>,
) -> bool {
    walk::statements(block).into_iter().any(|statement| match statement {
        Statement::Emit(values) => values.clone().any(|value| is_wanted(&function.expressions[value])),
        Statement::Call { function, .. } => callees.contains(function),
        _ => false,
    })
}

/// Rebuilds a module's functions. One that samples a texture gets a version for each flow that it is called in.
struct Specialiser<'m> {
    module: &'m mut Module,
    originals: Arena<Function>,
    sizes: InlinedSizes,
    /// The originals that sample with a gradient, or call one that does.
    sampling: HashSet<Handle<Function>>,
    versions: HashMap<(Handle<Function>, Flow), Handle<Function>>,
}

/// What is to change in one version of a function.
#[derive(Default)]
struct Changes {
    /// The samples that must not use a gradient.
    samples: HashSet<Value>,
    /// The version that each call is to call, in the order of [`walk::each_statement`].
    callees: Vec<Handle<Function>>,
}

pub fn keep_out_of_varying_loops(module: &mut Module) {
    let sampling = functions_with(module, samples_with_gradient);
    let sizes = InlinedSizes::of(module);
    let originals = module.functions.take();
    let entry_point = std::mem::take(&mut module.entry_points[0].function);
    let mut specialiser = Specialiser { module, originals, sizes, sampling, versions: HashMap::new() };
    module.entry_points[0].function = specialiser.specialise(entry_point, Flow::Uniform);
}

impl Specialiser<'_> {
    /// Returns the version of an original function for `flow`, which is added after any that it calls.
    fn version(&mut self, original: Handle<Function>, flow: Flow) -> Handle<Function> {
        let flow = if self.sampling.contains(&original) { flow } else { Flow::Uniform };
        if let Some(version) = self.versions.get(&(original, flow)) {
            return *version;
        }
        let function = self.specialise(self.originals[original].clone(), flow);
        let version = self.module.functions.append(function, self.originals.get_span(original));
        self.versions.insert((original, flow), version);
        version
    }

    fn specialise(&mut self, mut function: Function, flow: Flow) -> Function {
        let mut changes = Changes::default();
        self.survey(&function, &function.body, flow, 0, &mut changes);

        let mut callees = changes.callees.into_iter();
        walk::each_statement(&mut function.body, &mut |statement, _| {
            if let Statement::Call { function: callee, result, .. } = statement
                && let Some(version) = callees.next()
            {
                *callee = version;
                if let Some(result) = result {
                    function.expressions[*result] = Expression::CallResult(version);
                }
            }
        });
        if changes.samples.is_empty() {
            return function;
        }

        let mut builder = FunctionBuilder { module: self.module, function };
        replace_expressions(&mut builder, |builder, old_value, mut expression| {
            if let Expression::ImageSample { level, .. } = &mut expression
                && changes.samples.contains(&old_value)
            {
                *level = match *level {
                    SampleLevel::Bias(bias) => SampleLevel::Exact(bias),
                    _ => SampleLevel::Exact(builder.float(0.0)),
                };
            }
            builder.add(expression)
        });
        builder.function
    }

    /// `depth` is how many of the function's loops hold `block`.
    fn survey(&mut self, function: &Function, block: &Block, mut flow: Flow, depth: u32, changes: &mut Changes) {
        for (index, statement) in block.iter().enumerate() {
            match statement {
                Statement::Emit(values) if flow == Flow::VaryingLoop => {
                    let samples = values.clone().filter(|value| samples_with_gradient(&function.expressions[*value]));
                    changes.samples.extend(samples);
                }
                Statement::Call { function: callee, .. } => changes.callees.push(self.version(*callee, flow)),
                Statement::Block(inner) => self.survey(function, inner, flow, depth, changes),
                Statement::Loop { body, continuing, break_if } => {
                    let site =
                        LoopSite { module: self.module, function, before: &block[..index], body, continuing, depth };
                    // One jump is the `break` of the loop's own test.
                    let has_other_exits = break_if.is_some() || count_jumps(body) > 1;
                    let inner_flow = flow.in_loop(site.length(), has_other_exits, self.sizes.of_block(body));
                    self.survey(function, body, inner_flow, depth + 1, changes);
                    self.survey(function, continuing, inner_flow, depth + 1, changes);
                }
                _ => {
                    for inner in walk::blocks_in(statement) {
                        self.survey(function, inner, flow.in_branch(), depth, changes);
                    }
                }
            }
            // A `break` or a `continue` has been counted as an exit of its loop.
            if flow == Flow::Uniform && may_return(statement) {
                flow = flow.in_branch();
            }
        }
    }
}

/// How many statements leave a turn of the loop whose `body` this is, or the function.
fn count_jumps(body: &Block) -> usize {
    let mut count = 0;
    for statement in body {
        count += match statement {
            Statement::Break | Statement::Continue | Statement::Return { .. } | Statement::Kill => 1,
            Statement::Loop { .. } => usize::from(may_return(statement)),
            _ => walk::blocks_in(statement).into_iter().map(count_jumps).sum(),
        };
    }
    count
}

fn may_return(statement: &Statement) -> bool {
    match statement {
        Statement::Return { .. } | Statement::Kill => true,
        _ => walk::blocks_in(statement).into_iter().flatten().any(may_return),
    }
}
