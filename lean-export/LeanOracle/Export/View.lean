module

public import Lean

/-! Lets one module see only what it imports.

Many modules share one environment, because importing Mathlib takes longer than exporting a module.
An export is cached under the module's own imports, so no instance, notation or `simp` lemma of a
neighbour may play a part in it. Each table that is searched is therefore loaded again, from the
module's own imports in their own order. -/

public section

namespace LeanOracle.Export

open Lean

/-- The indices of the modules in view, in the order of their import. Without it, all are. -/
private initialize viewExt : EnvExtension (Option (Array Nat)) ←
  registerEnvExtension (pure none) (asyncMode := .local)

/-- Each table as it was last loaded, with the modules that added to it. Neighbours often have the
same imports. -/
private initialize lastLoaded : IO.Ref (NameMap (Array Nat × EnvExtensionState)) ← IO.mkRef {}

/-- The environment extensions that unification, instance search and printing read. -/
def basicTables : List Name :=
  [`Lean.Meta.instanceExtension, `Lean.Meta.unificationHintExtension, `reducibilityExtra,
    `Lean.PrettyPrinter.Delaborator.delabAttribute,
    `Lean.PrettyPrinter.Delaborator.appUnexpanderAttribute]

/-- Those that `simp` and `grind` read. They are large, and few exports need them. -/
def tacticTables : List Name :=
  [`Lean.Meta.simpExtension, `Lean.Meta.Simp.simprocExtension, `Lean.Meta.Grind.grindExt]

private partial def importOrder (env : Environment) (roots : Array Name) : Array Nat :=
  (roots.foldl visit (Array.replicate env.header.modules.size false, #[])).2
where
  visit : Array Bool × Array Nat → Name → Array Bool × Array Nat
    | (seen, order), module =>
      match (env.getModuleIdx? module).map (·.toNat) with
      | none => (seen, order)
      | some index =>
        if seen[index]! then (seen, order) else
          let imports := env.header.moduleData[index]!.imports
          let (seen, order) := imports.foldl (visit · ·.module) (seen.set! index true, order)
          (seen, order.push index)

/-- Loads the `tables` from the modules in view. It gives the modules that added to each. -/
def loadTables (tables : List Name) : CoreM (Array (Array Nat)) := do
  let some view := viewExt.getState (← getEnv) | return #[]
  let extensions ← persistentEnvExtensionsRef.get
  (extensions.filter (tables.contains ·.name)).mapM fun extension => do
    let env ← getEnv
    let entries := (extension.toEnvExtension.getState env).importedEntries
    let adds (index : Nat) := !entries[index]!.isEmpty
    let sources := view.filter adds
    if sources == (Array.range entries.size).filter adds then return sources
    let state ← match ((← lastLoaded.get).find? extension.name).filter (·.1 == sources) with
      | some (_, state) => pure state
      | none => (extension.addImportedFn (sources.map (entries[·]!))).run { env, opts := {} }
    lastLoaded.modify (·.insert extension.name (sources, state))
    setEnv (extension.setState env state)
    return sources

/-- From now on, only the `modules` and their imports are in view. -/
def enterView (modules : Array Name) : CoreM Unit := do
  modifyEnv fun env => viewExt.setState env (importOrder env modules)
  discard (loadTables basicTables)

def isModuleInView (env : Environment) (index : ModuleIdx) : Bool :=
  (viewExt.getState env).all (·.contains index.toNat)

/-- Whether `name` is declared, and not by a module that is out of view. -/
def isInView (env : Environment) (name : Name) : Bool :=
  env.contains name && (env.getModuleIdxFor? name).all (isModuleInView env)

end LeanOracle.Export
