//! Turns uniforms, inputs and outputs into plain globals, binds textures and stores, and declares the built-ins.
//!
//! The real entry point fills and reads those globals, in the same way for both languages.

use naga::ShaderStage;

use super::ScopedTokens;
use super::respell::is_declared_too_late;
use crate::shader::glsl::functions::DESKTOP_ONLY;
use crate::shader::glsl::spelling::mark;
use crate::shader::glsl::syntax::{Declaration, Declarator, Members, QualifiedType};
use crate::shader::glsl::version::Profile;
use crate::shader::ir::{HostVariable, Role};
use crate::shader::text::Draft;
use crate::shader::{Entry, names};

/// The generated `main` stores the author's colour in this variable.
pub const COLOR: &str = "wetpaint_color";

/// What a shader exchanges with wetpaint.
pub struct Interface {
    pub variables: Vec<HostVariable>,
    /// These declare what the shader uses and does not declare itself.
    pub declarations: Vec<String>,
    /// The profile that the declarations need.
    pub profile: Profile,
    bindings_given: u32,
}

pub fn lift(scoped: &ScopedTokens, draft: &mut Draft) -> Interface {
    let is_compute = scoped.stage == ShaderStage::Compute;
    let calls_desktop_built_in = DESKTOP_ONLY.iter().any(|name| scoped.syntax.scopes.lacks(name));
    let profile =
        if is_compute || calls_desktop_built_in { Profile::Desktop } else { Profile::of(scoped.unit.version) };
    let mut interface = Interface { variables: Vec::new(), declarations: Vec::new(), profile, bindings_given: 0 };
    if scoped.entry != Entry::Main {
        interface.declare(COLOR, "vec4", Role::Color);
    }
    for declaration in scoped.syntax.globals() {
        interface.lift_global(scoped, draft, declaration);
    }
    interface.declare_built_ins(scoped);
    interface
}

/// Returns what a variable with these qualifiers is to wetpaint, or `None` if it is the author's alone.
fn role_of(scoped: &ScopedTokens, ty: &QualifiedType) -> Option<Role> {
    let has = |qualifier| ty.has(scoped.tokens, qualifier);
    match scoped.stage {
        _ if has("uniform") => Some(Role::Uniform),
        ShaderStage::Vertex if has("attribute") || has("in") => Some(Role::Attribute),
        ShaderStage::Fragment if has("out") => Some(Role::Color),
        _ if has("varying") || has("in") || has("out") => Some(Role::Varying { flat: has("flat") }),
        _ => None,
    }
}

impl Interface {
    fn lift_global(&mut self, scoped: &ScopedTokens, draft: &mut Draft, declaration: &Declaration) {
        let ty = &declaration.ty;
        if scoped.syntax.is_store(scoped.tokens, ty) {
            self.profile = Profile::Desktop;
            draft.prepend(ty.qualifiers.start, &self.next_binding());
            return;
        }
        let Some(role) = role_of(scoped, ty) else { return };
        draft.remove(ty.qualifiers.clone());
        if let Some(block) = declaration.anonymous_block(scoped.tokens) {
            self.open_block(scoped, draft, declaration, block, role);
            return;
        }
        // A block with an instance name becomes a struct, whose members can have no qualifiers.
        if let Some(block) = ty.block(scoped.tokens) {
            draft.prepend(ty.specifier.start, "struct ");
            for member in &block.declarations {
                draft.remove(member.ty.qualifiers.clone());
            }
        }
        self.lift_variables(scoped, draft, declaration, ty, role);
    }

    /// The members of a block with no instance name become globals.
    fn open_block(
        &mut self,
        scoped: &ScopedTokens,
        draft: &mut Draft,
        declaration: &Declaration,
        block: &Members,
        role: Role,
    ) {
        draft.remove(declaration.ty.specifier.start..block.braces.start + 1);
        draft.remove(block.braces.end - 1..declaration.end + 1);
        for member in &block.declarations {
            let role = match role {
                Role::Varying { flat } => Role::Varying { flat: flat || member.ty.has(scoped.tokens, "flat") },
                other => other,
            };
            draft.remove(member.ty.qualifiers.clone());
            self.lift_variables(scoped, draft, member, &declaration.ty, role);
        }
    }

