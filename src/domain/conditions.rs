//! Lists a type whose values must meet conditions.

use crate::limits::Limit;
use crate::value::{Context, Domain, Eval, Listing};

/// So few values are quicker to list and test than to build.
const FEW: usize = 256;

/// `plainly` lists the values that might belong and tests each. Where that would take long, or
/// would not end, the solver builds them as the conditions ask.
pub(super) fn listed_or_built(
    cx: &mut Context,
    domain: Domain,
    bound: Option<u64>,
    plainly: impl Fn(&mut Context) -> Eval<Listing>,
) -> Eval<Listing> {
    let plain = cx.if_short(FEW, |cx| plainly(cx))?;
    let mut listing = match plain {
        Some(listing) if listing.complete => return Ok(listing),
        Some(listing) if bound.is_some() => listing,
        _ => match cx.generate(&domain, bound) {
            Ok(Some(listing)) => listing,
            Err(stop) if !stop.is_recoverable() || stop.limit() == Some(Limit::CollectionSize) => {
                return Err(stop);
            }
            _ => plain.map_or_else(|| plainly(cx), Ok)?,
        },
    };
    // The conditions may leave finitely many, and these may be all.
    if !listing.complete && bound.is_some() && listing.values.len() <= FEW {
        let all = cx.if_short(FEW, |cx| cx.try_count(&domain))?;
        listing.complete = all.flatten() == Some(listing.values.len());
    }
    Ok(listing)
}
