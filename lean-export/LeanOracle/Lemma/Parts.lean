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
  -- Lean finds a recursion only where the function is applied.
  mkLambdaFVars point <| ← Core.transform (← Tactic.tidy (step.beta #[key, earlier])) fun e =>
    return match_expr e with
      | Membership.mem _ _ _ set x => if set.isLambda then .visit (set.beta #[x]) else .continue
      | _ => .continue

/-- The definition that stands for the variable `x`, whose value is `value`. -/
private def solutionFor (name : Name) (unknowns : Array Expr) (x value : Expr) :
    MetaM (Array Nat × String) := do
  let type ← inferType x
  -- A recursion is on a function, which Mathlib's sets are not to its tactics.
  let type ← if type.isAppOfArity `Set 1 && value.getUsedConstants.contains ``WellFounded.fix then
    mkArrow type.appArg! (.sort 0) else pure type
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

/-- Support that needs Mathlib, which a lemma imports if its statement has one of the `notions`. -/
private structure Part where
  notions : List Name
  /-- The modules that it imports. -/
  needs : List Name
  /-- The name of its file, and in lower case that of its template. -/
  label : String
  /-- The notion, if any, that the kernel could evaluate without it, though only when tiny. -/
  replaces : Name := .anonymous

private def parts : Array Part := #[
  { label := "Intervals", notions := [`Real, `Complex, `NNReal]
    needs := [`Mathlib.Analysis.SpecialFunctions.Log.Base] },
  { label := "Determinants", notions := [`Matrix.det], replaces := `Matrix.det
    needs := [`Mathlib.LinearAlgebra.Matrix.Determinant.Basic] },
  { label := "Partitions", notions := [`Nat.Partition, `Nat.card], replaces := `Nat.Partition
    needs := [`Mathlib.Combinatorics.Enumerative.Partition.Basic,
      `Mathlib.SetTheory.Cardinal.Finite, `Mathlib.Tactic.ProxyType] },
  { label := "Polynomials", notions := [`Polynomial]
    needs := [`Mathlib.Algebra.Polynomial.FieldDivision] },
  { label := "Series", notions := [`PowerSeries]
    needs := [`Mathlib.RingTheory.PowerSeries.Inverse] },
  { label := "Substructures", notions := [`Subgroup, `AddSubgroup, `TopologicalSpace]
    needs := [`Mathlib.Algebra.Group.Subgroup.Finite, `Mathlib.SetTheory.Cardinal.Finite,
      `Mathlib.Topology.Closure, `Batteries.Data.Nat.Lemmas] },
  { label := "Graphs", notions := [`SimpleGraph]
    needs := [`Mathlib.Combinatorics.SimpleGraph.Connectivity.Connected] }]

/-- The names in the statement, and in the user's definitions that it rests on. -/
private def mentionedIn (env : Environment) (statement : Expr) : NameSet :=
  let rec visit (fuel : Nat) (found : NameSet) (name : Name) : NameSet :=
    match fuel, (env.find? name).filter fun _ => Tactic.isOwn env name && !found.contains name with
    | fuel + 1, some info => info.getUsedConstantsAsSet.foldl (visit fuel) (found.insert name)
    | _, _ => found.insert name
  statement.getUsedConstants.foldl (visit 8) {}

/-- A notion of the statement whose definition in Mathlib takes exponential time. -/
def slowNotion? (env : Environment) (statement : Expr) : Option Name :=
  (parts.map (·.replaces)).find? (mentionedIn env statement).contains

/-- The parts that the statement calls for, of those whose modules are compiled. -/
private def partsFor (statement : Expr) : MetaM (Array Part) := do
  let env ← getEnv
  let mentioned := mentionedIn env statement
  let isCompiled (module : Name) : MetaM Bool := do
    (← (← searchPathRef.get).findModuleWithExt "olean" module).toList.anyM (·.pathExists)
  parts.filterM fun part =>
    pure (part.notions.any fun own => mentioned.contains own && isLibrary env own) <&&>
      part.needs.allM isCompiled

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
    doubtIfHolds := doubt, doubtIfRefuted := doubt, solutions := solutions.flatten
    imports := #["LeanOracle.Support.Prover"]
    shared := (← partsFor statement).map fun { label, .. } =>
      { template := label.toLower, folder := "Support", label, subject := "" } }

end LeanOracle.Lemma
