//! Ids and prototypes that a model does not know: another model's, and its own reclaimed ones.

mod vm;

use hidden_class_ic::{AncestorSite, Define, Delete, KeyedSite, Load, Operation, Options, Site, Store};
use hidden_class_shapes::{Error, Flags, Record, ShapeId, Slot};
use vm::Vm;

/// Objects of each mode that had the key 1, first from `vm` before a sweep and then from another model.
fn strangers(vm: &mut Vm) -> Vec<Record<u32>> {
    let mut objects = Vec::new();
    for vm in [vm, &mut Vm::new(Options::default())] {
        let [_shared, dictionary, pinned] = [(); 3].map(|()| vm.object(None, &[1]));
        vm.model.make_dictionary(&mut vm.heap[dictionary]).unwrap();
        vm.prototype(Some(pinned));
        objects.append(&mut vm.heap);
        vm.collect();
    }
    objects
}

/// Asks with a site in each of its states, and in each way that needs no site.
fn look_ups_are_refused<Op: Operation<Vm>>(vm: &mut Vm, unknown: ShapeId) {
    let mut site = Site::<Vm, Op>::new(1);
    for other in 2..14 {
        assert!(site.get(unknown).is_none());
        let errors = [
            vm.model.lookup(&mut site, unknown).err(),
            vm.model.lookup_key::<Op>(&1, unknown).err(),
            vm.model.lookup_uncached::<Op>(&1, unknown).err(),
            vm.model.lookup_keyed::<Op>(&mut KeyedSite::new(), &1, unknown).err(),
        ];
        assert_eq!(errors, [Some(Error::UnknownShape); 4]);
        let known = vm.object(None, &[1, other]);
        assert!(vm.model.lookup(&mut site, vm.heap[known].shape).is_ok());
    }
}

#[test]
fn every_look_up_refuses_an_unknown_id() {
    let mut vm = Vm::new(Options::default());
    let strangers = strangers(&mut vm);
    let parent = vm.object(None, &[]);
    let prototype = vm.prototype(Some(parent)).unwrap().id();
    for unknown in strangers.iter().map(|object| object.shape).chain([ShapeId::NONE]) {
        look_ups_are_refused::<Load<usize>>(&mut vm, unknown);
        look_ups_are_refused::<Store<usize>>(&mut vm, unknown);
        look_ups_are_refused::<Define>(&mut vm, unknown);
        look_ups_are_refused::<Delete>(&mut vm, unknown);
        assert_eq!(vm.model.inherits(&mut AncestorSite::new(), unknown, prototype), Err(Error::UnknownShape));
    }
}

#[test]
fn every_change_refuses_an_unknown_id_and_leaves_the_object_alone() {
    let mut vm = Vm::new(Options::default());
    let strangers = strangers(&mut vm);
    let (kept, model) = (vm.object(None, &[1]), &mut vm.model);
    for mut object in strangers {
        let (shape, shapes) = (object.shape, model.shapes().len());
        let errors = [
            model.add(&mut object, 2, Flags::PLAIN, 2).err(),
            model.find_or_add(&mut object, 2, Flags::PLAIN, 2).err(),
            model.remove(&mut object, &1).err(),
            model.set_attributes(&mut object, Slot(0), Flags::NONE).err(),
            model.map_attributes(&mut object, |_, _| Flags::NONE).err(),
            model.prevent_extensions(&mut object).err(),
            model.set_prototype(&mut object, None).err(),
            model.make_prototype(&mut object, 0).err(),
            model.make_dictionary(&mut object).err(),
            model.share(&mut object).err(),
        ];
        assert_eq!(errors, [Some(Error::UnknownShape); 10], "{shape:?}");
        assert!(!model.share_if_settled(&mut object));
        model.mark(shape, |_| panic!("an unknown shape has nothing to visit"));
        model.release(shape);
        assert_eq!((object.shape, &object.values[..], model.shapes().len()), (shape, &[1][..], shapes));
    }
    assert_eq!(model.locate(&1, vm.heap[kept].shape), Ok(Load::Own(Slot(0))));
}

#[test]
fn nothing_is_inherited_from_the_prototype_of_another_model() {
    let [mut here, mut there] = [(); 2].map(|()| Vm::new(Options::default()));
    let (object, parent) = (here.object(None, &[]), there.object(None, &[1]));
    let foreign = there.prototype(Some(parent));
    assert_eq!(here.model.set_prototype(&mut here.heap[object], foreign), Err(Error::UnknownShape));
    let root = here.model.root(foreign, ());
    assert_eq!(here.model.lookup_key::<Load<usize>>(&1, root), Err(Error::UnknownShape));
}
