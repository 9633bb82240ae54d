//! Registries: the classes of one VM, linked from the root down.
//!
//! A registry holds its classes weakly, and forgets the dead ones whenever it has doubled. If it lists a
//! class, it lists that class's supertypes.

use alloc::vec::Vec;
use core::fmt;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use slotmap::{DefaultKey, SlotMap};

use crate::definition::build;
use crate::id::Ids;
use crate::{Class, ClassId, Definition, Error, Reason, WeakClass};

/// Below this many classes, dead ones are not worth looking for.
const MIN_PRUNED: usize = 64;

/// Defines the classes of one VM, and lists them. It keeps none of them alive.
pub struct Registry {
    nodes: SlotMap<DefaultKey, Node>,
    keys: IndexMap<ClassId, DefaultKey, FxBuildHasher>,
    /// By the ids of the generic and its arguments.
    instances: IndexMap<Vec<ClassId>, WeakClass, FxBuildHasher>,
    ids: Ids,
    prune_at: usize,
}

struct Node {
    class: WeakClass,
    /// The direct subtypes, oldest first.
    children: Vec<DefaultKey>,
}

impl Registry {
    /// A registry that lists the root. With the feature `inventory` it also lists every declared type of
    /// the program, ordered by name and module, leaving out any whose supertypes break a rule.
    pub fn new() -> Self {
        let (nodes, keys, instances, ids) = Default::default();
        let mut registry = Self { nodes, keys, instances, ids, prune_at: MIN_PRUNED };
        registry.list(Class::root());
        #[cfg(feature = "inventory")]
        crate::declaration::submitted().for_each(|class| registry.list(class));
        registry
    }

    /// Makes a class.
    ///
    /// # Errors
    /// If the definition breaks a rule, or refers to a class of another registry. See [`Reason`].
    pub fn define(&mut self, definition: Definition) -> Result<Class, Error> {
        Ok(self.define_all([definition])?.remove(0))
    }

    /// Makes all of these classes, in this order, or none. They may refer to one another by name.
    ///
    /// ```
    /// use hidden_class_meta::{Definition, Reason, Registry};
    ///
    /// let cycle = [Definition::class("Hen").extends("Egg"), Definition::class("Egg").extends("Hen")];
    /// assert_eq!(Registry::new().define_all(cycle).unwrap_err().reason(), &Reason::Cycle);
    /// ```
    ///
    /// # Errors
    /// As for [`define`](Self::define).
    pub fn define_all(
        &mut self,
        definitions: impl IntoIterator<Item = Definition>,
    ) -> Result<Vec<Class>, Error> {
        let definitions = Vec::from_iter(definitions);
        definitions.iter().flat_map(Definition::classes).try_for_each(|class| self.admit(&class))?;
        let classes = build(definitions, &mut self.ids)?;
        classes.iter().for_each(|class| self.list(class));
        Ok(classes)
    }

    /// The instance of a generic for these arguments: the same class each time, while it lives. It is a
    /// subclass of the generic, and has its members and metadata, with the arguments in place of the
    /// type parameters.
    ///
    /// # Errors
    /// [`Reason::NotGeneric`], [`Reason::ArgumentCount`] and [`Reason::ForeignClass`].
    pub fn instantiate(&mut self, generic: &Class, arguments: &[&Class]) -> Result<Class, Error> {
        let parts = [generic].into_iter().chain(arguments.iter().copied());
        let key = parts.map(|class| self.admit(class).map(|()| class.id())).collect::<Result<Vec<_>, _>>()?;
        if let Some(class) = self.instances.get(&key).and_then(WeakClass::upgrade) {
            return Ok(class);
        }
        let class = generic.instance(self.ids.issue(), arguments).map_err(|why| why.about(generic.name()))?;
        self.instances.insert(key, class.downgrade());
        self.list(&class);
        Ok(class)
    }

    /// Lists a declared type, with its supertypes. Defining a subclass of it does so too.
    ///
    /// # Errors
    /// [`Reason::ForeignClass`].
    pub fn register(&mut self, class: &Class) -> Result<(), Error> {
        self.admit(class)?;
        self.list(class);
        Ok(())
    }

    /// The root, and then its [`descendants`](Self::descendants).
    pub fn classes(&self) -> Vec<Class> {
        self.family(Class::root()).collect()
    }

    /// The listed classes that extend or implement `class`, nearest first. The direct subtypes of any one
    /// class are in the order in which they were listed.
    ///
    /// # Errors
    /// [`Reason::ForeignClass`].
    pub fn descendants(&self, class: &Class) -> Result<Vec<Class>, Error> {
        self.admit(class)?;
        Ok(self.family(class).skip(1).collect())
    }

    fn family(&self, class: &Class) -> impl Iterator<Item = Class> {
        let mut found: IndexSet<_, FxBuildHasher> = self.keys.get(&class.id()).copied().into_iter().collect();
        let mut next = 0;
        while let Some(&key) = found.get_index(next) {
            found.extend(&self.nodes[key].children);
            next += 1;
        }
        found.into_iter().filter_map(|key| self.nodes[key].class.upgrade())
    }

    fn admit(&self, class: &Class) -> Result<(), Error> {
        let known = class.0.declaration.is_some() || self.keys.contains_key(&class.id());
        known.then_some(()).ok_or_else(|| Reason::ForeignClass.about(class.name()))
    }

    fn list(&mut self, class: &Class) {
        if self.nodes.len() >= self.prune_at {
            self.prune();
        }
        for class in class.lineage() {
            if !self.keys.contains_key(&class.id()) {
                let key = self.nodes.insert(Node { class: class.downgrade(), children: Vec::new() });
                self.keys.insert(class.id(), key);
                for supertype in class.direct_supertypes() {
                    self.nodes[self.keys[&supertype.id()]].children.push(key);
                }
            }
        }
    }

    fn prune(&mut self) {
        self.nodes.retain(|_, node| node.class.upgrade().is_some());
        self.keys.retain(|_, key| self.nodes.contains_key(*key));
        self.instances.retain(|_, class| class.upgrade().is_some());
        for &key in self.keys.values() {
            let mut children = core::mem::take(&mut self.nodes[key].children);
            children.retain(|&child| self.nodes.contains_key(child));
            self.nodes[key].children = children;
        }
        // Pruning visits every slot, so a table that has been large waits until it is half full again.
        self.prune_at = (self.nodes.len() * 2).max(self.nodes.capacity() / 2).max(MIN_PRUNED);
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Registry").field(&self.classes()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forgets_dead_classes() {
        let mut registry = Registry::new();
        let list = registry.define(Definition::class("List").type_parameter("T")).unwrap();
        for _ in 0..10_000 {
            let item = registry.define(Definition::class("Item")).unwrap();
            registry.instantiate(&list, &[&item]).unwrap();
        }
        let links: usize = registry.nodes.values().map(|node| node.children.len()).sum();
        let sizes = [registry.nodes.capacity(), registry.keys.len(), registry.instances.len(), links];
        assert!(sizes.iter().all(|&size| size <= 4 * MIN_PRUNED), "{sizes:?}");
    }
}
