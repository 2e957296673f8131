module

public import LeanOracle.Support.Tactic.Shape
public import LeanOracle.Support.Tactic.Simplify

/-! # Declaring a table, and having the kernel check it -/

public section

namespace LeanOracle.Tactic

open Lean Meta

private def readEntries (r : Recursive) (key value : Shape) (hash : Expr) (digits : String) :
    MetaM (Array (Nat × Expr)) := do
  let numbers := readNumbers digits
  let read : StateRefT Nat MetaM (Array (Nat × Expr)) := do
    let mut entries := #[]
    while (← get) < numbers.size do
      let x ← key.read numbers
      let entry := call ``Entry.mk
        #[r.keyType, r.valueType, mkRawNatLit entries.size, x, ← value.read numbers]
      entries := entries.push (((← kernelNat? (.app hash x)).getD 0), entry)
    return entries
  return (← read.run' 0).qsort (·.1 < ·.1)

/-- The halves of a `searchTree`, and the least hash in the second. -/
private def halves? (tree : Expr) : Option (Expr × Expr × Expr) := do
  let_expr Bool.rec _ left right test := tree.bindingBody! | none
  return (left.appFn!, right.appFn!, test.appFn!.appArg!)

/-- The proof of `Every check tree` that leaves all the work to the kernel. -/
private partial def byEvaluation (types : Array Expr) (check tree : Expr) : Expr :=
  match halves? tree with
  | some (left, right, middle) => call ``Every.branch <| types ++
    #[check, left, right, middle, byEvaluation types check left, byEvaluation types check right]
  | none => call ``Every.leaf (types ++ #[check, tree.bindingBody!, evaluation])

/-- Proves that `check` holds throughout `tree`, which has `count` entries, `size` at a time. -/
private partial def checkTree (types : Array Expr) (f check tree : Expr) (count size : Nat) :
    MetaM (Expr × Nat) := do
  if count ≤ size then
    let (lemma, cost) ← checkLemma (← mkPi f (call ``Every (types ++ #[check, tree])))
      (← mkFun f (byEvaluation types check tree))
    return (.app lemma f, nextSize count cost)
  let some (left, right, middle) := halves? tree | throwError "not a tree"
  let (onLeft, size) ← checkTree types f check left (count / 2) size
  let (onRight, size) ← checkTree types f check right (count - count / 2) size
  return (call ``Every.branch (types ++ #[check, left, right, middle, onLeft, onRight]), size)

/-- The test for equality on `type`, and its proof, as functions of two values. -/
private def equalityTest (type : Expr) : CompileM Test :=
  withLocalDeclD `x type fun x => withLocalDeclD `y type fun y => do
    let same ← test (← mkEq x y)
    let cheaper ← simplify same.test
    let proof := call ``Fusion.reflects
      #[same.test, cheaper.term, ← mkEq x y, ← cheaper.proof, same.proof]
    return ⟨← mkLambdaFVars #[x, y] cheaper.term, ← mkLambdaFVars #[x, y] proof⟩

/-- Declares `name`, the theorem that the table in `digits` solves the recursion of `head`. -/
def declareTable (context : Context) (name : Name) (head : Expr) (digits : String) :
    MetaM Unit := do
  let some r ← recursive? (← tidy head)
    | throwError "the arguments of `{head}` depend on each other"
  let (some key, some value) := (← (shape? r.keyType).run, ← (shape? r.valueType).run)
    | throwError "a table cannot hold the arguments and values of `{head}`"
  let hash ← withLocalDeclD `key r.keyType fun x => do mkFun x (← key.hash x)
  let ((step, keys, values), _) ← CompileM.start (context := context) do
    return (← compileBody compiler r, ← equalityTest r.keyType, ← equalityTest r.valueType)
  let cheaper ← simplify step.term
  let step : Value := ⟨cheaper.term, ← mkEqTrans (← step.proof) (← cheaper.proof)⟩
  let before ← IO.getNumHeartbeats
  let entries ← readEntries r key value hash digits
  if entries.isEmpty then throwError "the table is empty"
  let types := #[r.keyType, r.valueType]
  let tree := searchTree (call ``Entry types) entries 0 entries.size
  let table := Expr.const (name ++ `table) []
  addDecl <| .defnDecl {
    name := table.constName!, levelParams := [], type := call ``Table types, hints := .regular 1
    safety := .safe
    value := call ``Table.mk <|
      types ++ (← #[step.term, hash, keys.test, values.test].mapM (inlined ·)) ++
        #[mkRawNatLit entries.size, tree] }
  IO.setNumHeartbeats before
  let checked ← withLocalDeclD `f (← mkArrow r.keyType r.valueType) fun f => do
    let check := call ``Table.follows (types ++ #[table, f])
    try mkFun f (← checkTree types f check tree entries.size 1).1
    catch error =>
      -- The kernel's own message would print the whole definition.
      if error.isRuntime || error.isInterrupt then throw error
      throwError "an entry of the table does not follow from the definition"
  addDecl <| .thmDecl {
    name, levelParams := [], type := call ``Table.Solves (types ++ #[table, r.body])
    value := call ``Table.solves
      (types ++ #[table, r.body, ← step.proof, keys.proof, values.proof, checked]) }

end LeanOracle.Tactic
