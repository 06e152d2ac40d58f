// Stands in for Ink's connection to React's developer tools, which ctxtop does not ship.
export {};
