module

public import LeanOracle.Export.Binding
public import LeanOracle.Export.Signature

/-! Recognises the library operations that the evaluator implements natively. -/

public section

namespace LeanOracle.Export

open Lean Meta

/-- The operations that may stand for the constant `name`, each with the roles of its parameters. -/
def nativeOperations (name : Name) : ExportM (Array (Operation × Array Role)) := do
  let some operations := (← read).operations.find? (userName name) | return #[]
  if let some known := (← get).natives.find? name then return known
  let env ← getEnv
  let unfolded (cause : String) :=
    warn s!"`{userName name}` is unfolded, which may be slow or unsupported, because {cause}"
  let mut found := #[]
  if isLibrary env name then
    found ← operations.filterMapM fun operation =>
      return (← operation.roles? name).map (operation, ·)
    if found.size < operations.size then unfolded "its type is not the one that lean-oracle knows"
  else if (homeOf? env name).any (Bridge.libraryRoots.contains ·.getRoot) then
    unfolded "the project defines it, and not as any version that lean-oracle knows"
  modify fun s => { s with natives := s.natives.insert name found }
  return found

/-- Whether `carrier` has no coefficients, or has them in a ring of `src/ops/ring.rs`. A series must
also be in one variable. -/
def hasNativeCoefficients (carrier : Expr) : MetaM Bool := do
  let isRing (type : Expr) := do
    let head ← libraryHead? (← whnfR type)
    return head.any [``Nat, ``Int, ``Rat, `Real, `Complex, `ZMod].contains
  match carrier.getAppFnArgs with
  | (`Polynomial, #[ring, inst]) => isRing ring <&&> isLibraryInstance inst
  | (`MvPowerSeries, #[variables, ring]) =>
    isRing ring <&&> return (← whnf variables).isConstOf ``PUnit
  | (`Matrix, #[_, _, ring]) => isRing ring
  | (name, _) => return ![`Polynomial, `MvPowerSeries, `Matrix].contains name

private def applies (operation : Operation) (args : Array (Expr × Role)) : ExportM Bool := do
  if operation.carriers.isEmpty then return true
  let some (first, _) := args.find? (·.2 == .inst) | return false
  let .app _ carrier ← whnfR (← inferType first) | return false
  let carrier ← whnfR carrier
  let some head ← libraryHead? carrier | return false
  unless operation.carriers.contains head.toString do return false
  unless ← hasNativeCoefficients carrier do return false
  args.allM fun (arg, role) => pure (role != .inst) <||> isLibraryInstance arg

/-- A sum or product of numbers or series that no multiset could hold exactly, as a plain fold. -/
private def translateFold? (f : Expr) (args : Array Expr) : ExportM (Option Term) := do
  let some (operator, unit) :=
    [(`Finset.sum, ``HAdd.hAdd, 0), (`Finset.prod, ``HMul.hMul, 1)].lookup f.constName!
    | return none
  let #[index, result, inst, set, term] := args | return none
  let head ← libraryHead? (← whnfR result)
  unless head.any [`Complex, `NNReal, `ENNReal, `MvPowerSeries].contains do return none
  unless isLibrary (← getEnv) f.constName! && (← isLibraryInstance inst) do return none
  let step ← withLocalDeclD `i index fun i => withLocalDeclD `rest result fun rest => do
    mkLambdaFVars #[i, rest] (← withDefault (mkAppM operator #[term.beta #[i], rest]))
  return some <| .op "List.foldr" #[
    ← translateLambda `i index step.bindingBody! (tabulate := false),
    ← translate (← withDefault (mkNumeral result unit)),
    .op "Multiset.representative" #[← translate set]]

def translateNative? (f : Expr) (args : Array Expr) :
    ExportM (Option Term) := do
  if let some term ← translateFold? f args then return term
  (← nativeOperations f.constName!).findSomeM? fun (operation, roles) => do
    let given := args.zip roles
    unless (roles.extract args.size).contains .inst do
      unless ← applies operation given do return none
    saturate f args roles.size do
      let domains ← (given.filter (·.2 == .type)).mapM (translateDomain ·.1)
      let values ← given.filterMapM fun
        | (.lam name type body _, .function) =>
          some <$> translateLambda name type body (tabulate := false)
        | (arg, .value) | (arg, .function) => some <$> translateArgument arg
        | _ => pure none
      applyTo (.op operation.id (domains ++ values)) (args.extract roles.size)

end LeanOracle.Export
