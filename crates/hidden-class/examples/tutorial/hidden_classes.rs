//! After: a class is the prototype of its instances, and each instruction has its own site.

use hidden_class::explain::Position;
use hidden_class::{LoadSite, Realm, StoreSite, Template};

use crate::objects::{Objects, Symbol, Value};

type Object = hidden_class::Object<Value<HiddenClasses>, Symbol>;

#[derive(Clone, Default)]
pub struct HiddenClasses(pub Realm<Value<Self>, Symbol>);

pub struct Class {
    pub methods: Object,
    instances: Template<Value<HiddenClasses>, Symbol>,
}

impl Objects for HiddenClasses {
    type Object = Object;
    type Class = Class;
    type Load = LoadSite<Symbol>;
    type Store = StoreSite<Symbol>;

    fn at(&self, line: u32) {
        self.0.set_position(Position(line.into()));
    }

    fn class(
        &self,
        superclass: Option<&Class>,
        fields: &[Symbol],
        methods: Vec<(Symbol, Value<Self>)>,
    ) -> Class {
        let mut class = match superclass {
            Some(superclass) => Object::with_prototype(&superclass.methods),
            None => Object::new(&self.0),
        };
        class.extend(methods);
        Class { instances: Template::with_prototype(&class, fields.iter().copied()), methods: class }
    }

    #[inline(always)]
    fn instance(class: &Class, values: impl Iterator<Item = Value<Self>>) -> Object {
        class.instances.build(values)
    }

    #[inline(always)]
    fn load(object: &Object, name: &LoadSite<Symbol>) -> Option<Value<Self>> {
        object.load(name)
    }

    #[inline(always)]
    fn store(object: &Object, name: &StoreSite<Symbol>, value: Value<Self>) {
        object.store(name, value).expect("the language has nothing that is read-only");
    }
}
