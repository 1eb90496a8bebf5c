// Paths are the engine's, which may be on Windows whatever the page runs on.

function separator(path: string): string {
  return /^([A-Za-z]:|\\\\)/.test(path) ? "\\" : "/";
}

export function isAbsolute(path: string): boolean {
  return /^([A-Za-z]:[\\/]|[\\/])/.test(path);
}

export function join(folder: string, name: string): string {
  const between = separator(folder);
  return folder.endsWith(between) ? folder + name : folder + between + name;
}

export function split(path: string): { folder: string; name: string } {
  const at = Math.max(path.lastIndexOf("/"), path.lastIndexOf(separator(path)));
  const folder = path.slice(0, at + 1);
  return { folder: /^([A-Za-z]:)?[\\/]$/.test(folder) ? folder : folder.slice(0, -1), name: path.slice(at + 1) };
}

/** A name that every system accepts for a folder. */
export function folderName(name: string): string {
  return name.replace(/[\\/:*?"<>|]+/g, "-").replace(/^[. ]+|[. ]+$/g, "");
}

/** `name`, with a number after it if a folder holds one so called. */
export function unusedName(name: string, entries: { name: string }[]): string {
  const taken = new Set(entries.map((entry) => entry.name.toLowerCase()));
  let unused = name;
  for (let number = 2; taken.has(unused.toLowerCase()); number++) unused = `${name} ${number}`;
  return unused;
}
