"""What git knows about a file."""

from pathlib import Path

from sitdoc.folders import repository_root


def committed(path: Path) -> bytes | None:
    """Return a file as it is in HEAD, or None if git has no such version."""
    if not (root := repository_root(path.parent)):
        return None
    try:
        import git
    except ImportError:  # GitPython's way to say that git is not installed
        return None
    try:
        name = f"HEAD:{path.relative_to(root).as_posix()}"
        saved: bytes = git.Git(root).cat_file(
            "blob", name, stdout_as_string=False, strip_newline_in_stdout=False
        )
    except git.GitCommandError:
        return None
    return saved
