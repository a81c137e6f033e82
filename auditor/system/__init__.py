"""The only code that starts processes, talks to git or takes locks."""
