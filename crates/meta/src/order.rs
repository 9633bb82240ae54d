//! Putting classes after those that they need, without recursion.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

/// `starts` and all that they need, each after its needs; or a node that needs itself.
pub(crate) fn needs_first<N: Copy>(
    starts: impl IntoIterator<Item = N>,
    key: impl Fn(N) -> usize,
    needs: impl Fn(N) -> Vec<N>,
) -> Result<Vec<N>, N> {
    let (mut order, mut finished) = (Vec::new(), BTreeMap::new());
    let mut path = Vec::from([(None, Vec::from_iter(starts).into_iter())]);
    while let Some((node, rest)) = path.last_mut() {
        if let Some(next) = rest.next() {
            match finished.get(&key(next)) {
                Some(true) => {}
                Some(false) => return Err(next),
                None => {
                    finished.insert(key(next), false);
                    path.push((Some(next), needs(next).into_iter()));
                }
            }
        } else {
            finished.extend(node.map(|node| (key(node), true)));
            order.extend(*node);
            path.pop();
        }
    }
    Ok(order)
}
