import Lean.Environment
import Lean.Data.Json

/-!
Prints what compiled modules import, so that a cache can tell when one of them has changed.

Standard input is a JSON pair of lists of module names: where to start, and where to stop. The
output pairs each module that was reached with its imports. Lean's own library is left out.
-/

open Lean

namespace LeanOracle.Imports

def toName (components : List String) : Name :=
  components.foldl .str .anonymous

def ofName (name : Name) : List String :=
  name.components.map (·.toString (escape := false))

def run : IO Unit := do
  let sysroot ← findSysroot
  initSearchPath sysroot
  let core := (← getLibDir sysroot).components
  let request ← IO.ofExcept (Json.parse (← (← IO.getStdin).getLine))
  let ends : List (List String) × List (List String) ← IO.ofExcept (fromJson? request)
  let (start, stop) := ends
  let mut seen : NameSet := stop.foldl (·.insert <| toName ·) {}
  let mut pending := start.map toName
  let mut graph : Array (List String × List (List String)) := #[]
  repeat
    let name :: rest := pending | break
    pending := rest
    if seen.contains name then continue
    seen := seen.insert name
    let some file ← (← searchPathRef.get).findModuleWithExt "olean" name | continue
    if core.isPrefixOf file.components then continue
    let (data, _) ← readModuleData file
    let imports := data.imports.toList.map (·.module)
    graph := graph.push (ofName name, imports.map ofName)
    pending := imports ++ pending
  IO.println (toJson graph).compress

end LeanOracle.Imports

def main : IO Unit := LeanOracle.Imports.run
