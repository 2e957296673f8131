import Lean

/-! What statements about one operation need: arguments at the edges of a machine word, and the
values that Lean's own evaluator gives. -/

def naturalEdges : List Nat :=
  [0, 1, 2, 63, 64, 2147483647, 2147483648, 3037000499, 3037000500, 4294967295, 4294967296,
    4611686018427387903, 4611686018427387904, 9223372036854775806, 9223372036854775807, 12]

def integerEdges : List Int :=
  [0, 1, -1, 2, -2, 7, -7, 2147483648, -2147483648, 3037000500, -3037000500, 4611686018427387904,
    -4611686018427387904, 9223372036854775807, -9223372036854775807, -9223372036854775808]

def naturalEdge (n : Nat) : Nat := naturalEdges.get ⟨n % 16, Nat.mod_lt _ (by decide)⟩

def integerEdge (n : Nat) : Int := integerEdges.get ⟨n % 16, Nat.mod_lt _ (by decide)⟩

open Lean Elab Term Meta in
/-- The list of the values of `f a b` for `a` and `b` below `side`, written out. -/
elab "table% " side:num f:term:max : term => do
  let all ← `((List.range ($side * $side)).map fun i => ($f (i / $side) (i % $side) : Nat))
  let value ← instantiateMVars (← elabTermAndSynthesize all none)
  return toExpr (← unsafe evalExpr (List Nat) (← inferType value) value)

