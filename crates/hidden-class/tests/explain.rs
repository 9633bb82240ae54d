//! Counters and causes, as a VM's own tests would ask for them.

use hidden_class::explain::{CauseKind, DictionaryReason, KeyNames, Position, Report};
use hidden_class::ic::{self, Host, KeyedSite, Load, Model};
use hidden_class::shapes::Record;
use hidden_class::{DeleteSite, Flags, Limits, LoadSite, Options, State, StoreSite, Template};

type Realm = hidden_class::Realm<u32, String>;
type Object = hidden_class::Object<u32, String>;

fn explaining(limits: Limits) -> Realm {
    let realm = Realm::with_options(Options { limits, ..Options::default() });
    realm.explain(String::clone);
    realm
}

fn object(realm: &Realm, line: u64, keys: &str) -> Object {
    realm.set_position(Position(line));
    Object::from_entries(realm, keys.split(' ').map(|key| (key.into(), 1)))
}

fn load(key: &str) -> LoadSite<String> {
    LoadSite::new(key.into())
}

fn report(realm: &Realm) -> Report {
    realm.report(|Position(line)| format!("L{line}"))
}

/// The causes of a site that reads `x` from each object.
fn causes(realm: &Realm, objects: &[Object]) -> Vec<(CauseKind, String)> {
    let site = load("x");
    realm.set_position(Position(99));
    objects.iter().for_each(|object| assert_eq!(object.load(&site), Some(1)));
    let site = report(realm).sites.into_iter().find(|site| site.position == Some(Position(99))).unwrap();
    site.causes.into_iter().map(|cause| (cause.kind, cause.text)).collect()
}

#[test]
fn the_number_of_shapes_is_the_site_s_own_however_many() {
    let realm = explaining(Limits::default());
    let objects: Vec<_> = (0..1000).map(|n| object(&realm, n, &format!("k{n} x"))).collect();
    let (many, fewer, unused) = (load("x"), load("x"), load("x"));
    for _ in 0..3 {
        objects.iter().for_each(|object| assert_eq!(object.load(&many), Some(1)));
        objects[..20].iter().for_each(|object| assert!(object.has(&fewer)));
    }
    let [many, fewer, unused] = [many, fewer, unused].map(|site| realm.counters(&site));
    assert_eq!((many.shapes, many.accesses(), many.invalidations), (1000, 3000, 0));
    // The first eight miss again once the site has moved to its key's table.
    assert_eq!(many.misses, 1008);
    assert_eq!((fewer.shapes, fewer.accesses(), unused.accesses()), (20, 60, 0));
    assert_eq!(report(&realm).sites[0].counters, many);
}

#[test]
fn a_shape_that_is_reclaimed_and_made_again_counts_once() {
    let (realm, site) = (explaining(Limits::default()), load("x"));
    let ids = [(); 5].map(|()| {
        realm.collect();
        let point = object(&realm, 1, "x y");
        point.load(&site);
        point.shape()
    });
    assert_ne!(ids[0], ids[4]);
    assert_eq!((realm.counters(&site).shapes, realm.counters(&site).misses), (1, 5));
}

#[test]
fn each_difference_between_shapes_has_its_words() {
    use CauseKind::*;
    for (first, second, kind, text) in [
        (
            "x colour size",
            "x size colour",
            Order,
            "`size` is added after `colour` at L3, and before it at L5",
        ),
        ("x", "x y z", Optional, "Only some objects have `y` and `z`, added at L5"),
        ("x a", "x b", Variants, "Besides `x`, some objects get `a` at L3, and others `b` at L5"),
        (
            "x a b",
            "c d e f x",
            Unrelated,
            "The objects have little in common: some have `x`, `a` and `b` from L3, \
             and others `c`, `d`, `e`, `f` and 1 more from L5",
        ),
    ] {
        let realm = explaining(Limits::default());
        assert_eq!(
            causes(&realm, &[object(&realm, 3, first), object(&realm, 5, second)]),
            [(kind, text.into())]
        );
    }
}

