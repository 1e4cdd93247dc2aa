package extract

// Selectors are CSS selectors that overrule the rules. The zero value has none.
type Selectors struct{}
