module

public import Lean
public import LeanOracle.Bridge.Shape

/-! Which constants are the library's, and so mean what the evaluator takes them to mean. -/

public section

namespace LeanOracle.Export

open Lean

/-- The name as its author wrote it. -/
def userName (name : Name) : Name := (privateToUserName? name).getD name

/-- What the names of modules do not tell. -/
structure Origins where
  /-- The library roots, such as `Mathlib`, under which the modules are the project's own. -/
  ownRoots : List Name := []
  /-- The constants under those roots that are defined exactly as in the library. -/
  unchanged : NameSet := {}
  /-- The definitions of the current file that have an error. -/
  broken : NameSet := {}
  /-- The names of those that an error kept from being declared, without namespaces. -/
  lost : Array String := #[]
  deriving Inhabited

def Origins.hasError (origins : Origins) (name : Name) : Bool :=
  origins.broken.contains name || origins.lost.any (name.isStr && name.getString! == ·)

initialize originsExt : EnvExtension Origins ← registerEnvExtension (pure {}) (asyncMode := .local)

/-- The module that declares `name`, if it is an imported one. -/
def homeOf? (env : Environment) (name : Name) : Option Name :=
  (env.getModuleIdxFor? name).map (env.header.modules[·.toNat]!.module)

/-- Whether the constant belongs to a library whose vocabulary the evaluator knows. A project is
free to give `Nat.Prime` or `Finset` a meaning of its own, even in a module called `Mathlib`. -/
def isLibrary (env : Environment) (name : Name) : Bool :=
  (homeOf? env name).any fun module =>
    let { ownRoots, unchanged, .. } := originsExt.getState env
    if ownRoots.contains module.getRoot then unchanged.contains name
    else Bridge.libraryRoots.contains module.getRoot || module == `LeanOracle.Support.Grundy

/-- The head of `e`, if it is a library constant. -/
def libraryHead? (e : Expr) : CoreM (Option Name) := do
  let .const name _ := e.getAppFn | return none
  return if isLibrary (← getEnv) name then some name else none

/-- The library roots that Lean finds in one of the project's `folders` of compiled modules. -/
def findOwnRoots (folders : Array System.FilePath) : IO (List Name) := do
  let own ← Bridge.libraryRoots.filterM fun root => folders.anyM fun folder =>
    (folder / root.toString).isDir <||> (folder / s!"{root}.olean").pathExists
  -- A folder on LEAN_PATH does not say whose it is, but the real Mathlib has this module.
  let isGenuine := (← (← searchPathRef.get).findModuleWithExt "olean" `Mathlib.Init).isSome
  return if isGenuine then own else `Mathlib :: own

end LeanOracle.Export