    /// `outer` is the type of the block that `declaration` is a member of, or else its own.
    fn lift_variables(
        &mut self,
        scoped: &ScopedTokens,
        draft: &mut Draft,
        declaration: &Declaration,
        outer: &QualifiedType,
        role: Role,
    ) {
        let tokens = scoped.tokens;
        if scoped.syntax.is_sampler(tokens, &declaration.ty) {
            self.bind_samplers(scoped, draft, declaration);
            return;
        }
        for declarator in &declaration.declarators {
            if let Some(feed) = feed_function(scoped, declarator) {
                self.initialise_by_call(scoped, draft, &declaration.ty, declarator, &feed);
                continue;
            }
            self.variables.push(HostVariable {
                name: scoped.text(declarator.name).into(),
                role,
                initialised: declarator.initialiser.is_some(),
                location: declaration.ty.location(tokens),
                noperspective: outer.has(tokens, "noperspective") || declaration.ty.has(tokens, "noperspective"),
                span: Some(scoped.unit.span_of(declarator.name)),
                end: Some(scoped.unit.spelling_of(declaration.end)),
            });
        }
    }

    fn initialise_by_call(
        &mut self,
        scoped: &ScopedTokens,
        draft: &mut Draft,
        ty: &QualifiedType,
        declarator: &Declarator,
        function: &str,
    ) {
        // A variable that is only declared must not make the pass seem to change with time.
        if !scoped.syntax.scopes.is_used(declarator.name) {
            return;
        }
        let is_array = ty.specifier.len() > 1 || !declarator.sizes.is_empty();
        let constructor = if is_array { "" } else { draft.text(ty.specifier.start) };
        let initialiser = format!(" = {constructor}({}())", mark(function));
        draft.append(declarator.last_of_name(), &initialiser);
        // Only desktop GLSL may call a function for a global's value.
        self.profile = Profile::Desktop;
    }

    /// Gives each sampler a declaration of its own, since each needs its own binding.
    fn bind_samplers(&mut self, scoped: &ScopedTokens, draft: &mut Draft, declaration: &Declaration) {
        let ty = draft.join(declaration.ty.specifier.clone());
        draft.remove(declaration.ty.specifier.clone());
        for declarator in &declaration.declarators {
            if scoped.syntax.scopes.is_used(declarator.name) || declarator.initialiser.is_some() {
                draft.prepend(declarator.name, &format!("{}uniform {ty} ", self.next_binding()));
                draft.replace(declarator.end(), ";");
            } else {
                // A sampler that nothing uses may be of a kind that wgpu lacks.
                draft.remove(declarator.name..declarator.end() + 1);
            }
        }
    }

    /// glslang needs a binding on each resource. They are all numbered again later.
    fn next_binding(&mut self) -> String {
        self.bindings_given += 1;
        format!("layout(set = 0, binding = {}) ", self.bindings_given)
    }

    fn declare(&mut self, name: &str, ty: &str, role: Role) {
        self.declarations.push(format!("{ty} {};", mark(name)));
        self.variables.push(HostVariable::built_in(name, role));
    }

    fn declare_built_ins(&mut self, scoped: &ScopedTokens) {
        for variable in scoped.offered.iter().filter(|variable| is_wanted(scoped, &variable.name)) {
            match variable.role {
                Some(role) => self.declare(&variable.name, variable.ty, role),
                None => {
                    let binding = self.next_binding();
                    self.declarations.push(format!("{binding}uniform {} {};", variable.ty, mark(&variable.name)));
                }
            }
        }
    }
}

/// Returns the name of the host's function that gives this variable its value, if there is one.
fn feed_function(scoped: &ScopedTokens, declarator: &Declarator) -> Option<String> {
    let name = scoped.text(declarator.name);
    if declarator.initialiser.is_some() || scoped.options.controls.contains(name) {
        return None;
    }
    let function = [names::FEED_PREFIX, name].concat();
    scoped.syntax.scopes.global(&function).is_some().then_some(function)
}

/// Returns whether the author's code, or the `main` that is written for it, needs the built-in `name`.
fn is_wanted(scoped: &ScopedTokens, name: &str) -> bool {
    let stands_in = name.strip_prefix(names::RESERVED_PREFIX).is_some_and(|own| is_declared_too_late(scoped, own));
    scoped.syntax.scopes.lacks(name) || stands_in || super::entry::reads(scoped.entry, name)
}
