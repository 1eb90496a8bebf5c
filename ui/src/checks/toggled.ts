/** A list of ticked choices, after one is ticked or unticked. */
export const toggled = <Name>(names: Name[], name: Name, on: boolean): Name[] => [
  ...names.filter((other) => other !== name),
  ...(on ? [name] : []),
];
