//! Multisets, as sorted lists of ground values.

use super::list::{filter, length, sorted, spliced};
use super::{Inline, Need, Stream, Transfer, identity, op};
use crate::value::{Context, Eval, Value};

operations![
    MULTISET_OF_LIST = op(
        "Multiset.ofList",
        sig!((List A) -> (Multiset A)),
        |cx, a| { sorted(cx, &a[0]) }
    )
    .transfer(Transfer::Rearranged)
    .stream(Stream::Elements, Need::Bag),
    // For `Quot.lift`, whose function gives the same value on every representative.
    MULTISET_REPRESENTATIVE = op(
        "Multiset.representative",
        sig!((Multiset A) -> (List A)),
        identity
    )
    .internal()
    .transfer(Transfer::Same)
    .inline(Inline::Same),
    MULTISET_ATTACH = op(
        "Multiset.attach",
        sig!((Multiset A) -> (Multiset A)),
        identity
    )
    .also(&["Finset.attach"])
    .transfer(Transfer::Same)
    .inline(Inline::Same),
    MULTISET_CARD = op("Multiset.card", sig!((Multiset A) -> Nat), length)
        .transfer(Transfer::Length)
        .inline(Inline::Length),
    MULTISET_MEM = op("Multiset.Mem", sig!((Multiset A) -> A -> Prop), |cx, a| {
        Ok(position(cx, &a[0], &a[1])?.1.is_ok().into())
    })
    .transfer(Transfer::Member { collection: 0 })
    .inline(Inline::Member { collection: 0 }),
    MULTISET_CONS = op(
        "Multiset.cons",
        sig!(A -> (Multiset A) -> (Multiset A)),
        |cx, a| {
            let (element, Ok(at) | Err(at)) = position(cx, &a[1], &a[0])?;
            spliced(cx, a[1].clone(), at..at, &[element])
        },
    )
    .stream(Stream::Cons, Need::Bag),
    MULTISET_NDINSERT = op(
        "Multiset.ndinsert",
        sig!(A -> (Multiset A) -> (Multiset A)),
        |cx, a| match position(cx, &a[1], &a[0])? {
            (element, Err(at)) => spliced(cx, a[1].clone(), at..at, &[element]),
            _ => Ok(a[1].clone()),
        },
    )
    .inline(Inline::Union(Stream::Cons)),
    MULTISET_ERASE = op(
        "Multiset.erase",
        sig!((Multiset A) -> A -> (Multiset A)),
        |cx, a| match position(cx, &a[0], &a[1])?.1 {
            Ok(at) => spliced(cx, a[0].clone(), at..at + 1, &[]),
            Err(_) => Ok(a[0].clone()),
        },
    )
    .stream(Stream::Erase, Need::Sequence),
    MULTISET_NDUNION = op(
        "Multiset.ndunion",
        sig!((Multiset A) -> (Multiset A) -> (Multiset A)),
        |cx, a| {
            let kept = a[1].items()?;
            let mut all = a[0].items()?.to_vec();
            cx.reserve(all.len() + kept.len())?;
            all.dedup();
            all.retain(|item| kept.binary_search(item).is_err());
            all.extend_from_slice(kept);
            Ok(Value::multiset(all))
        },
    )
    .inline(Inline::Union(Stream::Append)),
    MULTISET_MAP = op(
        "Multiset.map",
        sig!((A -> B) -> (Multiset A) -> (Multiset B)),
        |cx, a| Ok(Value::multiset(image(cx, &a[0], &a[1])?)),
    )
    .transfer(Transfer::Map)
    .stream(Stream::Map, Need::Bag),
    MULTISET_FILTER = op(
        "Multiset.filter",
        sig!((A -> Prop) -> (Multiset A) -> (Multiset A)),
        filter,
    )
    .also(&["Finset.filter"])
    .transfer(Transfer::Filter)
    .stream(Stream::Filter, Need::Sequence),
];

/// The element in its ground form, and where it is or would go.
fn position(
    cx: &mut Context,
    multiset: &Value,
    element: &Value,
) -> Eval<(Value, Result<usize, usize>)> {
    let element = cx.ground(element.clone())?;
    let at = multiset.items()?.binary_search(&element);
    Ok((element, at))
}

pub(super) fn image(cx: &mut Context, function: &Value, collection: &Value) -> Eval<Vec<Value>> {
    cx.map(collection.items()?, |cx, x| {
        cx.apply(function, x.clone()).and_then(|y| cx.ground(y))
    })
}
