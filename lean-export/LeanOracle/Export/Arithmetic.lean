module

public import LeanOracle.Export.Instances

/-! Asks linear arithmetic about the indices of a recurrence. -/

public section

namespace LeanOracle.Export

open Lean Meta

private def byNumeral (operator general inst : Name) (n : Expr) (divisor : Nat) : Expr :=
  let nat := mkConst ``Nat
  let inst := mkApp2 (mkConst general [0]) nat (mkConst inst)
  mkApp6 (mkConst operator [0, 0, 0]) nat nat nat inst n (mkNatLit divisor)

def remainder : Expr → Nat → Expr := byNumeral ``HMod.hMod ``instHMod ``Nat.instMod

def quotient : Expr → Nat → Expr := byNumeral ``HDiv.hDiv ``instHDiv ``Nat.instDiv

/-- `True`, `False`, `Even n` and `Odd n` in a form that `omega` knows. -/
private def asEquations (e : Expr) : MetaM Expr :=
  Meta.transform e (post := fun part => .done <$> do
    match part with
    | .const ``True _ => return mkNatEq (mkNatLit 0) (mkNatLit 0)
    | .const ``False _ => return mkNatEq (mkNatLit 0) (mkNatLit 1)
    | mkApp3 (.const name _) (.const ``Nat _) _ n =>
      let some parity := [(`Even, 0), (`Odd, 1)].lookup name | return part
      if (← standardHead? part).isNone then return part
      return mkNatEq (remainder n 2) (mkNatLit parity)
    | _ => return part)

/-- Whether the propositions `facts` cannot all hold. -/
partial def areContradictory (facts : List Expr) (proofs : List Expr := []) : MetaM Bool := do
  match facts with
  | fact :: rest =>
    withLocalDeclD `h (← asEquations fact) fun h => areContradictory rest (h :: proofs)
  | [] => withoutModifyingState <| withDefault do
    try
      let goal ← mkFreshExprMVar (mkConst ``False)
      Elab.Tactic.Omega.omega proofs goal.mvarId!
      -- `omega` takes any `+` or `<` on `ℕ` for the usual one, so the kernel must agree.
      return (Kernel.check (← getEnv) (← getLCtx) (← instantiateMVars goal)).isOk
    catch _ => return false

def followsFrom (facts : List Expr) (goal : Expr) : MetaM Bool :=
  areContradictory (mkNot goal :: facts)

def less (a b : Expr) : Expr := mkNatLE (mkNatAdd a (mkNatLit 1)) b

def anyOf (propositions : List Expr) : Expr := propositions.foldr mkOr (mkConst ``False)

/-- That the numbers `these` come before `those` in a dictionary. -/
def precedes (these those : List Expr) : Expr :=
  (these.zip those).foldr (init := mkConst ``False) fun (a, b) later =>
    mkOr (less a b) (mkAnd (mkNatEq a b) later)

/-- What `i ∈ s` says about the natural number `i`. -/
private partial def membership (i s : Expr) : MetaM (List Expr) := do
  unless (← inferType i).isConstOf ``Nat do return []
  let ends := s.getBoundedAppArgs 2
  -- A filter only takes members away, however it decides.
  if (← libraryHead? s) == `Finset.filter then return ← membership i s.appArg!
  match ← standardHead? s with
  | `Finset.range | ``List.range => return [less i s.appArg!]
  | `Finset.Icc => return [mkNatLE ends[0]! i, mkNatLE i ends[1]!]
  | `Finset.Ico => return [mkNatLE ends[0]! i, less i ends[1]!]
  | `Finset.Ioc => return [less ends[0]! i, mkNatLE i ends[1]!]
  | `Finset.Ioo => return [less ends[0]! i, less i ends[1]!]
  | `Nat.properDivisors => return [less i s.appArg!]
  | _ => return []

/-- Unfolds a definition of the user's that is not recursive. -/
def unfoldOwn? (e : Expr) : MetaM (Option Expr) := do
  let .const name _ := e.getAppFn | return none
  if isLibrary (← getEnv) name || (← isRecursiveDefinition name) then return none
  withDefault (unfoldDefinition? e)

/-- What the proposition `p` says, also through the user's definitions. -/
private partial def consequences (p : Expr) : MetaM (List Expr) := do
  let p := p.consumeMData.headBeta
  if let some (left, right) := p.and? then return (← consequences left) ++ (← consequences right)
  if let some (s, i) ← membership? [``List, `Finset] p then return ← membership i s
  if let some body ← unfoldOwn? p then return ← consequences body
  return [p]

/--
Whether every use of the `functions` in `e` passes `test`, given what must hold for that use to be
evaluated. A use is the function's position and its `arity` arguments.
-/
partial def allUses (functions : Array Expr) (arity : Nat)
    (test : List Expr → Nat → Array Expr → MetaM Bool) (facts : List Expr) (e : Expr) :
    MetaM Bool := do
  unless functions.any (e.containsFVar ·.fvarId!) do return true
  let recur := allUses functions arity test facts
  let under (condition body : Expr) := do
    allUses functions arity test ((← consequences condition) ++ facts) body
  let over (s f : Expr) := recur s <&&> do
    let .forallE name type _ _ ← whnf (← inferType f) | return false
    withLocalDeclD name type fun i => do
      allUses functions arity test ((← membership i s) ++ facts) (f.beta #[i])
  let args := e.getAppArgs
  if let some position := functions.idxOf? e.getAppFn then
    if args.size < arity then return false
    return ← args.allM recur <&&> test facts position (args.extract 0 arity)
  -- This reads a set as a function. Where `Set` is a structure, the term is only taken apart again.
  if let some (s, element) ← membership? [`Set] e then return ← recur (.app s element)
  -- Types and instances may use the functions too.
  let leading (count : Nat) := (args.extract 0 count).allM recur
  match ← libraryHead? e, args with
  | `Finset.sum, #[_, _, _, s, f] | `Finset.prod, #[_, _, _, s, f] => leading 3 <&&> over s f
  | `Finset.image, #[_, _, _, f, s] | ``List.map, #[_, _, f, s] => leading 2 <&&> over s f
  | ``And, #[left, right] => recur left <&&> under left right
  | ``ite, #[_, condition, _, yes, no] =>
    leading 2 <&&> under condition yes <&&> under (mkNot condition) no
  | _, _ =>
    match e with
    | .mdata _ inner => recur inner
    | .letE _ _ value body _ => recur (body.instantiate1 value)
    | .lam name type body _ | .forallE name type body _ =>
      recur type <&&> withLocalDeclD name type fun x => do
        if ← isProp type then under type (body.instantiate1 x) else recur (body.instantiate1 x)
    | .app .. => args.allM recur <&&> recur e.getAppFn
    | _ => return false

end LeanOracle.Export
