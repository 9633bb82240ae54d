//! Classes that are defined at run time.

use hidden_class_meta::{Class, Declared, Definition, Member, Reason, Registry, Type};

fn refusal(definitions: impl IntoIterator<Item = Definition>) -> Reason {
    let mut registry = Registry::new();
    let before = registry.classes();
    let error = registry.define_all(definitions).unwrap_err();
    assert_eq!(registry.classes(), before);
    error.reason().clone()
}

fn int_field(name: &str) -> Member {
    Member::field(name, Type::of::<i32>())
}

fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(128 << 10).spawn(test).unwrap().join().unwrap();
}

#[test]
fn bad_hierarchies_are_refused() {
    let (class, interface) = (Definition::class, Definition::interface);
    assert_eq!(refusal([class("A").extends("A")]), Reason::Cycle);
    assert_eq!(refusal([interface("I").extends("J"), interface("J").extends("I")]), Reason::Cycle);
    assert_eq!(refusal([class("A").final_(), class("B").extends("A")]), Reason::FinalParent("A".into()));
    assert_eq!(refusal([class("A").extends("B")]), Reason::UnknownName("B".into()));
    assert_eq!(refusal([class("A"), class("A"), class("B").extends("A")]), Reason::AmbiguousName("A".into()));
    assert_eq!(refusal([interface("I"), class("A").extends("I")]), Reason::NotAClass("I".into()));
    assert_eq!(refusal([class("A"), class("B").implements("A")]), Reason::NotAnInterface("A".into()));
    assert_eq!(refusal([class("A"), interface("I").extends("A")]), Reason::NotAnInterface("A".into()));
    assert_eq!(refusal([class("A"), class("B").extends("A").extends("A")]), Reason::SeveralParents);
    assert_eq!(refusal([class("A").abstract_().final_()]), Reason::AbstractAndFinal);
    assert_eq!(refusal([interface("I").final_()]), Reason::AbstractAndFinal);
    assert_eq!(refusal([class("A").member(Member::field("x", "B"))]), Reason::UnknownName("B".into()));
    let twice = class("A").member(int_field("x")).member(Member::method("x"));
    assert_eq!(refusal([twice]), Reason::DuplicateMember("x".into()));
}

#[test]
fn a_class_of_another_registry_is_refused_and_matches_nothing() {
    let (mut ours, mut theirs) = (Registry::new(), Registry::new());
    for make in [Definition::class, Definition::interface] {
        let (own, foreign) = (ours.define(make("A")).unwrap(), theirs.define(make("A")).unwrap());
        let list = ours.define(Definition::class("List").type_parameter("T")).unwrap();
        let errors = [
            ours.define(make("B").extends(&foreign)).unwrap_err(),
            ours.define(make("B").member(Member::field("a", &foreign))).unwrap_err(),
            ours.instantiate(&list, &[&foreign]).unwrap_err(),
            ours.descendants(&foreign).unwrap_err(),
            ours.register(&foreign).unwrap_err(),
        ];
        assert!(errors.iter().all(|error| error.to_string() == "`A` belongs to another registry"));
        assert!(!ours.define(make("B").extends(&own)).unwrap().is_subclass_of(&foreign));
    }
}

#[test]
fn a_value_class_has_one_immutable_field_and_is_final() {
    let count = || Definition::value("Count").member(int_field("n"));
    assert_eq!(refusal([Definition::value("V")]), Reason::ValueFieldCount(0));
    assert_eq!(refusal([count().member(int_field("m"))]), Reason::ValueFieldCount(2));
    let mutable = Definition::value("V").member(int_field("n").mutable());
    assert_eq!(refusal([mutable]), Reason::ValueFieldMutable("n".into()));
    assert_eq!(refusal([count().abstract_()]), Reason::AbstractAndFinal);
    assert_eq!(refusal([Definition::class("A"), count().extends("A")]), Reason::ValueParent("A".into()));
    assert_eq!(
        refusal([count(), Definition::class("B").extends("Count")]),
        Reason::FinalParent("Count".into())
    );
    let holding = |name, other| Definition::value(name).member(Member::field("inner", other));
    assert_eq!(refusal([holding("A", "A")]), Reason::Cycle);
    assert_eq!(refusal([holding("A", "B"), holding("B", "A")]), Reason::Cycle);

    let valid = [count().implements("Sized").member(Member::method("next")), Definition::interface("Sized")];
    let classes = Registry::new().define_all(valid).unwrap();
    assert!(classes[0].is_value() && classes[0].is_final() && classes[0].is_subclass_of(&classes[1]));
    assert_eq!(classes[0].value_field().unwrap().to_string(), "n: i32");
}

