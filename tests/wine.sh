#!/usr/bin/env bash
# A Windows Python under Wine, on this checkout's source. Usage: tests/wine.sh -m playproof --help
# It is set up in the folder WINE_PYTHON on first use, and brought up to date when its dependencies change.
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/..")
folder=$(realpath -m "${WINE_PYTHON:-$checkout/.wine-python}")
version=3.11 # 3.12 calls two functions that Wine 8 lacks: VariantToString and CopyFile2

need() {
    command -v "$1" >/dev/null || { echo "$0: $1 is missing. Install $2." >&2; exit 2; }
}

set_up() {
    need micromamba "it, to fetch conda-forge's Python for Windows"
    need ld "binutils for x86-64"
    echo "Setting up a Windows Python in $folder"
    mkdir -p "$folder"
    if [ ! -f "$folder/python/python${version/./}.dll" ]; then
        micromamba create --yes --quiet --prefix "$folder/python" --platform win-64 \
            --override-channels --channel conda-forge "python=$version"
    fi

    # Unlike pip, uv reads a requirement's markers for the platform that it installs for.
    # JAX does not run under Wine.
    printf 'jax\noptax\n' >"$folder/left-out.txt"
    "${PYTHON:-python3}" -m venv "$folder/uv"
    "$folder/uv/bin/pip" install --quiet uv
    "$folder/uv/bin/uv" pip install --quiet --python "$folder/uv" --target "$folder/python/Lib/site-packages" \
        --python-platform x86_64-pc-windows-msvc --python-version "$version" --only-binary :all: \
        --constraints "$checkout/constraints.txt" --requirements "$checkout/pyproject.toml" --extra gym \
        --excludes "$folder/left-out.txt" hatchling hypothesis pip pytest pytest-timeout pytest-xdist

    # Wheels written in Rust call ProcessPrng, which Wine 8 has only under an older name.
    printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$folder/prng.def"
    ld -m i386pep --shared -e 0 -o "$folder/python/bcryptprimitives.dll" "$folder/prng.def"
    wine winecfg -v win10
}

need wine "Wine for 64-bit programs (on Debian, the packages wine and wine64)"
export WINEPREFIX="$folder/prefix" WINEDEBUG=-all LC_ALL=C.UTF-8
# No dialog offers .NET, a browser or a debugger. NumPy needs the real C library, which comes with this Python.
export WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe=;ucrtbase=n,b"
export WINEPATH="Z:$folder/python;Z:$folder/python/Library/bin"

made_from=$(cat "$0" "$checkout/pyproject.toml" "$checkout/constraints.txt" | sha256sum)
if [ "$made_from" != "$(cat "$folder/made-from" 2>/dev/null)" ]; then
    set_up >&2
    echo "$made_from" >"$folder/made-from"
fi

export PYTHONPATH="Z:$checkout/src"
unset PLAYPROOF_CACHE
# Without Wine's preloader, which Debian leaves out, about one process in 5,000 finds its randomly placed heap at an
# address that Wine needs, and does not start (WinError 1359). Some containers do not allow fixed addresses.
wine=(setarch -R wine)
setarch -R true 2>/dev/null || wine=(wine)
timeout --foreground --verbose "${WINE_TIME_LIMIT:-0}" "${wine[@]}" "$folder/python/python.exe" "$@" 2>&1 | cat
