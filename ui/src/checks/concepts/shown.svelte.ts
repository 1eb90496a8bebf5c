/** Which view of the findings is open. It is kept while the user looks at the cases behind a figure. */
export const shown = $state({ sensitivity: false });
