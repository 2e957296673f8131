import LeanOracle.Lemma.Plan
import LeanOracle.Support.Tactic.Recursion

/-! The proof plan in which a case is taken apart, and what the kernel cannot evaluate goes to
Lean's tactics. Only trying shows whether that works. -/

namespace LeanOracle.Lemma

open Lean Meta Export

/-- For `fun point => WellFounded.fix step key`, the body of the recursion, with `self` for its
calls. Any other value stays as it is. -/
private def unrolled (self value : Expr) : MetaM Expr := lambdaTelescope value fun point body => do
  let_expr WellFounded.fix _ _ _ _ step key := body | return value
  unless key == (← Tactic.pack point.toList) do throwError "several functions are defined together"
  let .forallE _ calls _ _ ← inferType (step.beta #[key]) >>= whnf | throwError "not a recursion"
  let earlier ← forallBoundedTelescope calls (some 2) fun ys _ => do
    mkLambdaFVars ys (mkAppN (← asFunction self) (Tactic.unpack ys[0]! point.size).toArray)
  mkLambdaFVars point (← Tactic.tidy (step.beta #[key, earlier]))

/-- The definition that stands for the variable `x`, whose value is `value`. -/
private def solutionFor (name : Name) (unknowns : Array Expr) (x value : Expr) :
    MetaM (Array Nat × String) := do
  let type ← inferType x
  let used ← (collectFVars (collectFVars {} value) type).addDependencies
  let parameters := unknowns.filter fun y => y != x && used.fvarSet.contains y.fvarId!
  let mut context ← getLCtx
  for (y, index) in parameters.zipIdx do
    let own ← y.fvarId!.getUserName
    -- The first terms of a recurrence all have one name.
    let isClear := !own.hasMacroScopes && (context.findFromUserName? own).any (·.toExpr == y)
    unless isClear do
      context := context.setUserName y.fvarId! (own.eraseMacroScopes.appendIndexAfter index)
  let options (o : Options) := [`pp.funBinderTypes, `pp.coercions.types, `pp.deepTerms].foldl
    (·.setBool · true) o
  withLCtx context (← getLocalInstances) <| withOptions options <| withDefault do
    withLocalDeclD name (← mkForallFVars parameters type) fun self => do
      let body ← ofFunction type (← unrolled (mkAppN self parameters) value)
      let binders ← parameters.mapM fun y =>
        return s!" ({← identifier (← y.fvarId!.getUserName)} : {← printTerm (← inferType y)})"
      let lines := (← printTerm body 94).replace "\n" "\n  "
      return (parameters.filterMap unknowns.idxOf?,
        s!"{← identifier name}{String.join binders.toList} : {← printTerm type} :=\n  {lines}")

/-- A definition for each function or set that the hypotheses of the claim define. -/
private def solutionsOf (base : String) (claim : Nat) (opened : Opened) :
    ExportM (Array Solution) :=
  withTransparency .all <| withDefinitions opened.toPremises fun premises =>
  withReadings opened.conclusion premises fun premises => do
    let unknowns := premises.unknowns.map (·.x)
    premises.unknowns.zipIdx.filterMapM fun ({ x, formula, .. }, position) => do
      let some (_, value) := formula | return none
      -- The members of a finset are written out.
      if value.getUsedConstants.contains ``sorryAx then return none
      let own := labelOf (variableName (← x.fvarId!.getUserName).eraseMacroScopes)
      let name := Name.mkSimple s!"{base}_{own}{if claim == 0 then "" else s!"_{claim}"}"
      let value := (← x.fvarId!.getValue?).getD value
      let (arguments, text) ← solutionFor name unknowns x value
      return some { claim, position, name := ← identifier name, arguments, text }

/-- The file with interval arithmetic, if the statement has real numbers and Mathlib is at hand. -/
private def intervalsFor (statement : Expr) : MetaM (Array SharedFile) := do
  let env ← getEnv
  let rec hasReals (fuel : Nat) (e : Expr) : Bool := e.getUsedConstants.any fun name =>
    [`Real, `Complex, `NNReal].contains name || match fuel with
      | fuel + 1 => Tactic.isOwn env name && ((env.find? name).bind (·.value?)).any (hasReals fuel)
      | 0 => false
  unless isLibrary env `Real && hasReals 3 statement do return #[]
  let compiled ← (← searchPathRef.get).findModuleWithExt "olean"
    `Mathlib.Analysis.SpecialFunctions.Log.Base
  unless ← compiled.toList.anyM (·.pathExists) do return #[]
  return #[{ template := "intervals", folder := "Support", label := "Intervals", subject := "" }]

def byParts : Planner := fun _ => return fun name statement => do
  let count ← IO.mkRef 0
  -- A statement with no usual instance has no claims, but may have a finite model.
  let claims := withLemmaClaims statement fun opened => do
    let solutions ← solutionsOf (printable (labelOf name)) (← count.modifyGet fun n => (n, n + 1))
      opened
    return (solutions, opened.variables.isEmpty)
  let found ← try claims catch _ => pure #[]
  let (solutions, areClosed) := found.unzip
  let doubt := "it takes Lean's tactics, which may fail"
  return {
    proves := "prove_by_parts", refutes := "refute_by_parts", takesTerms := true
    noRange := if areClosed.all id then none else some "Lean's tactics take one case at a time"
    doubtIfHolds := doubt, doubtIfRefuted := doubt, imports := #["LeanOracle.Support.Prover"]
    solutions := solutions.flatten, shared := ← intervalsFor statement }

end LeanOracle.Lemma
