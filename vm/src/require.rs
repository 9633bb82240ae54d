//! CommonJS's `require`, over the resolvers that the host has given.
//!
//! A module has a `require` of its own. Scripts share a global one, which starts from the script that calls it.

use std::collections::HashMap;
use std::sync::Arc;

use hidden_class_assembly::{Error, Kind, Module, Resolver, folder_of};
use hidden_class_heap::{Attributes, Object, Tracer, Value};
use hidden_class_ic::explain::Printable;

use crate::builtins::parse_json;
use crate::exception::{ErrorKind, JsResult, Thrown};
use crate::function::Args;
use crate::limits::Stop;
use crate::source::Source;
use crate::unit::Unit;
use crate::vm::Vm;

struct Loader {
    resolver: Arc<dyn Resolver>,
    /// The `module` object of each name that has been required, and has not thrown. They are old.
    modules: HashMap<String, Object>,
    /// What each `require` has resolved to, by where it was and what it asked for.
    resolved: HashMap<(Arc<str>, String), String>,
    /// The name of the script that was given it last.
    script: Arc<str>,
}

#[derive(Default)]
pub(crate) struct Loaders(Vec<Loader>);

impl Loaders {
    pub(crate) fn trace(&self, tracer: &mut Tracer<'_>) {
        self.0.iter().flat_map(|loader| loader.modules.values()).for_each(|&module| tracer.value(module));
    }
}

impl Vm {
    /// The code of a script that may `require` what `resolver` has. Any other kind of module is a `TypeError`.
    pub(crate) fn script_unit(
        &mut self,
        script: &Module,
        resolver: Arc<dyn Resolver>,
    ) -> Result<Unit, crate::Error> {
        let loader = self.loader_for(resolver, script.name());
        Unit::of(script, Some(loader)).filter(|_| script.kind() == Kind::Script).ok_or_else(|| {
            let message = format!("{:?} is no script", script.name());
            self.type_error(&message);
            crate::Error::new(message)
        })
    }

    /// The number of a resolver's loader. The first one brings the global `require`.
    fn loader_for(&mut self, resolver: Arc<dyn Resolver>, script: &Arc<str>) -> usize {
        if self.loaders.0.is_empty() {
            self.offer_global("require", global_require);
        }
        let loaders = &mut self.loaders.0;
        let number =
            loaders.iter().position(|loader| Arc::ptr_eq(&loader.resolver, &resolver)).unwrap_or_else(|| {
                loaders.push(Loader {
                    resolver,
                    modules: Default::default(),
                    resolved: Default::default(),
                    script: script.clone(),
                });
                loaders.len() - 1
            });
        loaders[number].script = script.clone();
        number
    }

    fn require(&mut self, loader: usize, from: Arc<str>, specifier: Value) -> JsResult {
        let Some(specifier) = specifier.as_string() else {
            let shown = self.show(specifier);
            return Err(self.type_error(format_args!("require takes a string, not {shown}")));
        };
        let request = (from, self.source_text(specifier));
        let resolver = self.loaders.0[loader].resolver.clone();
        let name = match self.loaders.0[loader].resolved.get(&request) {
            Some(name) => name.clone(),
            None => self.ask_resolver(|| resolve(&*resolver, &request.0, &request.1))?,
        };
        self.loaders.0[loader].resolved.entry(request).or_insert_with(|| name.clone());
        let module = match self.loaders.0[loader].modules.get(&name) {
            Some(&module) => module,
            None => {
                let (loaded, module) = (self.ask_resolver(|| resolver.load(&name))?, self.new_object(2));
                self.heap.tenure(module.into());
                self.loaders.0[loader].modules.insert(name.clone(), module);
                self.run_required(loader, &loaded, module)
                    .inspect_err(|_| _ = self.loaders.0[loader].modules.remove(&name))?;
                module
            }
        };
        let exports = self.key("exports");
        self.get(module, exports)
    }

