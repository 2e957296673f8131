import LeanOracle.Lemma.Opening
import LeanOracle.Lemma.Text

/-! The text of a claim, in the pieces from which its lemmas are put together. `src/export/lemma.rs`
has the same types. -/

namespace LeanOracle.Lemma

open Lean Meta
open Export (Opened Step)

/-- A hypothesis about a limit, as the texts between the places where the limit stands. -/
abbrev Limited := Array String

structure Parameter where
  name : String
  type : String
  info : String
  /-- For a variable, its position among those of the claim. -/
  position : Option Nat
  /-- Whether anything after it mentions it. -/
  isUsed : Bool
  /-- Whether the conclusion depends on it. -/
  isNeeded : Bool
  /-- That its size is at most the limit, if that can be said. -/
  sizeBounds : Option (Array Limited) := none
  /-- That it is at least, and at most, the limit, if it is a number. -/
  interval : Option (Limited × Limited) := none
  isSigned : Bool := false
  /-- Whether its values could be written out in a list. -/
  isListable : Bool := false
  deriving ToJson

structure Signature where
  path : List Step
  binders : Array Parameter
  conclusion : String
  /-- The arguments of `refute_at`: a position among the claim's variables, or a text. -/
  slots : Array Json
  deriving ToJson

/-- Runs `action` with a name for each binder that can be written, and that no other has. -/
private def withPlainNames {α : Type} (binders : Array Expr) (action : MetaM α) : MetaM α := do
  let mut context ← getLCtx
  let mut taken : Array Name := #[]
  let written ← binders.mapM (·.fvarId!.getUserName)
  -- From the last, which is the one that a shadowed name still means.
  for (x, name) in (binders.zip written).reverse do
    let base :=
      if name.hasMacroScopes && (← isProof x) then `h else variableName name.eraseMacroScopes
    let isFree (candidate : Name) :=
      !taken.contains candidate && (candidate == name || !written.contains candidate)
    let candidates := base :: (List.range binders.size).map fun i => base.appendIndexAfter (i + 1)
    let chosen := (candidates.find? isFree).getD base
    (context, taken) := (context.setUserName x.fvarId! chosen, taken.push chosen)
  withLCtx context (← getLocalInstances) action

/-- The bounds on the size of `x`, and then its ends, each as a function of the limit. -/
private def limitsOf (x : Expr) : MetaM (Option (Array Expr) × Option (Expr × Expr)) := do
  let sizes ← withLocalDeclD `limit (mkConst ``Nat) fun limit => do
    (← Tactic.sizeBounds? x limit).mapM (·.mapM (mkLambdaFVars #[limit] ·))
  let interval ← (← asNumber? x).mapM fun number => do
    withLocalDeclD `limit (← inferType (← numeral number 0)) fun limit => do
      return (← mkLambdaFVars #[limit] (← mkLE limit number),
        ← mkLambdaFVars #[limit] (← mkLE number limit))
  return (sizes, interval)

private def printLimited (bound : Expr) : MetaM Limited :=
  lambdaBoundedTelescope bound 1 fun limit body => printAround limit[0]! body

private def infoText : BinderInfo → String
  | .default => "explicit"
  | .instImplicit => "instance"
  | .implicit => "implicit"
  | .strictImplicit => "strict"

/-- The arguments of `refute_at` for a case of the claim. -/
def slotsOf (opened : Opened) : MetaM (Array Json) := opened.slots.mapM fun
  | .variable x =>
    let isInstance := opened.unknowns.any fun own => own.x == x && own.flattened.isSome
    let position := opened.unknowns.findIdx? (·.x == x)
    pure (Export.tagged (if isInstance then "instance" else "variable") position)
  | .type type => Export.tagged "text" <$> printTerm type
  | .side step => pure (Export.tagged "text" (if step == .left then "And.left" else "And.right"))

/-- Lean must read all the pieces back as the claim under every bound, at some limit. -/
def signature («namespace» : Name) (opened : Opened) : MetaM (Signature × Scope) :=
  withPlainNames opened.binders do
    let position (x : Expr) := opened.unknowns.findIdx? (·.x == x)
    for x in opened.binders do
      unless (position x).isSome || (← isProof x) do
        throwError "Lean has no instance of `{← inferType x}`"
    let limits ← opened.variables.mapM fun x => return (x, ← limitsOf x)
    let bounds ← limits.flatMapM fun (_, sizes, interval) =>
      (sizes.getD #[] ++ interval.elim #[] fun (low, high) => #[low, high]).mapM fun bound =>
        return bound.beta #[← mkNumeral bound.bindingDomain! 7]
    let whole ← mkForallFVars opened.binders (← mkArrowN bounds opened.conclusion)
    let needed ← opened.needed
    faithfully «namespace» whole do
      let binders ← opened.binders.mapIdxM fun index x => do
        let type ← inferType x
        let rest ← mkForallFVars (opened.binders.extract (index + 1)) opened.conclusion
        let binder : Parameter := {
          name := ← identifier (← x.fvarId!.getUserName), type := ← printTerm type 80
          info := infoText (← x.fvarId!.getBinderInfo), position := position x
          isUsed := rest.containsFVar x.fvarId!, isNeeded := needed.contains x }
        let some (sizes, interval) := limits.toList.lookup x | return binder
        return { binder with
          sizeBounds := ← sizes.mapM (·.mapM printLimited)
          interval := ← interval.mapM fun (low, high) =>
            return (← printLimited low, ← printLimited high)
          isSigned := (← whnfD type).isConstOf ``Int
          isListable := !type.hasFVar && (← getLevel type).normalize == 1 }
      let conclusion ← printTerm opened.conclusion 94
      let introduced := binders.toList.map fun binder =>
        if binder.info == "instance" then s!"∀ [{binder.name} :\n{binder.type}],\n"
        else s!"∀ ({binder.name} :\n{binder.type}),\n"
      let assumed := binders.toList.flatMap fun binder =>
        (binder.sizeBounds.getD #[]).toList ++
          binder.interval.elim [] fun (low, high) => [low, high]
      let assumed := assumed.map fun pieces => s!"∀ (_ :\n{"7".intercalate pieces.toList}),\n"
      return ({ path := opened.path, binders, conclusion, slots := ← slotsOf opened },
        String.join (introduced ++ assumed) ++ conclusion)

end LeanOracle.Lemma
