"""Reads what a task's words ask for, in English, Chinese and Japanese.

Patterns read a task's outline: its words in lower case, with `<source>`, `<test>`, `<doc>`, `<config>`, `<data>`,
`<folder>`, `<name>` or `<command>` in place of each path and piece of code.
"""
