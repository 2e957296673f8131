import Lean

/-! Makes slips in proved theorems: drops a hypothesis, swaps a constant, or swaps a variable. -/

open Lean Meta Elab Command

/-- The operation or relation that is easily written for each of these. -/
def confusable : List (Name × Name) :=
  [(``HAdd.hAdd, ``HMul.hMul), (``HMul.hMul, ``HAdd.hAdd), (``HSub.hSub, ``HAdd.hAdd),
    (``HDiv.hDiv, ``HMod.hMod), (``HMod.hMod, ``HDiv.hDiv), (``LE.le, ``LT.lt), (``LT.lt, ``LE.le),
    (``And, ``Or), (``Or, ``And), (``Min.min, ``Max.max), (``Max.max, ``Min.min)]

def swapConstant (e : Expr) : MetaM (Array Expr) := do
  try
    if let some n := e.nat? then return #[← mkNumeral (← inferType e) (n + 1)]
    let some other := e.getAppFn.constName?.bind (confusable.lookup ·) | return #[]
    return #[← mkAppM other #[e.appFn!.appArg!, e.appArg!]]
  catch _ => return #[]

def swapVariable (e : Expr) : MetaM (Array Expr) := do
  if !e.isFVar || (← isProof e) then return #[]
  (← getLCtx).getFVars.filterM fun other => return other != e && (← inferType other) == (← inferType e)

/-- Every way to apply `change` at one written place of `e`. -/
partial def anywhere (change : Expr → MetaM (Array Expr)) (e : Expr) : MetaM (Array Expr) := do
  if let .forallE name type body info := e then
    let inType ← if ← isProp type then anywhere change type else pure #[]
    let inBody ← withLocalDecl name info type fun x => do
      (← anywhere change (body.instantiate1 x)).mapM (mkForallFVars #[x] ·)
    return inType.map (.forallE name · body info) ++ inBody
  let mut found ← change e
  if e.isApp && e.nat?.isNone then
    let args := e.getAppArgs
    for (param, index) in (← getFunInfoNArgs e.getAppFn args.size).paramInfo.zipIdx do
      if param.isExplicit then
        found := found ++ (← anywhere change args[index]!).map fun arg =>
          mkAppN e.getAppFn (args.set! index arg)
  return found

partial def dropHypothesis (e : Expr) : MetaM (Array Expr) := do
  let .forallE name type body info := e | return #[]
  let here := if !body.hasLooseBVars && (← isProp type) then #[body] else #[]
  withLocalDecl name info type fun x => do
    return here ++ (← (← dropHypothesis (body.instantiate1 x)).mapM (mkForallFVars #[x] ·))

def mutantName (index : Nat) : Name := .mkSimple s!"mutant{index}"

/-- States `count` mutants with `sorry`, of theorems chosen by a seed from the modules under
`prefixes`, taking the three kinds in turn. -/
def stateMutants (count : Nat) (prefixes : List Name) : TermElabM Unit := do
  let env ← getEnv
  let modules := (env.header.moduleNames.zip env.header.moduleData).filter fun (name, _) =>
    prefixes.any (·.isPrefixOf name)
  let theorems ← (modules.flatMap (·.2.constNames)).filterM fun name => do
    let isPlain := (env.find? name).any fun info => info matches .thmInfo _ && info.levelParams.isEmpty
    return isPlain && !name.isInternalDetail && (← findDeclarationRangesCore? name).isSome
  let mut (random, made) := (mkStdGen 1, 0)
  while made < count do
    let (pick, next) := randNat random 0 (theorems.size - 1)
    let original := (← getConstInfo theorems[pick]!).type
    let mutate := #[dropHypothesis, anywhere swapConstant, anywhere swapVariable][made % 3]?.getD dropHypothesis
    let mutants ← (← mutate original).filterM (isTypeCorrect ·)
    let (choice, next) := randNat next 0 (mutants.size - 1)
    random := next
    let some type := mutants[choice]? | continue
    let name := mutantName made
    addDecl <| .thmDecl { name, levelParams := [], type, value := ← mkSorry type false }
    let range (column : Nat) : DeclarationRange := ⟨⟨made + 1, column⟩, column, ⟨made + 1, 9⟩, 9⟩
    addDeclarationRanges name ⟨range 0, range 1⟩
    made := made + 1

/-- Prints the name of each mutant for which `tactic` reports a counterexample. -/
def reportRefuted (count : Nat) (tactic : Syntax) : TermElabM Unit := do
  for index in [:count] do
    let goal ← mkFreshExprMVar (← getConstInfo (mutantName index)).type
    let attempt := withCurrHeartbeats <| Term.withoutErrToSorry do
      discard <| Tactic.run goal.mvarId! (Tactic.withoutRecover (Tactic.evalTactic tactic))
    tryCatchRuntimeEx attempt fun error => do
      if ((← error.toMessageData.toString).splitOn "Found a counter-example").length > 1 then
        IO.println s!"refuted {mutantName index}"
