module

public import LeanOracle.Export.Specialise

/-!
The library's opaque constants, such as `mixHash` and `Float.sin`. The logic gives them no value, so
they get the runtime's. Each is a definition that is marked as such, for the range to name.
-/

public section

namespace LeanOracle.Export

open Lean Meta

/-- Translates `f args` as a call of a definition whose meaning is only the runtime's. -/
def callRuntime (f : Expr) (args : Array Expr) (fixed : Nat → Bool) (body : Expr → ExportM Term) :
    ExportM Term := do
  let call ← callDefinition f.constName! f args fixed body
  if let .call id _ := call then
    modify fun s => { s with definitions := s.definitions.modify id ({ · with isRuntime := true }) }
  return call

/-- The definition of core Lean's that the runtime has under this C symbol. Core declares some of
its own functions twice, as it needs them before it can define them. -/
private def implementation? (env : Environment) (symbol : String) : Option Name :=
  env.header.moduleNames.zipIdx.findSome? fun (module, index) => do
    guard (module.getRoot == `Init)
    let exported := (exportAttr.ext.getModuleEntries env index).filter (·.2 == .mkSimple symbol)
    let external := (externAttr.ext.getModuleEntries env index).filter fun (name, _) =>
      getExternNameFor env `c name == symbol
    (exported.map (·.1) ++ external.map (·.1)).find? (env.find? · matches some (.defnInfo _))

/-- The only value of `{x // x = value}`. -/
private def onlyValue? (type : Expr) : MetaM (Option Expr) := do
  let_expr Subtype _ condition := type | return none
  let .lam _ _ (mkApp3 (.const ``Eq _) _ (.bvar 0) value) _ := condition | return none
  return if value.hasLooseBVars then none else value

def translateOpaque (f : Expr) (info : OpaqueVal) (args : Array Expr) : ExportM Term := do
  let (env, arity) := (← getEnv, info.type.getForallArity)
  let refusal := unsupported s!"`{userName info.name}`, which is `opaque` or `partial`"
  unless isLibrary env info.name do return ← refusal
  saturate f args arity do
    let (own, rest) := (args.extract 0 arity, args.extract arity)
    if let some value ← onlyValue? (← inferType (mkAppN f own)) then
      return ← translate (mkAppN value rest)
    let some symbol := getExternNameFor env `c info.name | refusal
    let call ← callRuntime f own (fun _ => false) fun call => do
      if let some name := implementation? env symbol then
        if ← isDefEq (← getConstInfo name).type info.type then
          return ← translate (mkAppN (mkConst name) call.getAppArgs)
      let arguments ← call.getAppArgs.mapM translateArgument
      return .op "extern" #[← translate (mkStrLit symbol), .op "List.literal" arguments]
    applyTo call rest

end LeanOracle.Export
