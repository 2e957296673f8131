module

public import LeanOracle.Export.Native

/-! Limits, infinite sums and asymptotics. Their operations are never exact, so no verdict rests on
the instances being the library's. -/

public section

namespace LeanOracle.Export

open Lean Meta

/-- The type of the results of `f`, after those of its arguments. -/
private def signatureOf (f : Expr) : MetaM (Expr × Expr) := do
  let .forallE _ source target _ ← whnf (← inferType f) | refuse m!"`{f}`, which is no function"
  if target.hasLooseBVars then refuse m!"`{f}`, which is a dependent function"
  return (source, target)

private def requireNumbers (f : Expr) : ExportM Unit := do
  unless [Ty.nat, .int, .rat, .real].contains (← representation (← signatureOf f).2) do
    refuse m!"a limit of `{f}`, whose values are not real numbers"

/-- `f` as a sequence, where its argument goes along `filter`. -/
private def along (f filter : Expr) : ExportM Term := do
  let source ← libraryHead? (← whnfR (← signatureOf f).1)
  let isNumber := source.any [``Nat, ``Int, ``Rat, `Real].contains
  unless (← libraryHead? filter) == `Filter.atTop && isNumber do
    refuse m!"the filter `{filter}`"
  requireNumbers f
  translate f

/-- The sequence whose terms are `combine` of those of the sequences. -/
private def termwise (sequences : Array Term) (combine : Array Term → Term) : ExportM Term := do
  let id ← freshId
  return .lambda { id, ty := .nat } none (combine (sequences.map (·.apply (.var id))))

private def translateTendsto (f source target : Expr) : ExportM Term := do
  let sequence ← along f source
  match ← libraryHead? target with
  | `nhds => return .op "Real.tendsTo" #[sequence, ← translate target.appArg!]
  | `Filter.atTop => return .op "Real.growsForever" #[sequence]
  | `Filter.atBot => return .op "Real.growsForever" #[← termwise #[sequence] (.op "Real.neg")]
  | _ => refuse m!"the filter `{target}`"

private def translateRatio (filter f g : Expr) : ExportM Term := do
  termwise #[← along f filter, ← along g filter] fun terms =>
    .op "Real.mul" #[terms[0]!, .op "Real.inv" #[terms[1]!]]

/-- The type of the indices and the terms, which must be real. -/
private def realTerms (f : Expr) : ExportM (Array Term) := do
  requireNumbers f
  return #[← translateDomain (← signatureOf f).1, ← translate f]

private def translateTotal (isSum : Bool) (f : Expr) : ExportM Term := do
  let (source, target) ← signatureOf f
  if source.isConstOf ``Nat && (← libraryHead? (← whnfR target)) == `MvPowerSeries then
    if ← hasNativeCoefficients (← whnfR target) then
      let args := #[← translateDomain target, ← translate f]
      return if isSum then .op "PowerSeries.tsum" args else .op "PowerSeries.tprod" args
  unless isSum do refuse m!"an infinite product of `{f}`"
  return .op "Real.tsum" (← realTerms f)

/-- Runs `k` on the explicit arguments of a constant, but for a last one that asks for the usual
order of summation. -/
private def withExplicit (f : Expr) (args : Array Expr) (k : List Expr → ExportM Term) :
    ExportM Term := do
  let arity := (← getConstInfo f.constName!).type.getForallArity
  saturate f args arity do
    let given ← explicitArguments (mkAppN f (args.extract 0 arity))
    let given := given.filter (!·.isAppOf `SummationFilter.unconditional)
    applyTo (← k given.toList) (args.extract arity)

private def translateLimit (name : Name) (given : List Expr) : ExportM Term := do
  match name, given with
  | `tsum, [f] => translateTotal true f
  | `tprod, [f] => translateTotal false f
  | `Summable, [f] => return .op "Real.summable" (← realTerms f)
  | `HasSum, [f, total] =>
    return .and (.op "Real.summable" (← realTerms f))
      (.op "Eq" #[.op "Real.tsum" (← realTerms f), ← translate total])
  | `Filter.Tendsto, [f, source, target] => translateTendsto f source target
  | `Asymptotics.IsBigO, [l, f, g] => return .op "Real.staysBounded" #[← translateRatio l f g]
  | `Asymptotics.IsLittleO, [l, f, g] => return .op "Real.tendsTo" #[← translateRatio l f g, .nat 0]
  | `Asymptotics.IsEquivalent, [l, f, g] =>
    return .op "Real.tendsTo" #[← translateRatio l f g, .nat 1]
  | _, _ => refuse m!"`{name}` in another order of summation"

private def limitNames : List Name :=
  [`tsum, `tprod, `Summable, `HasSum, `Filter.Tendsto, `Asymptotics.IsBigO, `Asymptotics.IsLittleO,
    `Asymptotics.IsEquivalent]

/-- The rule for a library constant, as `specialRule?` gives it. -/
def limitRule? (f : Expr) (args : Array Expr) : Option (Nat × ExportM Term) := do
  guard (limitNames.contains f.constName!)
  return (0, withExplicit f args (translateLimit f.constName!))

end LeanOracle.Export
