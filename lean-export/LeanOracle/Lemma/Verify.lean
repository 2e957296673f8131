import LeanOracle.Export.Discover
import LeanOracle.Lemma.Opening
import LeanOracle.Lemma.Text
import LeanOracle.Support.Prover.Logic
import LeanOracle.Support.Tactic.Refute

/-!
Checks that compiled lemmas say what they should.

The expected statement is built from the user's own declaration and from the numbers of the range,
never from the text of the lemma file, so a faulty template or printer cannot weaken a lemma
unnoticed.
-/

namespace LeanOracle.Lemma

open Lean Meta
open Export (Opened Step)

/-- What a range says of one variable. -/
inductive Bound
  | free
  | size (limit : Nat)
  | between (low high : Int)
  | among (values : Array String)
  deriving FromJson

structure ClaimRange where
  path : List Step
  bounds : Array Bound
  /-- The values of a case that lies in the range and meets the hypotheses. -/
  witness : Option (Array String)
  deriving FromJson

inductive Expected
  | finite (claims : Array ClaimRange)
  /-- The conclusion of a claim, at these values of the variables that it depends on. -/
  | «instance» (path : List Step) (values : Array String)
  /-- The conclusion in a finite model, with the arguments of `refute_by_parts`. -/
  | model (values : Array String)
  | refuted
  /-- The statement itself. -/
  | proved
  deriving FromJson

structure Item where
  statement : String
  lemma : String
  expected : Expected
  classical : Bool
  privates : Array String
  /-- The tables and rules that its proof uses. -/
  theorems : Array String
  deriving FromJson

structure VerifyRequest where
  source : Array String
  imports : Array (Array String)
  items : Array Item
  deriving FromJson

private def nameOf (components : Array String) : Name := components.foldl .str .anonymous

/-- The constant that is written `text`, be it private or not. -/
private def constantNamed (text : String) : MetaM ConstantInfo := do
  let env ← getEnv
  let name := (Syntax.decodeNameLit ("`" ++ text)).getD .anonymous
  let candidates := name :: env.header.moduleNames.toList.reverse.map (mkPrivateNameCore · name)
  let some info := candidates.findSome? env.find? | throwError "there is no `{text}`"
  return info

private def Bound.claims (x : Expr) : Bound → MetaM (Array Expr)
  | .free => pure #[]
  | .size limit => do
    let some claims ← Tactic.sizeBounds? x (mkNatLit limit) | throwError "`{x}` has no size"
    return claims
  | .between low high => do
    let some number ← asNumber? x | throwError "`{x}` is not a number"
    let upper ← mkLE number (← numeral number high)
    if low ≤ 0 && (← Tactic.isNat (← inferType number)) then return #[upper]
    return #[← mkLE (← numeral number low) number, upper]
  | .among values => do
    let type ← inferType x
    let list ← mkListLit type (← values.toList.mapM (readTerm · type))
    return #[← mkAppM ``Membership.mem #[list, x]]

/-- Whether `value` is one of those written out. That shows membership even where nothing decides
equality. -/
private def Bound.lists (value : String) : Bound → Bool
  | .among values => values.contains value
  | _ => false

