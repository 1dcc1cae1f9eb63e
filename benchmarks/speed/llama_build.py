"""Builds llama.cpp for this CPU, and converts backbones for it. Both are kept in the cache folder.

Needs cmake and a C++ compiler. PyPI's llama-cpp-python source holds llama.cpp and its bindings.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from sitdoc.folders import cache_folder

VERSION = "0.3.38"
_HOME = cache_folder() / f"llama-cpp-python-{VERSION}"
_SOURCE = _HOME / f"llama_cpp_python-{VERSION}"
_LLAMA = _SOURCE / "vendor" / "llama.cpp"
_LIBRARY_ONLY = [f"-DLLAMA_BUILD_{part}=OFF" for part in ("COMMON", "TOOLS", "EXAMPLES", "APP")]
_AVX2 = ["-DGGML_NATIVE=OFF", *(f"-DGGML_{set_}=ON" for set_ in ("AVX", "AVX2", "FMA", "F16C"))]


def environment(avx2: bool, jobs: int) -> dict[str, str]:
    """Return the variables under which `import llama_cpp` finds the right build."""
    libraries = _built("native", "llama", ["-DGGML_NATIVE=ON"], jobs)
    found = {"PYTHONPATH": str(_SOURCE), "LLAMA_CPP_LIB_PATH": str(libraries)}
    if avx2:
        # All the arithmetic is in this one library, so only it is built again.
        found["LD_LIBRARY_PATH"] = str(_built("avx2", "ggml-cpu", _AVX2, jobs))
    return found


def quantized(backbone: Path) -> Path:
    """Return a backbone's snapshot as a Q8_0 file."""
    file = _HOME / f"{backbone.name}-q8_0.gguf"
    if not file.exists():
        partial = file.with_suffix(".partial")
        converter = _fetched() / "convert_hf_to_gguf.py"
        _run(sys.executable, converter, backbone, "--outtype", "q8_0", "--outfile", partial)
        partial.rename(file)
    return file


def _built(name: str, target: str, options: list[str], jobs: int) -> Path:
    folder = _HOME / name
    if not (done := folder / "done").exists():
        release = ["-DCMAKE_BUILD_TYPE=Release", "-DBUILD_SHARED_LIBS=ON", *_LIBRARY_ONLY]
        _run("cmake", "-S", _fetched(), "-B", folder, *release, *options)
        _run("cmake", "--build", folder, "--target", target, "--parallel", jobs)
        done.touch()
    return folder / "bin"


def _fetched() -> Path:
    if not _SOURCE.exists():
        _HOME.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_HOME) as scratch:
            wanted = ("--no-deps", "--no-binary=llama-cpp-python", f"llama-cpp-python=={VERSION}")
            _run(sys.executable, "-m", "pip", "download", "--dest", scratch, *wanted)
            shutil.unpack_archive(next(Path(scratch).glob("*.tar.gz")), scratch, filter="data")
            Path(scratch, _SOURCE.name).rename(_SOURCE)
    return _LLAMA


def _run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True, stdout=sys.stderr)