#[test]
fn a_literal_is_blamed_for_keys_that_others_added_first() {
    let realm = explaining(Limits::default());
    let _earlier = [object(&realm, 1, "y"), object(&realm, 2, "x y z")];
    let objects = [(3, ["x", "y"]), (5, ["y", "x"])].map(|(line, keys)| {
        realm.set_position(Position(line));
        Template::new(&realm, keys.map(String::from)).build([1, 1])
    });
    assert_eq!(causes(&realm, &objects)[0].1, "`y` is added after `x` at L3, and before it at L5");
}

#[test]
fn deletes_and_attributes_are_causes() {
    let realm = explaining(Limits::default());
    let objects = [object(&realm, 1, "x y"), object(&realm, 1, "x y"), object(&realm, 1, "x")];
    realm.set_position(Position(4));
    objects[2].insert_with_flags("y".into(), 1, Flags::PLAIN.without(Flags::WRITABLE)).unwrap();
    realm.set_position(Position(7));
    objects[1].delete(&DeleteSite::new("y".into())).unwrap();
    let found = causes(&realm, &objects);
    assert!(
        found.contains(&(CauseKind::Deleted, "`y` is deleted from some objects at L7".into())),
        "{found:?}"
    );
    assert!(
        found.contains(&(CauseKind::Attributes, "`y` is plain at L1, but read-only at L4".into())),
        "{found:?}"
    );
}

#[test]
fn prototypes_are_named_and_those_from_one_place_are_one_class() {
    let realm = explaining(Limits::default());
    let objects = [(1, "Cat"), (2, "Dog"), (2, "Dog"), (2, "Dog")].map(|(line, name)| {
        let class = object(&realm, line, "x");
        class.name_prototype(name);
        Object::with_prototype(&class)
    });
    let texts: Vec<_> = causes(&realm, &objects).into_iter().map(|cause| cause.1).collect();
    let different = "The objects have 2 different prototypes: `Cat` (first at L1) and `Dog` (first at L2)";
    assert_eq!(texts, ["3 separate prototypes for `Dog` come into use at L2", different]);
}

#[test]
fn only_a_change_to_the_site_s_key_is_an_invalidation() {
    let (realm, site) = (explaining(Limits::default()), load("m"));
    let class = object(&realm, 1, "m");
    let instance = Object::with_prototype(&class);
    for round in 0..5 {
        instance.load(&site);
        class.insert(format!("other{round}"), 0).unwrap();
        class.insert("m".into(), round).unwrap();
        assert_eq!(instance.load(&site), Some(round));
        realm.set_position(Position(8));
        class.remove("m").unwrap();
        class.insert("m".into(), 0).unwrap();
    }
    let counters = realm.counters(&site);
    assert_eq!((counters.shapes, counters.hits, counters.misses, counters.invalidations), (1, 5, 5, 4));
    assert!(report(&realm).sites[0].causes[0].text.ends_with("at L8; the site lost an answer 4 times"));
}

#[test]
fn dictionaries_have_a_reason_and_a_place_after_they_are_gone() {
    let limits =
        Limits { properties: 4, properties_on_delete: 3, delete_shapes_per_root: 1, ..Limits::default() };
    let (realm, site) = (explaining(limits), load("x"));
    (0..3).for_each(|_| assert_eq!(object(&realm, 1, "x a b c d").load(&site), Some(1)));
    object(&realm, 2, "x a b c").remove("a").unwrap();
    object(&realm, 3, "p q").remove("p").unwrap();
    object(&realm, 4, "r s").remove("r").unwrap();
    realm.collect();
    let report = report(&realm);
    let made: Vec<_> =
        report.dictionaries.iter().map(|it| (it.position.unwrap().0, it.reason, it.count)).collect();
    use DictionaryReason::*;
    assert_eq!(made, [(1, Properties(4), 3), (2, DeleteFromLarge(3), 1), (4, Deletes(1), 1)]);
    assert_eq!((realm.counters(&site).shapes, realm.counters(&site).dictionary_accesses), (1, 3));
    let text = "Objects became dictionaries at L1, because the object got more than 4 properties";
    assert_eq!(report.sites[0].causes[0].text, text);

    let realm = explaining(Limits { shared_bytes: 0, ..Limits::default() });
    object(&realm, 1, "x");
    assert_eq!(self::report(&realm).dictionaries[0].reason, Budget);
}

