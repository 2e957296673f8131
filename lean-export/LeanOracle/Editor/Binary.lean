module

public import Lean

/-! Runs the `lean-oracle` binary, within a time limit and until the text changes. -/

public section

namespace LeanOracle.Editor

open Lean

register_option leanOracle.path : String := {
  defValue := "lean-oracle"
  descr := "the lean-oracle binary, as a path or as a name to look for on PATH" }

/-- Runs `k` for at most so many milliseconds. An interrupt from the editor is passed on. -/
def within? (milliseconds : Nat) (k : MetaM α) : MetaM (Option α) := do
  let (outer, own) := ((← readThe Core.Context).cancelTk?, ← IO.CancelToken.new)
  let deadline := (← IO.monoMsNow) + milliseconds
  discard <| BaseIO.asTask (prio := .dedicated) do
    while !(← own.isSet <||> outer.elim (pure false) (·.isSet)) && (← IO.monoMsNow) < deadline do
      IO.sleep 10
    own.set
  let result ← controlAt CoreM fun run => fun context state =>
    (run k { context with cancelTk? := own } state).toBaseIO
  own.set
  Core.checkInterrupted
  match result with
  | .ok value => return some value
  | .error error => if deadline ≤ (← IO.monoMsNow) then return none else throw error

private def notFound (path : String) : MessageData :=
  m!"`{path}` was not found. Take it from a release of lean-oracle, or run `cargo install --locked \
    --path .` in that repository. Then put it on PATH, or name it in the option `leanOracle.path`."

/-- The version of what is said between this package and the binary. -/
private def protocol : Nat := 1

/-- Runs `lean-oracle editor` on the current file, and reads its answer. -/
def call (α : Type) [FromJson α] (args : Array String) (input : String := "") : CoreM α := do
  let cmd := leanOracle.path.get (← getOptions)
  let args := #["editor", s!"--protocol={protocol}"] ++ args ++ #["--", ← getFileName]
  let started := IO.Process.spawn { cmd, args, stdin := .piped, stdout := .piped, stderr := .piped }
  let .ok child ← started.toBaseIO | throwError notFound cmd
  let (stdin, child) ← child.takeStdin
  -- The handle is closed when this task lets go of it.
  discard <| IO.asTask (stdin.putStr input *> stdin.flush) .dedicated
  let output ← IO.asTask child.stdout.readToEnd .dedicated
  let errors ← IO.asTask child.stderr.readToEnd .dedicated
  try
    while !(← IO.hasFinished output) do
      Core.checkInterrupted
      IO.sleep 2
  finally
    unless ← IO.hasFinished output do
      discard (child.kill *> child.wait).toBaseIO
  let status ← child.wait
  let errors ← IO.ofExcept errors.get
  -- On Unix, a program that is not there is noticed only after the process has been made.
  if errors.startsWith "could not execute external process" then throwError notFound cmd
  unless status == 0 do throwError "lean-oracle failed: {errors}"
  ofExcept (Json.parse (← IO.ofExcept output.get) >>= fromJson?)

end LeanOracle.Editor
