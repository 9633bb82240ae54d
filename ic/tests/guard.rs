//! A site over the host's own guards, without a model.

use std::collections::HashMap;

use hidden_class_ic::{GuardSite, State};
use proptest::prelude::*;

#[test]
fn a_site_keeps_every_guard_through_its_states() {
    let mut site = GuardSite::new();
    assert_eq!((site.state(), site.get(0)), (State::Empty, None));
    for count in 1..=1000 {
        assert_eq!(site.get_or_insert_with(count - 1, || count), count);
        let expected = match count {
            1 => State::Monomorphic,
            2..=8 => State::Polymorphic,
            _ => State::Megamorphic,
        };
        assert_eq!(site.state(), expected);
    }
    assert!((0..1000).all(|guard| site.get_or_insert_with(guard, || 0) == guard + 1));
    site.clear();
    assert!(site.is_empty() && site.get(1).is_none());
}

#[test]
fn guards_in_any_stride_all_fit() {
    for shift in [0, 3, 12, 16, 32, 48, 51] {
        let mut site = GuardSite::new();
        (0..5000_u64).for_each(|n| site.insert(n << shift, n));
        assert!((0..5000).all(|n| site.get(n << shift) == Some(&n)), "stride 2^{shift}");
        assert!((5000..8000).all(|n| site.get(n << shift).is_none()), "stride 2^{shift}");
    }
}

#[test]
fn a_full_site_starts_afresh() {
    let (mut site, full) = (GuardSite::new(), GuardSite::<u64>::CAPACITY as u64);
    (0..full).chain([0]).for_each(|guard| site.insert(guard, guard));
    assert_eq!(site.len() as u64, full);
    site.insert(full, 7);
    assert_eq!(format!("{site:?}"), format!("{{{full}: 7}}"));
}

proptest! {
    #[test]
    fn a_site_agrees_with_a_map(steps: Vec<(u8, Option<u32>)>, spread in 1..80_u8) {
        let (mut site, mut map) = (GuardSite::new(), HashMap::new());
        for (guard, answer) in steps {
            let guard = u64::from(guard % spread).wrapping_sub(3);
            match answer {
                Some(answer) => {
                    site.insert(guard, answer);
                    map.insert(guard, answer);
                }
                None => prop_assert_eq!(site.remove(guard), map.remove(&guard)),
            }
            prop_assert_eq!((site.get(guard), site.len()), (map.get(&guard), map.len()));
            prop_assert_eq!(&site.iter().map(|(guard, &answer)| (guard, answer)).collect::<HashMap<_, _>>(), &map);
        }
    }
}
