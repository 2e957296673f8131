import LeanOracle.Lemma.Opening
import LeanOracle.Lemma.Text

/-! The text of a claim, in the pieces from which its lemmas are put together. -/

namespace LeanOracle.Lemma

open Lean Meta

/-- The numeral that stands for a limit in the text of a bound. -/
def placeholder : Nat := 987654321

structure Binder where
  name : String
  type : String
  info : String
  /-- For a variable, its name in the export. -/
  source : Option String
  /-- Whether anything after it mentions it. -/
  isUsed : Bool
  /-- Whether the conclusion depends on it. -/
  isNeeded : Bool
  /-- That its size is at most the placeholder, if that can be said. -/
  sizeBounds : Option (Array String) := none
  /-- That it is at least, and at most, the placeholder, if it is a number. -/
  interval : Option (String × String) := none
  isSigned : Bool := false
  /-- Whether its values could be written out in a list. -/
  isListable : Bool := false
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

private def limitsOf (x : Expr) : MetaM (Option (Array Expr) × Option (Expr × Expr)) := do
  let interval ← (← asNumber? x).mapM fun number => do
    let limit ← numeral number placeholder
    return (← mkLE limit number, ← mkLE number limit)
  return (← Tactic.sizeBounds? x (mkNatLit placeholder), interval)

private def infoText : BinderInfo → String
  | .default => "explicit"
  | .instImplicit => "instance"
  | .implicit => "implicit"
  | .strictImplicit => "strict"

/-- The binders and the conclusion of `opened`, as JSON fields. -/
def signature («namespace» : Name) (opened : Opened) : MetaM (List (String × Json) × Scope) := do
  let sources ← opened.variables.mapM fun (x, label) => do
    return (x, ← label.elim (Export.display x) pure)
  withPlainNames opened.binders do
    let limits ← opened.variables.mapM fun (x, _) => return (x, ← limitsOf x)
    let bounds := limits.flatMap fun (_, sizes, interval) =>
      sizes.getD #[] ++ interval.elim #[] fun (low, high) => #[low, high]
    let whole ← mkForallFVars opened.binders (← mkArrowN bounds opened.conclusion)
    let needed ← opened.needed
    faithfully «namespace» whole do
      let binders ← opened.binders.mapIdxM fun index x => do
        let type ← inferType x
        let rest ← mkForallFVars (opened.binders.extract (index + 1)) opened.conclusion
        let binder : Binder := {
          name := ← identifier (← x.fvarId!.getUserName), type := ← printTerm type 80
          info := infoText (← x.fvarId!.getBinderInfo), source := sources.toList.lookup x
          isUsed := rest.containsFVar x.fvarId!, isNeeded := needed.contains x }
        let some (sizes, interval) := limits.toList.lookup x | return binder
        return { binder with
          sizeBounds := ← sizes.mapM (·.mapM (printTerm ·))
          interval := ← interval.mapM fun (low, high) => return (← printTerm low, ← printTerm high)
          isSigned := (← whnfD type).isConstOf ``Int
          isListable := !type.hasFVar && (← getLevel type).normalize == 1 }
      let conclusion ← printTerm opened.conclusion 94
      let introduced := binders.toList.map fun binder =>
        if binder.info == "instance" then s!"∀ [{binder.name} :\n{binder.type}],\n"
        else s!"∀ ({binder.name} :\n{binder.type}),\n"
      let assumed := binders.toList.flatMap fun binder =>
        (binder.sizeBounds.getD #[]).toList ++
          binder.interval.elim [] fun (low, high) => [low, high]
      let text := String.join (introduced ++ assumed.map (s!"∀ (_ :\n{·}),\n")) ++ conclusion
      let slots ← opened.slots.mapM fun
        | .variable index => pure (Json.mkObj [("variable", index)])
        | .type type => return Json.mkObj [("text", ← printTerm type)]
        | .side step =>
          pure (Json.mkObj [("text", if step == .left then "And.left" else "And.right")])
      return ([("binders", toJson binders), ("conclusion", conclusion), ("slots", .arr slots)],
        text)

end LeanOracle.Lemma
