import LeanOracle.Lemma.Equality
import LeanOracle.Lemma.Game
import LeanOracle.Lemma.Imports
import LeanOracle.Lemma.Trial

/-! The proof plan in which the kernel evaluates each case. It runs the compiler of `decide_finite`
here and now, to learn what that will need. -/

namespace LeanOracle.Lemma

open Lean Meta Export

/-- What the statements of one module share. -/
private structure Known where
  /-- Relations, with the rules that have been proved for them. -/
  bridges : Array (Name × Name) := #[]
  /-- The body of each recursion, with its table's file if it can have one. -/
  tables : Array (Expr × Option SharedFile) := #[]
  exposed : Exposed := {}

/-- What compiling a claim has shown. -/
private structure Progress where
  /-- The compiled tests, with their proofs. -/
  compiled : Array Expr := #[]
  state : Tactic.State := {}
  /-- Why there can be no lemma about a range. -/
  noRange : Option String := none
  /-- Whether the kernel may get stuck, if the claim is true and if it is false. -/
  stalls : Bool × Bool := (false, false)
  /-- Those of the claim that is dearest so far. -/
  timings : Array (Nat × Nat) := #[]
  doubt : Option String := none

/-- Gives `k` the claim with a bound on each of the variables. -/
private def withBounds {α : Type} (opened : Opened) (limit : Expr) (k : Expr → MetaM α)
    (bounds : Array Expr := #[]) : List Expr → MetaM α
  | [] => do k (← mkForallFVars opened.binders (← mkArrowN bounds opened.conclusion))
  | x :: rest => do
    if let some sizes ← Tactic.sizeBounds? x limit then
      return ← withBounds opened limit k (bounds ++ sizes) rest
    let type ← inferType x
    if type.hasFVar then return ← withBounds opened limit k bounds rest
    unless (← getLevel type).normalize == 1 do throwError "no range of `{type}` can be stated"
    withLocalDeclD `values (← mkAppM ``List #[type]) fun values => do
      withBounds opened limit k (bounds.push (← mkAppM ``Membership.mem #[values, x])) rest

/-- Whether `hypothesis` gives `x` its value, from the variables before it. A lemma puts no bound on
such a variable, and one in a trial could leave out every case. -/
private def fixes (variables : Array Expr) (x hypothesis : Expr) : Bool :=
  let later := variables.toList.dropWhile (· != x)
  hypothesis.eq?.any fun (_, a, b) =>
    [(a, b), (b, a)].any fun (own, value) => own == x && !later.any (·.occurs value)

/-- Adds what a trial of the claim shows. There is none if it needs a shared file. -/
private def tried (context : Tactic.Context) (opened : Opened) (searched : List Expr)
    (progress : Progress) : MetaM Progress := do
  let { underived, recursions, .. } := progress.state
  if !underived.isEmpty || !recursions.isEmpty then return progress
  let run (limit claim : Expr) : MetaM Trial := do
    let (compiled, _) ← (Tactic.test (← Tactic.tidy claim)).start context progress.state
    trial limit compiled.test
  let some (result : Trial) ← observing? <| withCurrHeartbeats <|
      withLocalDeclD `limit Nat.mkType fun limit => withBounds opened limit (run limit) #[] searched
    | return progress
  let { timings, doubt } := result
  let rank (all : Array (Nat × Nat)) := all.back?.elim 0 fun (size, cost) => cost / size
  let isDearest := !searched.isEmpty && rank timings > rank progress.timings
  return { progress with
    doubt := progress.doubt <|> doubt
    timings := if isDearest then timings else progress.timings }

/-- Compiles `opened` under bounds, or failing that for one case at a time. -/
private def planClaim (context : Tactic.Context) (progress : Progress) (opened : Opened)
    (defined : Array Nat) : MetaM Progress := do
  let compile (claims : Array Expr) : MetaM Progress := withCurrHeartbeats do
    let (tests, state) ← Tactic.CompileM.start
      (claims.mapM fun claim => do Tactic.test (← Tactic.tidy claim)) context progress.state
    let whole := tests.pop.foldr (init := tests.back!.test) fun premise rest =>
      Tactic.call ``implies #[premise.test, rest]
    let stalls :=
      (progress.stalls.1 || Tactic.mayStall true whole,
        progress.stalls.2 || Tactic.mayStall false whole)
    return { progress with compiled := progress.compiled ++ tests.map (·.proof), state, stalls }
  let hypotheses ← (← opened.binders.filterM isProof).mapM inferType
  try
    let searched := (opened.variables.toList.zipIdx.filter (!defined.contains ·.2)).map (·.1)
    let bounded ← withBounds opened (mkNatLit 3) (compile #[·]) #[] searched
    let ranging := searched.filter fun x => !hypotheses.any (fixes opened.variables x)
    hypotheses.foldlM noteEqualities (← tried context opened ranging bounded)
  catch error =>
    return { ← compile (hypotheses.push opened.conclusion) with
      noRange := ← error.toMessageData.toString }
where
  /-- A loop can take its values from a hypothesis such as `t ∈ [a, b]` without comparing any. At a
  single case the hypothesis is tested, and that needs equality. -/
  noteEqualities (progress : Progress) (hypothesis : Expr) : MetaM Progress := do
    let tested ← observing? do
      (Tactic.test (← Tactic.tidy hypothesis)).start context progress.state
    return tested.elim progress fun (_, state) =>
      { progress with state.underived := state.underived }

/-- The positions of the variables that hypotheses give a formula for. It fails if one had to be
solved for, or is a finset: no tactic does that. -/
private def definedVariables (opened : Opened) : ExportM (Array Nat) := do
  let unknowns := opened.variables.map fun x => { x : Unknown }
  withDefinitions { unknowns, proofs := ← opened.binders.filterM (isProof ·) } fun premises =>
    premises.unknowns.zipIdx.filterMapM fun ({ x, formula, isSolved, .. }, position) => do
      let some (_, value) := formula | return none
      if isSolved || value.getUsedConstants.contains ``sorryAx then
        throwError "the kernel cannot solve the hypotheses that define `{x}`"
      return position

private def tableFor (known : IO.Ref Known) (r : Tactic.Recursive) :
    ExportM (Option (SharedFile × Bool)) := do
  let some r ← closed? r | return none
  let tabulated := (gameTable? r).getD { subject := r.head, function := r.head }
  let file ← match ← (← known.get).tables.findM? (Tactic.isSameBody ·.1 r.body) with
    | some (_, file) => pure file
    | none => do
      let file ← tableFile? r tabulated
      known.modify fun s => { s with tables := s.tables.push (r.body, file) }
      pure file
  return file.map (·, tabulated.isIndependent)

def byEvaluation : Planner := fun module => do
  let known ← IO.mkRef ({} : Known)
  return fun _ statement => do
    let env ← getEnv
    let rules := (← read).bridges.toArray.flatMap (·.2.map (·.name.toName))
    let context : Tactic.Context := { planning := true, rules := rules.filter env.contains }
    let progress ← IO.mkRef { state := { bridges := (← known.get).bridges } : Progress }
    discard <| withLemmaClaims statement fun opened => do
      progress.set (← planClaim context (← progress.get) opened (← definedVariables opened))
    let { compiled, state, noRange, stalls, timings, doubt } ← progress.get
    known.modify ({ · with bridges := state.bridges })
    let isUsed (rule : Name) := compiled.any fun proof => (proof.find? (·.isConstOf rule)).isSome
    let rules := context.rules.filter isUsed
    let relations := (state.bridges.filter (isUsed ·.2)).map (·.1)
    let derived ← withDefault (equalitiesToDerive state.underived)
    let mut shared : Array SharedFile ← derived.mapIdxM fun needs type =>
      return { template := "equality", folder := "Equality", label := labelOf type, needs
               subject := ← identifier (userName type) }
    shared := shared ++ (← relations.mapM (bridgeFile · derived.size))
    for (r, locals) in state.recursions do
      if let some (file, isIndependent) ← withLCtx locals #[] (tableFor known r) then
        shared := shared.push
          { file with needs := if isIndependent then derived.size else shared.size }
    let mut importAll := #[]
    if isModule env module then
      let (modules, exposed) ← (hidingModules (← getEnv) compiled).run (← known.get).exposed
      known.modify ({ · with exposed })
      importAll := modules.filter (· != module)
    let doubt (mayStall : Bool) :=
      doubt <|> if mayStall then some "the kernel may never finish evaluating it" else none
    return {
      proves := "decide_finite", refutes := "refute_at", noRange, shared, timings
      doubtIfHolds := doubt stalls.1, doubtIfRefuted := doubt stalls.2
      imports := ← identifiers ((rules.filterMap (moduleOf? env)).filter (· != module))
      importAll := ← identifiers importAll, rules := ← identifiers rules
      privates := ← identifiers ((rules ++ relations ++ derived).filter isPrivateName) }

end LeanOracle.Lemma
