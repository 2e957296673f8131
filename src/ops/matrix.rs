//! Matrices. A product is tabulated, so that a power is not computed again for each entry.

use super::op;
use super::ring::{RINGS, Ring};
use crate::domain::Functions;
use crate::value::{Context, Domain, Eval, Stop, Value};

operations![
    MATRIX_MUL = op(
        "Matrix.mul",
        sig!(Domain -> Domain -> Domain -> A -> B -> I),
        product
    )
    .instance_of(&["HMul.hMul"], &["Matrix"]),
    MATRIX_DET = op(
        "Matrix.det",
        sig!(Domain -> Domain -> (I -> I -> A) -> A),
        |cx, a| {
            let (ring, indices) = (Ring::of(cx, &a[1])?, cx.finite_elements(a[0].as_domain()?)?);
            let rows = entries(cx, &a[2], &indices, &indices)?;
            let (determinant, _) = adjugate(cx, &ring, rows, 0)?;
            Ok(determinant)
        }
    )
    .at(RINGS),
    MATRIX_INV =
        op("Matrix.inv", sig!(Domain -> A -> A), inverse).instance_of(&["Inv.inv"], &["Matrix"]),
    MATRIX_RANK = op(
        "Matrix.rank",
        sig!(Domain -> Domain -> Domain -> (I -> B -> A) -> Nat),
        |cx, a| {
            let ring = Ring::of(cx, &a[2])?;
            if let Ring::Residues(modulus) = &ring
                && !super::PRIME.apply(cx, [modulus.clone()])?.as_bool()?
            {
                return Err(Stop::unsupported(
                    "the rank modulo a number that is not prime",
                ));
            }
            let (rows, columns) = (
                cx.finite_elements(a[0].as_domain()?)?,
                cx.finite_elements(a[1].as_domain()?)?,
            );
            let mut rows = entries(cx, &a[3], &rows, &columns)?;
            Ok(eliminate(cx, &ring, &mut rows, columns.len())?.0.into())
        }
    )
    .at(RINGS.split_at(1).1),
];

fn entries(
    cx: &mut Context,
    matrix: &Value,
    rows: &[Value],
    columns: &[Value],
) -> Eval<Vec<Vec<Value>>> {
    cx.reserve(rows.len().saturating_mul(columns.len()))?;
    let row = |index: &Value| {
        let row = cx.apply(matrix, index.clone())?;
        cx.map(columns, |cx, own| cx.apply(&row, own.clone()))
    };
    rows.iter().map(row).collect()
}

/// The indices of the rows and of the columns of a type of matrices.
fn indices(cx: &mut Context, matrices: &Value) -> Eval<[Vec<Value>; 2]> {
    let functions = |own: &Domain| {
        own.of_kind::<Functions>()
            .cloned()
            .ok_or_else(Stop::undefined)
    };
    let outer = functions(matrices.as_domain()?)?;
    let inner = functions(outer.results.as_domain()?)?;
    Ok([
        cx.finite_elements(&outer.arguments)?,
        cx.finite_elements(&inner.arguments)?,
    ])
}

fn table(indices: &[Value], values: Vec<Value>) -> Value {
    Value::function(indices.iter().cloned().zip(values).collect(), None)
}

fn product(cx: &mut Context, args: &[Value]) -> Eval {
    let (ring, [rows, middle], [_, columns]) = (
        Ring::of(cx, &args[2])?,
        indices(cx, &args[0])?,
        indices(cx, &args[1])?,
    );
    let (left, right) = (
        entries(cx, &args[3], &rows, &middle)?,
        entries(cx, &args[4], &middle, &columns)?,
    );

    let product = cx.map(&left, |cx, row| {
        let entry = |cx: &mut Context, at: usize| {
            row.iter().zip(&right).try_fold(ring.zero(), |sum, (a, b)| {
                ring.add_product(cx, &sum, a, &b[at])
            })
        };
        Ok(table(&columns, cx.map(0..columns.len(), entry)?))
    })?;
    Ok(table(&rows, product))
}

