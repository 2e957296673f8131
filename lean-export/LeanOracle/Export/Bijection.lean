module

public import LeanOracle.Export.Opening

/-!
A bijection of an infinite type cannot be listed. It becomes two functions, where a hypothesis gives
a formula for one direction, or where the claim reads it only at a few points.
-/

public section

namespace LeanOracle.Export

open Lean Meta

private def omitted (p : Expr) : Expr := .app (mkConst ``lcProof) p

/-- Puts the `functions` in the place of every way to write the two directions of `σ`. -/
private def withDirections (σ : Expr) (functions : Array Expr) (e : Expr) : MetaM Expr :=
  Meta.transform e fun part => do
    unless part.containsFVar σ.fvarId! do return .done part
    let head ← libraryHead? part
    unless part.isProj || head.any [`Equiv.toFun, `Equiv.invFun, `DFunLike.coe].contains do
      return .continue
    for (f, index) in functions.zipIdx do
      for count in [0, 1].filter (· ≤ part.getAppNumArgs) do
        let direction := part.getBoundedAppFn count
        if ← isDefEq (← inferType direction) (← inferType f) <&&>
            isDefEq direction (.proj `Equiv index σ) then
          return .visit (mkAppN f (part.getBoundedAppArgs count))
    return .continue

/-- The inverse of `formula`, and what must be tested for it to be one. -/
private def inverseOf (formula : Expr) (source target : Expr) : MetaM (Expr × Array Expr) :=
  withLocalDeclD `x source fun x => withLocalDeclD `y target fun y => do
    if let some solution ← solution? x (formula.beta #[x]) y then
      return (← mkLambdaFVars #[y] solution, #[])
    let preimages ← mkAppM ``Subtype #[← mkLambdaFVars #[x] (← mkEq (formula.beta #[x]) y)]
    let chosen ← mkAppM ``Classical.choice #[omitted (← mkAppM ``Nonempty #[preimages])]
    return (← mkLambdaFVars #[y] (← mkAppM ``Subtype.val #[chosen]),
      #[← mkAppM ``Function.Injective #[formula], ← mkAppM ``Function.Surjective #[formula]])

/-- Each application of `f` in `e`, unless `f` is used under a binder or in another way. -/
private partial def applications? (f e : Expr) : Option (Array Expr) :=
  if !e.containsFVar f.fvarId! then some #[]
  else match e with
    | .app g x =>
      if g != f then return (← applications? f g) ++ (← applications? f x)
      else if x.hasLooseBVars then none
      else (applications? f x).map (·.push e)
    | .lam _ a b _ | .forallE _ a b _ => return (← applications? f a) ++ (← applications? f b)
    | .mdata _ inner | .proj _ _ inner => applications? f inner
    | _ => none

/-- That the values of `f` and `g` which the `terms` read pair arguments and results one to one.
Finitely many such pairs within one type are part of some bijection. -/
private def pairing? (f g : Expr) (terms : Array Expr) : OptionT MetaM (Array Expr) := do
  let read (h : Expr) := OptionT.mk <| pure <| terms.flatMapM (applications? h)
  let pairs := (← read f).map (fun e => (e.appArg!, e)) ++ (← read g).map fun e => (e, e.appArg!)
  let pairs := pairs.toList.eraseDups.toArray
  pairs.zipIdx.flatMapM fun ((a, b), rank) => (pairs.extract 0 rank).mapM fun (c, d) =>
    return mkIff (← mkEq a c) (← mkEq b d)

variable {α : Type} [Inhabited α]

private def withBijection (σ : Expr) (opened : Opened) (k : Opened → ExportM α) : ExportM α := do
  let type ← whnfR (← inferType σ)
  let (some `Equiv, #[source, target]) := (← libraryHead? type, type.getAppArgs) | k opened
  let hypotheses ← opened.proofs.mapM (inferType ·)
  let others ← opened.unknowns.flatMapM fun own =>
    return #[← inferType own.x] ++ (own.formula.map (·.2)).toArray
  let mentions (xs terms : Array Expr) := terms.any (·.hasAnyFVar (xs.contains <| .fvar ·))
  if (← isEvidentlyFinite source) || mentions (opened.proofs.push σ) others ||
      mentions opened.proofs (hypotheses.push opened.conclusion) then return ← k opened
  let name := (← σ.fvarId!.getUserName).eraseMacroScopes
  withLocalDeclD (name ++ `toFun) (← mkArrow source target) fun f => do
  withLocalDeclD (name ++ `invFun) (← mkArrow target source) fun g => do
    let terms ← (hypotheses.push opened.conclusion).mapM (withDirections σ #[f, g] ·)
    let given (own other : Expr) := terms.pop.findSomeM? fun hypothesis => do
      (← conjuncts own hypothesis).findSomeM? fun part =>
        return (← formula? own part).filter (!mentions #[σ, own, other] #[·])
    let mut premises : Premises :=
      { opened.toPremises with unknowns := opened.unknowns ++ #[{ x := f }, { x := g }] }
    let law (a b : Expr) := omitted <$> mkAppM ``Function.LeftInverse #[a, b]
    let mut whole ← mkAppM `Equiv.mk #[f, g, ← law g f, ← law f g]
    let mut (text, extra) := ("the bijection with that formula", #[])
    if let some formula ← given f g then
      let (inverse, tests) ← inverseOf formula source target
      (premises, extra) := (premises.solve g "its inverse" inverse, tests)
    else if let some formula ← given g f then
      let (inverse, tests) ← inverseOf formula target source
      (premises, extra) := (premises.solve f "the inverse of that formula" inverse, tests)
    else
      let some tests ← (pairing? f g terms).run | return ← k opened
      if mentions #[σ] terms || !(← isDefEq source target) then return ← k opened
      (text, extra) := ("any bijection with these values", tests)
      -- Nothing reads it now. Were it made of `f` and `g`, their values could not be solved for.
      whole ← mkAppM `Equiv.refl #[source]
    let names ← opened.proofs.mapM (·.fvarId!.getUserName)
    let solved := premises.solve σ text whole
    withLocalDeclsDND (names.zip terms ++ extra.map (`bijective, ·)) fun proofs =>
      k { opened with toPremises := { solved with proofs }, conclusion := terms.back! }

def withBijections (opened : Opened) (k : Opened → ExportM α) : ExportM α :=
  let searched := opened.unknowns.filter fun own => own.formula.isNone && own.flattened.isNone
  (searched.foldr (fun own k opened => withBijection own.x opened k) k) opened

end LeanOracle.Export
