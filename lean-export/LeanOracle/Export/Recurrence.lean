module

public import LeanOracle.Export.Equation

/-! Solves recurrences. Where the rules cover every point and use only earlier ones, exactly one
function follows them, so they need not be tested. -/

public section

namespace LeanOracle.Export

open Lean Meta

/-- Functions that are defined together, each with its rules at `point`. The first rule that applies
gives the value. -/
structure Recurrence where
  functions : Array Expr
  point : Array Expr
  rules : Array (Array Rule)

/-- The most first terms that may be left open. -/
private def mostOpen : Nat := 16

def anyApplies (rules : Array Rule) : Expr := anyOf (rules.toList.map (·.applies))

/-- The points at which no rule applies, if they are a few first terms of a sequence. -/
def uncovered? (point : Array Expr) (rules : Array Rule) : MetaM (Option (List Nat)) := do
  let covered := anyApplies rules
  if ← followsFrom [] covered then return some []
  let #[m] := point | return none
  let some start ← (List.range' 1 mostOpen).findM? fun start =>
    followsFrom [mkNatLE (mkNatLit start) m] covered | return none
  let isAt (i : Nat) := mkNatEq m (mkNatLit i)
  let doubtful ← (List.range start).filterM (not <$> followsFrom [isAt ·] covered)
  return if ← doubtful.allM (areContradictory [isAt ·, covered]) then doubtful else none

/-- Whether each value rests only on earlier ones, in some dictionary order of the arguments and
then of the functions. -/
def Recurrence.descends (recurrence : Recurrence) : MetaM Bool := do
  let { functions, point, rules } := recurrence
  let orders (count : Nat) := if count == 1 then [false] else [false, true]
  (orders point.size).anyM fun lastFirst => (orders functions.size).anyM fun backwards => do
    let key (position : Nat) (arguments : Array Expr) :=
      (if lastFirst then arguments.reverse else arguments).toList ++
        [mkNatLit (if backwards then functions.size - position else position)]
    rules.zipIdx.allM fun (own, position) => own.zipIdx.allM fun (rule, index) => do
      let isEarlier facts callee arguments :=
        followsFrom facts (precedes (key callee arguments) (key position point))
      let facts := [rule.applies, mkNot (anyApplies (own.extract 0 index))]
      pure (!functions.any (rule.applies.containsFVar ·.fvarId!)) <&&>
        allUses functions point.size isEarlier facts rule.value

/-- What is left to test: each rule, at the points that an earlier one has taken. -/
def Recurrence.overlaps (recurrence : Recurrence) : MetaM (Array Expr) :=
  (recurrence.functions.zip recurrence.rules).flatMapM fun (f, rules) =>
    rules.zipIdx.filterMapM fun (rule, index) => do
      let taken ← (rules.extract 0 index).filterM fun earlier =>
        not <$> areContradictory [rule.applies, earlier.applies]
      if taken.isEmpty then return none
      let claim ← mkEq (mkAppN (← asFunction f) recurrence.point) rule.value
      mkForallFVars recurrence.point (← mkArrowN #[anyApplies taken, rule.applies] claim)

private def tuple (parts : Array Expr) : MetaM Expr :=
  parts.pop.foldrM (init := parts.back!) fun part rest => mkAppM ``Prod.mk #[part, rest]

private def components (count : Nat) (whole : Expr) : List Expr :=
  match count with
  | 0 | 1 => [whole]
  | count + 1 => .proj ``Prod 0 whole :: components count (.proj ``Prod 1 whole)

/-- The value of the first of the `cases` whose condition holds, or else of the last. -/
def firstOf (cases : Array (Expr × Expr)) : MetaM Expr :=
  cases.pop.foldrM (init := cases.back!.2) fun (condition, value) rest =>
    let decision := mkApp (mkConst ``Classical.propDecidable) condition
    mkAppOptM ``ite #[none, condition, decision, value, rest]

/--
The functions for which each `functions[i] point` is `values[i]`, if that recursion ends. The terms
are only ever translated, so their proofs are left out.
-/
def byRecursion (functions point values : Array Expr) : MetaM (Array Expr) := do
  let tag (position : Nat) := if functions.size == 1 then #[] else #[mkNatLit position]
  let keys ← functions.mapIdxM fun position _ => tuple (tag position ++ point)
  let (domain, result) := (← inferType keys[0]!, ← inferType values[0]!)
  let omitted (p : Expr) := Expr.app (mkConst ``lcProof) p
  let truth := mkConst ``True
  let before := mkLambda `j .default domain (mkLambda `k .default domain truth)
  let step ← withLocalDeclD `key domain fun key => do
    withLocalDeclD `earlier (← mkArrowN #[domain, truth] result) fun earlier => do
      let calls ← (functions.zip keys).mapM fun (f, key) => do
        ofFunction (← inferType f) (← mkLambdaFVars point (mkApp2 earlier key (omitted truth)))
      let parts := (components ((tag 0).size + point.size) key).toArray
      let body ← firstOf <| values.mapIdx fun position value =>
        (mkNatEq parts[0]! (mkNatLit position), value)
      let body := body.replaceFVars (functions ++ point) (calls ++ parts.extract (tag 0).size)
      mkLambdaFVars #[key, earlier] body
  let fix := mkApp5 (mkConst ``WellFounded.fix [← getLevel domain, ← getLevel result]) domain
    (mkLambda `key .default domain result) before (omitted (← mkAppM ``WellFounded #[before])) step
  keys.mapM fun key => mkLambdaFVars point (.app fix key)

def Recurrence.solutions (recurrence : Recurrence) : MetaM (Array Expr) := do
  let values ← recurrence.rules.mapM fun rules =>
    firstOf (rules.map fun rule => (rule.applies, rule.value))
  byRecursion recurrence.functions recurrence.point values

end LeanOracle.Export
