/** The engine's cures also serve the command line. In the window they name a control, not a flag or a TOML table. */
export function inWindow(cure: string): string {
  return cure.replace(/ \((?:under \[[^()]* in a plan, or )?with --set\)/g, ", under “Correct how it is read”");
}
