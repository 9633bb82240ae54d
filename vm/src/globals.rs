//! Global variables: properties of the global object, behind a record of lexical bindings.

use hidden_class_bytecode::DeclarationKind;
use hidden_class_heap::{Attributes, Key, Object, Value};
use hidden_class_ic::Load;

use crate::exception::{ErrorKind, JsResult, Thrown};
use crate::function::NativeFn;
use crate::object::Descriptor;
use crate::unit::Unit;
use crate::vm::Vm;

const VARIABLE: Attributes = Attributes::PLAIN.set(Attributes::CONFIGURABLE, false);

impl Vm {
    /// Creates all of a script's global bindings or none. On a conflict it throws, and returns the
    /// position of the declaration. Those of an `eval` are `deletable`.
    pub(crate) fn declare_globals(&mut self, unit: &Unit, deletable: bool) -> Result<(), u32> {
        for declaration in &unit.script().declarations {
            let key = unit.key(&mut self.heap, declaration.name);
            self.check_declaration(key, declaration.kind).map_err(|_| declaration.position)?;
        }
        let (lexical, global) = (self.realm.lexical, self.realm.global);
        let variable = VARIABLE.set(Attributes::CONFIGURABLE, deletable);
        for declaration in &unit.script().declarations {
            let key = unit.key(&mut self.heap, declaration.name);
            let existing = self.own_property(global, key).map(|property| property.attributes);
            match (declaration.kind, existing) {
                (DeclarationKind::Let, _) => {
                    self.add_property(lexical, key, Value::EMPTY, Attributes::WRITABLE)
                }
                (DeclarationKind::Const, _) => {
                    self.add_property(lexical, key, Value::EMPTY, Attributes::NONE)
                }
                (DeclarationKind::BlockFunction, _)
                    if self.is_lexical(key) || !self.is_extensible(global) => {}
                (_, None) => self.add_property(global, key, Value::UNDEFINED, variable),
                (DeclarationKind::Function, Some(attributes))
                    if attributes.contains(Attributes::CONFIGURABLE) =>
                {
                    let variable = Descriptor::data(Value::UNDEFINED, variable);
                    self.define_property(global, key, &variable).map_err(|_| declaration.position)?;
                }
                (_, Some(_)) => {}
            }
        }
        Ok(())
    }

    fn check_declaration(&mut self, key: Key, kind: DeclarationKind) -> JsResult<()> {
        let existing = self.own_property(self.realm.global, key).map(|property| property.attributes);
        let permanent = existing.filter(|attributes| !attributes.contains(Attributes::CONFIGURABLE));
        let (error, complaint) = match kind {
            DeclarationKind::BlockFunction => return Ok(()),
            _ if self.is_lexical(key) => (ErrorKind::Syntax, "has already been declared"),
            DeclarationKind::Let | DeclarationKind::Const => match permanent {
                Some(_) => (ErrorKind::Syntax, "has already been declared"),
                None => return Ok(()),
            },
            DeclarationKind::Function
                if permanent.is_some_and(|attributes| !attributes.contains(VARIABLE)) =>
            {
                (ErrorKind::Type, "cannot be redefined")
            }
            _ if existing.is_none() && !self.is_extensible(self.realm.global) => {
                (ErrorKind::Type, "cannot be added to the global object, which is not extensible")
            }
            _ => return Ok(()),
        };
        let name = self.show_key(key);
        Err(self.error(error, format_args!("Identifier '{name}' {complaint}")))
    }

    /// Defines a global function of one parameter, unless a script has made its name permanent.
    pub(crate) fn offer_global(&mut self, name: &str, code: NativeFn) {
        let (key, code) = (self.key(name), self.register(code, false));
        let function = self.new_native(code, key.stored(), 1.0, Value::UNDEFINED);
        let descriptor = Descriptor::data(function.into(), Attributes::HIDDEN);
        let _ = self.try_define_property(self.realm.global, key, &descriptor);
    }

    pub(crate) fn is_lexical(&mut self, key: Key) -> bool {
        self.own_property(self.realm.lexical, key).is_some()
    }

    /// The variable that a look-up on the lexical record has found, if any.
    pub(crate) fn read_global(&mut self, answer: Option<Load<Object>>, key: Key) -> JsResult<Option<Value>> {
        if !self.finish_has(answer, self.realm.lexical, key)? {
            return Ok(None);
        }
        let value = self.finish_load(answer, self.realm.lexical, key, self.realm.global.into())?;
        value.present().map(Some).ok_or_else(|| self.uninitialised(key))
    }

    /// Gives a lexical binding its first value.
    pub(crate) fn initialise_global(&mut self, key: Key, value: Value) {
        if let Some(binding) = self.shape_of(self.realm.lexical).find(&key) {
            self.realm.lexical.set_slot(&mut self.heap, binding.slot, value);
        }
    }

    pub(crate) fn not_defined(&mut self, key: Key) -> Thrown {
        let name = self.show_key(key);
        self.error(ErrorKind::Reference, format_args!("{name} is not defined"))
    }

    pub(crate) fn uninitialised(&mut self, key: Key) -> Thrown {
        let name = self.show_key(key);
        self.error(ErrorKind::Reference, format_args!("Cannot access '{name}' before initialization"))
    }
}
