module

public import LeanOracle.Export.Premises

/-!
A real function that a claim reads only at a few points is as good as its values there. As variables
of their own, those can be solved for.
-/

public section

namespace LeanOracle.Export

open Lean Meta

private def mostReadings : Nat := 32

private structure Reading where
  /-- As the statement has it. -/
  source : Expr
  /-- Earlier readings in these stand as their values. -/
  arguments : Array Expr
  value : Expr

variable {α : Type} [Inhabited α]

private def sameArguments (these those : Array Expr) : MetaM Expr := do
  return mkAndN (← (these.zip those).toList.mapM fun (a, b) => mkEq a b)

/-- Gives each reading of `f` in the `terms` a variable, innermost first. `k` gets nothing if `f` is
also used in another way. -/
private partial def withValues (f result : Expr) (arity : Nat) (terms : Array Expr)
    (found : Array Reading) (k : Option (Array Reading) → ExportM α) : ExportM α := do
  let mentions (e : Expr) := e.containsFVar f.fvarId!
  let isReading (e : Expr) :=
    e.getAppFn == f && e.getAppNumArgs == arity && !e.hasLooseBVars && !e.getAppArgs.any mentions
  let some reading := terms.findSome? (·.find? isReading)
    | k (if terms.any mentions then none else found)
  if found.size == mostReadings then return ← k none
  withLocalDeclD `value result fun value =>
    let source := reading.replaceFVars (found.map (·.value)) (found.map (·.source))
    let terms := terms.map (·.replace fun e => if e == reading then value else none)
    let found := found.push { source, arguments := reading.getAppArgs, value }
    withValues f result arity terms found k

/-- Readings at the same point have the same value. -/
private def agreements (readings : Array Reading) : MetaM (Array Expr) :=
  readings.zipIdx.flatMapM fun (own, rank) => (readings.extract 0 rank).filterMapM fun earlier => do
    let areApart ← (own.arguments.zip earlier.arguments).anyM fun (a, b) => do
      let type ← libraryHead? (← inferType a)
      return a.int?.isSome && b.int?.isSome && a.int? != b.int? &&
        type.any [``Nat, ``Int, ``Rat, `Real, `Complex].contains
    if areApart then return none
    mkArrow (← sameArguments own.arguments earlier.arguments) (← mkEq own.value earlier.value)

private def byReadings (conclusion f : Expr) (premises : Premises) (k : Premises → ExportM α) :
    ExportM α := do
  forallTelescopeReducing (← inferType f) fun point result => do
    let mentions (e : Expr) := e.containsFVar f.fvarId!
    let hypotheses ← premises.proofs.mapM (inferType ·)
    let types ← (premises.unknowns.map (·.x) ++ point).mapM (inferType ·)
    let isEquated := hypotheses.any fun own => (own.find? fun e => e.isEq && mentions e).isSome
    let isReal := (← libraryHead? result).any [`Real, `Complex, `NNReal].contains
    let isDependent := types.any fun type => (point.push f).any (type.containsFVar ·.fvarId!)
    let isFinite ← point.allM fun x => do isEvidentlyFinite (← inferType x)
    unless isEquated && isReal && !isDependent && !isFinite do return ← k premises
    let terms := hypotheses.push conclusion ++ premises.unknowns.filterMap (·.formula.map (·.2))
    withValues f result point.size terms #[] fun readings => do
      let some readings := readings | k premises
      if readings.any (·.arguments.any (premises.leadsTo · f)) then return ← k premises
      let unknowns ← readings.mapM fun own =>
        return { x := own.value, name := ← display own.source }
      let cases ← readings.mapM fun own => return (← sameArguments point own.arguments, own.value)
      let premises := { premises with unknowns := premises.unknowns ++ unknowns }.solve f
        "any function with these values" (← mkLambdaFVars point (← firstOf cases))
      withLocalDeclsDND ((← agreements readings).map (`agreement, ·)) fun proofs =>
        k { premises with proofs := premises.proofs ++ proofs }

def withReadings (conclusion : Expr) (premises : Premises) (k : Premises → ExportM α) : ExportM α :=
  let searched := premises.unknowns.filter fun own => own.formula.isNone && own.flattened.isNone
  let step (own : Unknown) (k : Premises → ExportM α) (premises : Premises) :=
    byReadings conclusion own.x premises k
  (searched.foldr step k) premises

end LeanOracle.Export
