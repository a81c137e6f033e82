"""The lead that needs a parser. It judges old code as a proof judges new code."""
