# Sourced by the other scripts: installs sitdoc into .venv, unless that is already up to date.
# Usage: install_sitdoc [EXTRAS]

root=$(cd "$(dirname "$0")/.." && pwd)
venv="$root/.venv"
PATH="$venv/bin:$venv/Scripts:$PATH"

install_sitdoc() {
  local stamp="$venv/installed-${1:-plain}" torch="torch==2.13.0"
  cmp -s "$root/pyproject.toml" "$stamp" && return
  [ -d "$venv" ] || python3 -m venv "$venv"
  hash -r
  # The tested torch has no build for Python 3.15 and later.
  python -c 'import sys; sys.exit(sys.version_info >= (3, 15))' || torch=torch

  echo "Installing sitdoc into $venv" >&2
  if [ "$(uname)" = Linux ] && ! nvidia-smi >/dev/null 2>&1; then
    # PyPI's build for Linux brings gigabytes of CUDA. If this index is out of reach, pip goes on
    # without it; and if that fails too, the next command tries again in the ordinary way.
    python -m pip install --quiet --retries 0 --timeout 15 \
      --extra-index-url https://download.pytorch.org/whl/cpu "$torch" >&2 || true
  fi
  python -m pip install --quiet "$torch" --editable "$root${1:+[$1]}" >&2
  cp "$root/pyproject.toml" "$stamp"
}
