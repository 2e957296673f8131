module

public import LeanOracle.Bridge.Game
public import LeanOracle.Export.Recurrence

/-! Hypotheses that define a function or a set piece by piece: under guards, or by two
implications. -/

public section

namespace LeanOracle.Export

open Lean Meta

/-- The equation `∀ xs, guards → f xs = value` or `∀ x, f (2 * x + 1) = value`, as it bears on
`point`. The value may mention `f`. -/
def guardedRule? (f : Expr) (point : Array Expr) (source : Expr) : MetaM (Option Rule) :=
  withEquation? f source fun xs arguments value => do
    let (guards, variables) := (← xs.filterM (isProof ·), ← xs.filterM (not <$> isProof ·))
    unless arguments.size == point.size && variables.size == point.size do return none
    let mut (solved, solutions) := (arguments, point)
    if variables.all arguments.contains then
      if guards.isEmpty then return none
    else
      let #[x] := variables | return none
      let some solution ← solution? x arguments[0]! point[0]! | return none
      (solved, solutions) := (variables, #[solution])
    let conditions ← guards.mapM inferType
    let isTangled (e : Expr) := (guards.push f).any (e.containsFVar ·.fvarId!)
    if (conditions ++ solutions).any isTangled || isTangled (value.abstract #[f]) then return none
    return some {
      source, isInitial := false, value := value.replaceFVars solved solutions
      applies := (mkAndN conditions.toList).replaceFVars solved solutions }

/-- For `∀ x y, x ∈ s → rest`, the function `fun x => ∀ y, rest`. If `isOutside`, the premise is
`x ∉ s`. -/
private def consequence? (s source : Expr) (isOutside : Bool) : MetaM (Option Expr) :=
  forallTelescope source fun xs body => xs.findSomeM? fun premise => do
    let type := (← inferType premise).consumeMData
    let some member := if isOutside then type.not? else some type | return none
    let some #[x] ← reading? s member | return none
    let rest ← mkForallFVars (xs.filter fun y => y != x && y != premise) body
    unless xs.contains x && !rest.containsFVar premise.fvarId! do return none
    if xs.any ((← inferType x).containsFVar ·.fvarId!) then return none
    mkLambdaFVars #[x] rest

/--
Two of the `parts` that say `x ∈ s → A x` and `x ∉ s → B x`, where `B x` is the negation of `A x`,
and the one hypothesis `∀ x, x ∈ s ↔ A x` that they amount to. That is how the losing positions of a
game are often given.
-/
def asEquivalence? (s : Expr) (parts : Array Expr) : MetaM (Option (Array Expr × Expr)) :=
  parts.findSomeM? fun first => do
    let some inside ← consequence? s first false | return none
    parts.findSomeM? fun second => do
      let some outside ← consequence? s second true | return none
      lambdaBoundedTelescope inside 1 fun xs holds => do
        let opposed ← mkForallFVars xs (mkIff (mkNot holds) (outside.beta xs))
        -- The proof must not use the hypotheses, as these two are about to be dropped.
        let (context, instances, _) ← removeUnused (← getLCtx).getFVars (collectFVars {} opposed)
        let proved ← observing? <| withLCtx context instances <| withDefault <|
          LeanOracle.Bridge.prove opposed #[] `(tactic| (
            intros
            first
              | (simp only [Classical.not_forall, Classical.not_not, exists_prop]; done)
              | grind))
        let some proof := proved | return none
        if (← assumption? proof).isSome then return none
        let member := mkAppN (← asFunction s) xs
        return some (#[first, second], ← mkForallFVars xs (mkIff member holds))

/-- The natural numbers that make up `e`, through pairs and subtypes. -/
private partial def numbers (e : Expr) : MetaM (List Expr) := do
  let type ← whnf (← inferType e)
  if type.isConstOf ``Nat then return [e]
  let part (name : Name) := do numbers (← reduceOwn (← withDefault (mkAppM name #[e])))
  match ← libraryHead? type with
  | ``Prod => return (← part ``Prod.fst) ++ (← part ``Prod.snd)
  | ``Subtype => part ``Subtype.val
  | _ => return []
where
  /-- `(a, b).1` is `a`. The projection of a variable stays as the user would write it. -/
  reduceOwn (e : Expr) : MetaM Expr := do
    if (← constructorApp? e.appArg!).isNone then return e
    whnfCore (← unfoldDefinition e)

/-- Whether `value`, the value of `f` at `point`, uses `f` only at earlier points: with a smaller
sum of their numbers, or before it in a dictionary. -/
def descendsByMeasure (f : Expr) (point : Array Expr) (value : Expr) : MetaM Bool := do
  let key (arguments : Array Expr) := arguments.toList.flatMapM numbers
  let own ← key point
  if own.isEmpty then return false
  let orders : List (List Expr → List Expr) :=
    [fun parts => [parts.foldr mkNatAdd (mkNatLit 0)], id, List.reverse]
  orders.anyM fun order =>
    allUses #[f] point.size (facts := []) (e := value) fun facts _ arguments => do
      followsFrom facts (precedes (order (← key arguments)) (order own))

end LeanOracle.Export
