module

public import LeanOracle.Export.Arithmetic
public import LeanOracle.Export.Isolate
public import LeanOracle.Export.Sets
public import LeanOracle.Export.View

/-! Reads hypotheses as equations for a function or a set. -/

public section

namespace LeanOracle.Export

open Lean Meta

/-- The conjuncts of a hypothesis that mentions `f`, also under `∀` and the user's definitions. -/
partial def conjuncts (f hypothesis : Expr) : MetaM (Array Expr) := do
  unless hypothesis.containsFVar f.fvarId! do return #[hypothesis]
  forallTelescope hypothesis.consumeMData.headBeta fun xs body => do
    let body := body.consumeMData.headBeta
    let inner (e : Expr) := do (← conjuncts f e).mapM (mkForallFVars xs ·)
    if let some (left, right) := body.and? then return (← inner left) ++ (← inner right)
    if let some unfolded ← unfoldOwn? body then return ← inner unfolded
    return #[hypothesis]

/-- The arguments at which `e` reads `f`, if it is `f …` or `… ∈ f`. -/
def reading? (f e : Expr) : MetaM (Option (Array Expr)) := do
  if e.getAppFn == f then return e.getAppArgs
  let some (set, element) ← membership? [`Set] e | return none
  return if set == f then some #[element] else none

/-- Runs `k` on the binders of `∀ …, f arguments = value`, its arguments and its value. A bare
`f arguments` has the value `True`, and its negation `False`. -/
def withEquation? {α : Type} (f hypothesis : Expr)
    (k : Array Expr → Array Expr → Expr → MetaM (Option α)) : MetaM (Option α) :=
  forallTelescope hypothesis fun xs body => do
    let body := body.consumeMData
    let sides := match body.iff? <|> body.eq?.map (·.2) with
      | some (left, right) => [(left, right), (right, left)]
      | none => [body.not?.elim (body, mkConst ``True) (·, mkConst ``False)]
    sides.findSomeM? fun (defined, value) => do
      let some arguments ← reading? f defined.consumeMData | return none
      if arguments.isEmpty then return none
      k xs arguments value

/-- As `withEquation?`, for a recurrence such as `∀ n, f (n + 1) - f n = d` that is not yet solved
for its last term. One with a term of any sequence alone on a side is meant to define that. -/
private def withLastTerm? {α : Type} (f hypothesis : Expr)
    (k : Array Expr → Array Expr → Expr → MetaM (Option α)) : MetaM (Option α) :=
  forallTelescope hypothesis fun xs body => do
    let some (_, left, right) := body.consumeMData.eq? | return none
    if xs.isEmpty || [left, right].any fun e => e.isApp && e.getAppFn.isFVar then return none
    let guards ← (← xs.filterM (isProof ·)).toList.mapM inferType
    ((← isolations f left right) ++ (← isolations f right left)).findSomeM? fun (term, value) => do
      let .app head index := term.consumeMData | return none
      unless head == f && value.containsFVar f.fvarId! do return none
      let isEarlier facts _ (other : Array Expr) := followsFrom facts (less other[0]! index)
      unless ← allUses #[f] 1 isEarlier guards value do return none
      k xs #[index] value

/-- The value that `∀ xs, f xs = …` or `∀ x, x ∈ f ↔ …` gives to `f`. It may mention `f`. -/
def formula? (f hypothesis : Expr) : MetaM (Option Expr) :=
  withEquation? f hypothesis fun xs arguments value => do
    unless arguments.size == xs.size && xs.all arguments.contains do return none
    mkLambdaFVars arguments value

/-- The value that `f = …` gives to `f`. -/
def wholeFormula? (f hypothesis : Expr) : Option Expr := do
  let (_, left, right) ← hypothesis.consumeMData.eq?
  ([(left, right), (right, left)].lookup f).filter (!·.containsFVar f.fvarId!)

/-- The value that `∀ x, x ∈ s ↔ …` gives to the finset `s`. -/
def finsetFormula? (s hypothesis : Expr) : MetaM (Option Expr) :=
  forallTelescope hypothesis fun xs body => do
    let some (left, right) := body.iff? | return none
    [(left, right), (right, left)].findSomeM? fun (defined, value) => do
      let some (set, x) ← membership? [`Finset] defined | return none
      let env ← getEnv
      unless set == s && xs == #[x] && isInView env `Set.toFinset && isLibrary env `Set.toFinset do
        return none
      let .app (.const _ levels) element ← whnfR (← inferType s) | return none
      let members ← ofFunction (.app (mkConst `Set levels) element) (← mkLambdaFVars xs value)
      let finite ← mkAppM `Fintype #[mkApp2 (mkConst `Set.Elem levels) element members]
      return mkApp3 (mkConst `Set.toFinset levels) element members (← mkSorry finite false)

/-- One equation of a recurrence, as it bears on the natural numbers `point`. -/
structure Rule where
  source : Expr
  /-- When it speaks of that point. -/
  applies : Expr
  value : Expr
  /-- Whether it speaks of a single point. -/
  isInitial : Bool
  deriving Inhabited

/-- The factor and offset for which `index` is `factor * x + offset`. -/
private def linear? (x index : Expr) : MetaM (Option (Nat × Nat)) := do
  let valueAt (n : Nat) := withDefault (evalNat (index.replaceFVar x (mkNatLit n))).run
  let (some offset, some next) := (← valueAt 0, ← valueAt 1) | return none
  let factor := next - offset
  let line := mkNatAdd (mkNatMul (mkNatLit factor) x) (mkNatLit offset)
  return if 0 < factor && (← followsFrom [] (mkNatEq index line)) then (factor, offset) else none

/-- Reads an equation such as `∀ n ≥ 1, f (2 * n + 1) 0 = …`. -/
def rule? (f : Expr) (point : Array Expr) (source : Expr) : MetaM (Option Rule) := do
  let read (xs arguments : Array Expr) (value : Expr) : MetaM (Option Rule) := do
    unless arguments.size == point.size do return none
    let (guards, variables) := (← xs.filterM (isProof ·), ← xs.filterM (not <$> isProof ·))
    let conditions ← guards.mapM inferType
    if (conditions.push value).any fun e => guards.any (e.containsFVar ·.fvarId!) then return none
    let mut (solved, solutions, matching) := (#[], #[], #[])
    for index in arguments, m in point do
      if let some numeral ← withDefault (evalNat index).run then
        matching := matching.push (mkNatEq m (mkNatLit numeral))
        continue
      let some x := variables.find? fun x => index.containsFVar x.fvarId! && !solved.contains x
        | return none
      unless (← inferType x).isConstOf ``Nat do return none
      let some (factor, offset) ← linear? x index | return none
      let mut solution := m
      if 0 < offset then
        matching := matching.push (mkNatLE (mkNatLit offset) m)
        solution := mkNatSub m (mkNatLit offset)
      if 1 < factor then
        matching := matching.push (mkNatEq (remainder solution factor) (mkNatLit 0))
        solution := quotient solution factor
      (solved, solutions) := (solved.push x, solutions.push solution)
    unless solved.size == variables.size do return none
    return some {
      source, isInitial := variables.isEmpty, value := value.replaceFVars solved solutions
      applies := (mkAndN (matching ++ conditions).toList).replaceFVars solved solutions }
  return (← withEquation? f source read) <|> (← withLastTerm? f source read)

end LeanOracle.Export