/// It is 0 unless the determinant is a unit.
fn inverse(cx: &mut Context, args: &[Value]) -> Eval {
    let (ring, [indices, _]) = (Ring::of(cx, &args[0])?, indices(cx, &args[0])?);
    let rows = entries(cx, &args[1], &indices, &indices)?;
    let (determinant, adjugate) = adjugate(cx, &ring, rows, indices.len())?;
    let scale = ring.unit_inverse(cx, &determinant)?;
    let rows = cx.map(&adjugate, |cx, row| {
        Ok(table(
            &indices,
            cx.map(row, |cx, own| ring.mul(cx, own, &scale))?,
        ))
    })?;
    Ok(table(&indices, rows))
}

/// The determinant, and the first `columns` columns of the adjugate. Those are 0 if the matrix is singular.
fn adjugate(
    cx: &mut Context,
    ring: &Ring,
    mut rows: Vec<Vec<Value>>,
    columns: usize,
) -> Eval<(Value, Vec<Vec<Value>>)> {
    // A residue need not have an inverse. But both results are polynomials in the entries, so they
    // are the residues of those for the integers.
    let field = if matches!(ring, Ring::Residues(_)) {
        &Ring::Rationals
    } else {
        ring
    };
    let into_ring = |cx: &mut Context, own: Value| {
        if field == ring {
            Ok(own)
        } else {
            ring.cast(cx, own)
        }
    };
    let size = rows.len();
    for (at, row) in rows.iter_mut().enumerate() {
        row.extend(cx.map(0..columns, |cx, own| {
            field.cast(cx, Value::Int((own == at).into()))
        })?);
    }
    let (rank, determinant) = eliminate(cx, field, &mut rows, size)?;
    let mut solution = vec![vec![ring.zero(); columns]; size];
    if rank < size {
        return Ok((ring.zero(), solution));
    }
    // Back substitution, with the right sides multiplied by the determinant.
    for (at, column) in itertools::iproduct!((0..size).rev(), 0..columns) {
        let known = (at + 1..size).try_fold(field.zero(), |sum, later| {
            field.add_product(cx, &sum, &rows[at][later], &solution[later][column])
        })?;
        let (known, scale) = (field.neg(cx, &known)?, field.inverse(cx, &rows[at][at])?);
        let rest = field.add_product(cx, &known, &determinant, &rows[at][size + column])?;
        solution[at][column] = field.mul(cx, &rest, &scale)?;
    }
    let solution = solution
        .into_iter()
        .map(|row| cx.map(row, into_ring))
        .collect::<Eval<_>>()?;
    Ok((into_ring(cx, determinant)?, solution))
}

/// Gaussian elimination with pivots in the first `columns` columns. What is left of a row's pivot is
/// stale. Gives the rank, and the product of the pivots with the sign of the swaps.
fn eliminate(
    cx: &mut Context,
    ring: &Ring,
    rows: &mut [Vec<Value>],
    columns: usize,
) -> Eval<(usize, Value)> {
    let (mut rank, mut product) = (0, ring.one(cx)?);
    for column in 0..columns {
        let mut found = rank;
        while found < rows.len() && ring.is_zero(cx, &rows[found][column])? {
            found += 1;
        }
        if found == rows.len() {
            continue;
        } else if found != rank {
            rows.swap(found, rank);
            product = ring.neg(cx, &product)?;
        }
        rank += 1;
        let (done, rest) = rows.split_at_mut(rank);
        let pivot = &done[rank - 1][column..];
        product = ring.mul(cx, &product, &pivot[0])?;
        let scale = ring
            .inverse(cx, &pivot[0])
            .and_then(|own| ring.neg(cx, &own))?;
        for row in rest {
            let factor = ring.mul(cx, &row[column], &scale)?;
            for (entry, above) in row[column..].iter_mut().zip(pivot).skip(1) {
                *entry = ring.add_product(cx, entry, &factor, above)?;
            }
        }
    }
    Ok((rank, product))
}
