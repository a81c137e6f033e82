"""The ways in which a command ends early on purpose. Any other exception is a bug of ours."""


class UsageError(Exception):
    """Bad usage or config, or an unknown task or check. Exit code 2."""


class GitError(UsageError):
    """git could not answer. The message has git's own words, and the fix where one is known."""


class Refused(Exception):
    """The request made sense and could not be carried out. Exit code 1."""