#[test]
fn what_does_not_fit_runs_unrecorded() {
    let realm = Realm::new();
    realm.explain_within(50, String::clone);
    let (x, sites) = (load("x"), vec![StoreSite::new("y".to_string()); 200]);
    for (n, site) in sites.iter().enumerate() {
        let object = object(&realm, 1, &format!("k{n} x"));
        object.store(site, 7).unwrap();
        assert_eq!((object.load(&x), object.get("y")), (Some(1), Some(7)));
    }
    let report = report(&realm);
    assert!(!report.complete && report.sites.len() + report.shapes.len() <= 50);
    assert_eq!((realm.counters(&x).accesses(), sites[199].state()), (200, State::Monomorphic));
}

#[test]
fn a_site_may_go_between_realms() {
    let (realms, site) = ([explaining(Limits::default()), explaining(Limits::default())], load("x"));
    let objects = [object(&realms[0], 1, "x"), object(&realms[1], 1, "y x")];
    objects.iter().cycle().take(7).for_each(|object| assert_eq!(object.load(&site), Some(1)));
    assert_eq!(realms.each_ref().map(|realm| realm.counters(&site).hits), [3, 2]);

    let plain = Realm::new();
    assert_eq!(object(&plain, 1, "a b x").load(&site), Some(1));
    assert_eq!((site.state(), plain.counters(&site).accesses()), (State::Monomorphic, 0));
    assert_eq!(report(&plain), Report::default());
}

#[test]
fn names_stay_text() {
    let realm = explaining(Limits::default());
    let objects = [
        object(&realm, 1, "x \"a\"->b\\N&lt;"),
        object(&realm, 2, &format!("x \x1b[2J\n{}", "é".repeat(500))),
    ];
    causes(&realm, &objects);
    let (text, dot) = (report(&realm).to_string(), report(&realm).dot());
    assert!(text.contains(r"`\u{1b}[2J\né") && text.contains("é…`") && !text.contains('\x1b'), "{text}");
    assert!(dot.contains(r#"label="\"a\"->b\\N&amp;lt;\nL1\n1 access""#) && !dot.contains('\x1b'), "{dot}");
}

#[test]
fn computed_keys_are_counted_by_position_and_namesakes_stay_apart() {
    struct Vm;
    impl Host for Vm {
        type Key = u32;
        type Attributes = Flags;
        type Class = ();
        type Object = ();
    }
    let mut model = Model::<Vm>::new();
    model.explain(KeyNames(|_: &u32| "same".into()));
    let (mut keyed, mut own) = (KeyedSite::new(), ic::LoadSite::new(0));
    model.set_position(Position(1));
    for key in [0, 1, 2, 0] {
        let mut object = Record::new(model.root(None, ()));
        let slot = model.add(&mut object, key, Flags::PLAIN, ()).unwrap();
        assert_eq!(model.lookup_keyed(&mut keyed, &key, object.shape), Ok(Load::Own(slot)));
        model.unrecorded(|model| model.lookup(&mut own, object.shape)).unwrap();
    }
    let report = model.report(|_| "here".into());
    let [site] = &report.sites[..] else { panic!("{report}") };
    assert_eq!((&site.key, site.counters.shapes, site.counters.accesses()), (&None, 3, 4));
    assert!(site.causes[0].text.starts_with("Keys that read alike"));
}
