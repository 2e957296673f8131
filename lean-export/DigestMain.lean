import LeanOracle.Export.Driver

open Lean Meta LeanOracle.Export

/-- The library constants that the exporter's own rules know by name. -/
private def ruleConstants : Array Name :=
  #[`Set, `Set.Elem, `Fintype, `Sym2.Rel, `Finsupp, `Filter.Eventually, `Filter.atTop,
    `Submonoid.closure, `Subgroup.closure, `AddSubmonoid.closure, `AddSubgroup.closure]

/-- The constants of the instances that Lean finds for `name`, if the first is about `carrier`. -/
private def instancesAt (name carrier : Name) : MetaM (Array Name) := do
  let found ← observing? do
    let (holes, infos, _) ← forallMetaTelescope (← inferType (← mkConstWithFreshMVarLevels name))
    let instances := (holes.zip infos).filter (·.2.isInstImplicit) |>.map (·.1)
    let type ← mkConstWithFreshMVarLevels carrier
    let type := match carrier with
      | ``Fin => .app type (mkNatLit 2)
      | `Finset | `Multiset | `Set => .app type (mkConst ``Nat)
      | _ => type
    let some first := instances[0]? | failure
    check type
    guard (← isDefEq (← inferType first).appArg! type)
    instances.flatMapM fun hole => do
      let inst ← synthInstance (← inferType hole)
      guard (← isDefEq hole inst)
      return inst.getUsedConstants
  return found.getD #[]

/-- The constants on which it depends whether a native operation or a rule applies. -/
private def vocabulary : ExportM (Array Name) := do
  let env ← getEnv
  let operations := (← read).operations
  let mut names := ruleConstants
  for carrier in [`Set, `Multiset, `Finset] do
    names := names ++ (← instancesAt ``Membership.mem carrier)
  for name in env.header.moduleData.flatMap (·.constNames) do
    unless operations.contains (userName name) do continue
    names := names.push name
    for (operation, _) in ← withCurrHeartbeats (withTransparency .all (nativeOperations name)) do
      for carrier in operation.carriers do
        names := names ++ (← withCurrHeartbeats (instancesAt name carrier.toName))
  let isOutsideCore (name : Name) :=
    (homeOf? env name).any ([`Batteries, `Mathlib].contains ·.getRoot)
  return ((names.filter isOutsideCore).qsort Name.lt).eraseReps

/-- Prints the digests of the library's vocabulary, and warns of any operation whose signature does
not fit: `lean --run DigestMain.lean REQUEST.json`. -/
unsafe def main (args : List String) : IO UInt32 :=
  withRequest args `LeanOracle.Support.Grundy fun request _ env => do
    let (names, state) ← runMeta env do (vocabulary.run (← request.context)).run {}
    state.warnings.forM IO.eprintln
    for name in names, (hash, _) in Id.run ((names.mapM (digest env)).run' {}) do
      IO.println s!"{name} {hash}"