/-- A proof inside a value would take up any variable or hypothesis that it sees, so it sees none. -/
private def at' (claim : Expr) (values : Array String) (k : Expr → Tactic.Fact → MetaM Expr) :
    MetaM Expr :=
  withLCtx {} #[] <| withLocalDecl `h .default claim (kind := .implDetail) fun h => do
    k h (← (Tactic.specialize claim h (← values.toList.mapM (.term <$> parseTerm ·))).run')

private def withClaim (statement : Expr) (path : List Step) (k : Opened → MetaM Expr) :
    MetaM Expr := do
  let claims := withLemmaClaims statement (k ·) path
  let #[claim] ← (claims.run { operations := {}, bridges := {} }).run' {}
    | throwError "the statement has no such claim"
  return claim

/-- The claim under its bounds. The kernel confirms that some case meets them and the hypotheses. -/
private def boundedClaim (context : Tactic.Context) (statement : Expr) (range : ClaimRange) :
    MetaM Expr :=
  withClaim statement range.path fun opened => do
    unless opened.variables.size == range.bounds.size do throwError "it has other variables"
    let under (bounds : Array Bound) (conclusion : Expr) : MetaM Expr := do
      let claims ← (opened.variables.zip bounds).flatMapM fun (x, bound) => bound.claims x
      mkForallFVars opened.binders (← mkArrowN claims conclusion)
    if let some witness := range.witness then
      let unmet := range.bounds.mapIdx fun index bound =>
        if witness[index]?.any (bound.lists ·) then .free else bound
      let empty ← under unmet (.const ``False [])
      let isMet (case : Tactic.Fact) : MetaM Expr := do
        let proof ← (Prover.proveClaim { compiler := context } (mkNot case.claim)).run'
        Prod.fst <$> Tactic.checkLemma (mkNot case.claim) proof
      try discard <| at' empty witness fun _ case => isMet case
      catch error => throwError "its range may be empty: {error.toMessageData}"
    under range.bounds opened.conclusion

private def expectedType (context : Tactic.Context) (statement : Expr) : Expected → MetaM Expr
  | .refuted => pure (mkNot statement)
  | .proved => pure statement
  | .model values => do
    let read (text : String) : MetaM Tactic.Argument := match text.dropPrefix? "instance " with
      | some rest => .instance <$> parseTerm rest.copy
      | none => .term <$> parseTerm text
    (Elab.Term.withDeclName `lemma (Tactic.conclusionAt statement (← values.toList.mapM read))).run'
  | .finite claims => do
    if claims.all (·.witness.isNone) then throwError "its range may be empty"
    let parts ← claims.mapM (boundedClaim context statement)
    return parts.pop.foldr mkAnd parts.back!
  | .instance path values => withClaim statement path fun opened => do
    at' (← mkForallFVars (← opened.needed) opened.conclusion) values fun _ case => pure case.claim

/-- Two proofs of one law are equal, but Lean takes very long to see that throughout a model. -/
private def withoutProofs (e : Expr) : MetaM Expr := do
  Meta.transform (← zetaReduce e) fun e =>
    return if ← isProof e then .done (.const ``lcProof []) else .continue

private def verify (statements : Array Export.Found) (item : Item) : MetaM Unit := do
  let some found := statements.find? fun s => toString (privateToUserName s.name) == item.statement
    | throwError "the source has no statement `{item.statement}`"
  let lemma ← constantNamed item.lemma
  unless lemma matches .thmInfo _ do throwError "it is not a theorem"
  for used in ← collectAxioms lemma.name do
    unless allowedAxioms.contains used do throwError "it uses the axiom `{used}`"
  let (tables, rules) := (← item.theorems.mapM constantNamed).partition
    (·.type.isAppOf ``Table.Solves)
  let context := { tables := tables.map (·.name), rules := rules.map (·.name) : Tactic.Context }
  let privates ← item.privates.mapM fun name => return privateToUserName (← constantNamed name).name
  let «namespace» := (privateToUserName found.name).getPrefix
  Scope.enter { «namespace», classical := item.classical, privates } do
    unless (← getEnv).contains `Matrix.vecCons do activateScoped `LeanOracle.Vectors
    let statement := Export.lowerUniverses found.levelParams found.statement
    let expected ← expectedType context statement item.expected
    if (← withoutProofs lemma.type) == (← withoutProofs expected) then return
    unless ← withReducibleAndInstances (isDefEq (← zetaReduce lemma.type) expected) do
      throwError "it does not state what it should, which is{indentExpr expected}"

/-- Prints, for each item of the request in the file, what is wrong with it or `null`. -/
unsafe def runVerify (path : String) : IO UInt32 := do
  let request : VerifyRequest ← IO.ofExcept (Json.parse (← IO.FS.readFile path) >>= fromJson?)
  initSearchPath (← findSysroot)
  enableInitializersExecution
  let imports := request.imports.map ({ module := nameOf · })
  let env ← importModules imports {} (leakEnv := true) (loadExts := true)
  let verifyAll : MetaM (Array (Option String)) := do
    let constants := (Export.constantsOf env (nameOf request.source)).map (·.name)
    let statements ← Export.findStatements constants (proved := true)
    request.items.mapM fun item =>
      tryCatchRuntimeEx (withCurrHeartbeats do verify statements item; return none)
        fun error => some <$> error.toMessageData.toString
  let context : Core.Context := { fileName := path, fileMap := default, maxRecDepth := 4096 }
  IO.println (toJson (← verifyAll.run'.toIO context { env }).1).compress
  return 0

end LeanOracle.Lemma