    fn run_required(&mut self, loader: usize, loaded: &Module, module: Object) -> JsResult<()> {
        let (name, exports) = (Value::from(self.text(loaded.name())), Value::from(self.new_object(4)));
        let [id_key, exports_key] = ["id", "exports"].map(|key| self.key(key));
        self.create_property(module, id_key, name)?;
        if loaded.kind() == Kind::Json {
            let text = self.text(loaded.text());
            let value = parse_json(self, text).map_err(|thrown| self.blame(thrown, loaded.name()))?;
            return self.create_property(module, exports_key, value);
        }
        self.create_property(module, exports_key, exports)?;
        let unit = Unit::of(loaded, Some(loader)).filter(|_| loaded.kind() == Kind::CommonJs);
        let unit = unit
            .ok_or_else(|| self.type_error(format_args!("{:?} is a script, not a module", loaded.name())))?;
        let unit = self.heap.boxed(unit);
        let function = self.start(unit)?;
        let origin = self.heap.values_from(&[Value::int(loader as i32), name]);
        let (require, folder) =
            (self.new_callback(own_require, 1, origin), self.text(&folder_of(loaded.name())));
        self.call(function, exports, &[exports, require, module.into(), name, folder.into()]).map(drop)
    }

    /// Puts the name of a file in the message of a syntax error that has just been thrown.
    fn blame(&mut self, thrown: Thrown, name: &str) -> Thrown {
        let error = self.exception.value().as_object().filter(|_| self.stopped.is_none());
        match error.and_then(|error| self.quiet_get(error, self.names.message)) {
            Some(message) => self.error(ErrorKind::Syntax, format_args!("{}: {message}", Printable(name))),
            None => thrown,
        }
    }

    /// Runs the host's code, whose panic is a stop.
    fn ask_resolver<T>(&mut self, ask: impl FnOnce() -> Result<T, Error>) -> JsResult<T> {
        match crate::embed::contained(ask).map_err(|panic| self.stop(panic))? {
            Ok(answer) => Ok(answer),
            Err(Error::Syntax { name, text, error }) => {
                let (line, column) = Source::new(name.as_str().into(), text).line_and_column(error.position);
                Err(self
                    .error(ErrorKind::Syntax, format_args!("{}:{line}:{column}: {error}", Printable(&name))))
            }
            // A script would take it for a module that is optional.
            Err(
                error @ (Error::Truncated
                | Error::Damaged(_)
                | Error::MissingPart { .. }
                | Error::Invalid { .. }),
            ) => Err(self.stop(Stop::BrokenAssembly(error.to_string()))),
            Err(error) => {
                let thrown = self.error(ErrorKind::Error, &error);
                if let (Error::NotFound { .. }, Some(object)) = (error, self.exception.value().as_object()) {
                    let (key, code) = (self.key("code"), self.text("MODULE_NOT_FOUND"));
                    self.add_property(object, key, code.into(), Attributes::PLAIN);
                }
                Err(thrown)
            }
        }
    }
}

/// `__dirname` is relative if the script's path was, and a path made from it must still be found.
fn resolve(resolver: &dyn Resolver, from: &str, specifier: &str) -> Result<String, Error> {
    resolver.resolve(from, specifier).or_else(|error| {
        let rest = specifier.strip_prefix(&folder_of(from)).filter(|rest| rest.starts_with('/'));
        rest.and_then(|rest| resolver.resolve(from, &format!(".{rest}")).ok()).ok_or(error)
    })
}

/// If a module or a job calls it, a script has passed it on.
fn global_require(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let loaders = &vm.loaders.0;
    let (mut script, mut module, mut in_job) = (None, None, true);
    for (code, _) in vm.stack.positions() {
        in_job = false;
        let (Some(loader), name) = (code.unit.loader, &code.unit.source.name) else { continue };
        if !loaders[loader].modules.contains_key(&**name) {
            script = Some((loader, name.clone()));
            break;
        }
        module = module.or(Some(loader));
    }
    let nearest = module.or((in_job && loaders.len() == 1).then_some(0));
    let caller = script.or_else(|| nearest.map(|loader| (loader, loaders[loader].script.clone())));
    let (loader, from) =
        caller.ok_or_else(|| vm.type_error("require must be called by a script that has a resolver"))?;
    vm.require(loader, from, args.get(0))
}

/// The data is the number of a loader, and the name of the module.
fn own_require(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let [loader, from] = [0, 1].map(|index| args.list().get(index).unwrap_or(Value::UNDEFINED));
    let (loader, from) = (vm.to_int32(loader)?, vm.to_string(from)?);
    let from = vm.source_text(from).into();
    vm.require(loader as usize, from, args.get(0))
}
