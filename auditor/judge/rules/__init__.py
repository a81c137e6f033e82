"""One module a rule. `rulebook` lists them."""