#[test]
fn members_are_found_nearest_first_without_those_overridden() {
    let plus = |ty: Type| Member::method("plus").parameter("other", ty);
    let (int, float) = (Type::of::<i32>, Type::of::<f64>);
    let classes = Registry::new().define_all([
        Definition::class("B").extends("A").implements("I").member(plus(int())).member(plus("B".into())),
        Definition::class("A").member(plus(int())).member(Member::constructor()).member(plus(float())),
        Definition::interface("I").member(plus(float())).member(plus("I".into())),
    ]);
    let classes = classes.unwrap();
    let show = |class: &Class, name| format!("{:?}", class.members_named(name)).replace(" -> Any", "");
    assert_eq!(
        show(&classes[0], "plus"),
        "[(B, plus(other: i32)), (B, plus(other: B)), (A, plus(other: f64)), (I, plus(other: I))]"
    );
    assert_eq!([show(&classes[0], "new"), show(&classes[1], "new")], ["[]", "[(A, new() -> A)]"]);
    let parameter = classes[2].members()[1].parameters()[0].ty();
    assert!(parameter.accepts(&classes[0]) && !parameter.accepts(&classes[1]));
}

#[test]
fn an_instance_of_a_generic_is_made_once_with_its_arguments_in_place() {
    let mut registry = Registry::new();
    for make in [Definition::class, Definition::interface] {
        let list = make("List").type_parameter("T").member(Member::method("push").parameter("item", "T"));
        let list = registry.define(list.with(7_u8)).unwrap();
        let [ints, again, floats] = [i32::class(), i32::class(), f64::class()]
            .map(|argument| registry.instantiate(&list, &[argument]).unwrap());
        assert!(ints == again && ints.is_subclass_of(&list) && !ints.is_subclass_of(&floats));
        assert!(ints.is_generic_instance() && !list.is_generic_instance());
        assert_eq!((ints.generic(), ints.extension()), (Some(&list), Some(&7_u8)));
        assert_eq!(format!("{:?}", ints.members_named("push")), "[(List<i32>, push(item: i32) -> Any)]");
        let miscount = Reason::ArgumentCount { expected: 1, found: 0 };
        assert_eq!(registry.instantiate(&list, &[]).unwrap_err().reason(), &miscount);
        assert_eq!(registry.instantiate(&ints, &[&ints]).unwrap_err().reason(), &Reason::NotGeneric);
    }
}

#[test]
fn classes_that_name_one_another_are_reclaimed() {
    let naming = |name, other| Definition::class(name).member(Member::field("other", other));
    let classes = Registry::new().define_all([naming("A", "B"), naming("B", "A")]).unwrap();
    assert_eq!(classes[0].members()[0].result().class().as_ref(), Some(&classes[1]));
    let weak = Vec::from_iter(classes.iter().map(Class::downgrade));
    drop(classes);
    assert!(weak.iter().all(|class| class.upgrade().is_none()));
}

#[test]
fn the_deepest_chain_is_checked_and_dropped() {
    on_a_small_stack(|| {
        let (mut registry, mut class) = (Registry::new(), Class::root().clone());
        let error = loop {
            match registry.define(Definition::class("Link").extends(&class)) {
                Ok(child) => class = child,
                Err(error) => break error,
            }
        };
        assert_eq!((class.depth(), error.reason()), (Class::MAX_SUPERTYPES, &Reason::TooManySupertypes));
        assert!(class.ancestors().iter().all(|a| class.is_subclass_of(a) && !a.is_subclass_of(&class)));
        let first = class.ancestors()[1].downgrade();
        drop(class);
        assert!(first.upgrade().is_none());
    });
}

#[test]
fn long_chains_of_members_and_arguments_are_dropped() {
    on_a_small_stack(|| {
        let mut registry = Registry::new();
        let pair =
            registry.define(Definition::class("Pair").type_parameter("A").type_parameter("B")).unwrap();
        let mut class = registry.define(Definition::class("First")).unwrap();
        let first = class.downgrade();
        for _ in 0..5_000 {
            class = registry.define(Definition::class("Link").member(Member::field("next", class))).unwrap();
        }
        for _ in 0..5_000 {
            class = registry.instantiate(&pair, &[&class, &class]).unwrap();
        }
        assert!(class.name().len() < 300 && first.upgrade().is_some());
        drop(class);
        assert!(first.upgrade().is_none());
    });
}
