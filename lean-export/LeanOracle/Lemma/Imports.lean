import Lean

/-! What a lemma file that is a `module` must import, and what it may make public. -/

namespace LeanOracle.Lemma

open Lean

def moduleOf? (env : Environment) (name : Name) : Option Name :=
  (env.getModuleIdxFor? name).map (env.header.modules[·.toNat]!.module)

private def dataOf? (env : Environment) (module : Name) : Option ModuleData :=
  (env.getModuleIdx? module).map (env.header.moduleData[·.toNat]!)

def isModule (env : Environment) (module : Name) : Bool := (dataOf? env module).any (·.isModule)

/-- Whether a public declaration of a file that imports `module` may mention all of `e`. -/
partial def isPublic (env : Environment) (module : Name) (e : Expr) : Bool :=
  let visible := reach {} module
  e.getUsedConstants.all fun name =>
    !isPrivateName name && (moduleOf? env name).all visible.contains
where
  reach (seen : NameSet) (module : Name) : NameSet :=
    if seen.contains module then seen
    else ((dataOf? env module).elim #[] (·.imports)).foldl (init := seen.insert module)
      fun seen i => if i.isExported then reach seen i.module else seen

/-- By module, the definitions whose bodies its importers see. -/
abbrev Exposed := NameMap NameSet

private def exposedIn (module : Name) : StateT Exposed IO NameSet := do
  if let some names := (← get).find? module then return names
  let (data, _) ← readModuleData (← findOLean module)
  let names := data.constants.foldl (init := {}) fun names info =>
    if info.isDefinition then names.insert info.name else names
  modify (·.insert module names)
  return names

/-- The modules that hide a definition which the kernel may have to unfold in `roots`. -/
def hidingModules (env : Environment) (roots : Array Expr) : StateT Exposed IO (Array Name) := do
  let mut pending := roots.flatMap (·.getUsedConstants)
  let mut seen : NameSet := {}
  let mut modules : NameSet := {}
  while !pending.isEmpty do
    let name := pending.back!
    pending := pending.pop
    if seen.contains name || name.getRoot == `LeanOracle then continue
    seen := seen.insert name
    let some (.defnInfo info) := env.find? name | continue
    let some module := moduleOf? env name | continue
    if isPrimitive name then continue
    unless (← exposedIn module).contains name do modules := modules.insert module
    pending := pending ++ info.value.getUsedConstants
  return modules.toArray.qsort (·.toString < ·.toString)
where
  /-- The kernel computes these without their definitions. -/
  isPrimitive (name : Name) : Bool := [``Nat.add, ``Nat.sub, ``Nat.mul, ``Nat.div, ``Nat.mod,
    ``Nat.gcd, ``Nat.beq, ``Nat.ble, ``Nat.land, ``Nat.lor, ``Nat.xor, ``Nat.shiftLeft,
    ``Nat.shiftRight, ``Nat.pow, ``Nat.log2].contains name

end LeanOracle.Lemma
