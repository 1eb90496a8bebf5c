const RESERVED = /^(rules|people|annotator|planted-.*)$/;

/** Why a new narrator can't have this name, if it can't. The keys of `taken` are the names in use. */
export function nameProblem(name: string, taken: object): string | null {
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_-]*$/u.test(name)) return "Use letters, digits, - and _.";
  if (RESERVED.test(name)) return "That name is reserved.";
  return name in taken ? "That name is taken." : null;
}

/** `wanted`, or it with the first number that makes it free. */
export function freeName(wanted: string, taken: object): string {
  let name = wanted;
  for (let number = 2; name in taken; number++) name = `${wanted}-${number}`;
  return name;
}
