#!/usr/bin/env bash
# Written by judge-harness. Gradescope runs it once, as root, when it builds the autograder.
set -euo pipefail
umask 022

# Each is COMMAND:PACKAGE. The sandbox needs gcc, and archives bsdtar's library;
# drop any other language that your course does not use.
compilers=(@COMPILERS@)

root=$(cd "${AUTOGRADER_ROOT:-/autograder}" && pwd)

install() {
    apt-get update --quiet
    DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes --no-install-recommends "$@"
}

python_version_fits() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

usable_python() {
    for python in python3 python3.14 python3.13 python3.12 python3.11; do
        if python_version_fits "$python" && "$python" -c 'import ensurepip' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    return 1
}

missing=()
for compiler in "${compilers[@]}"; do
    command -v "${compiler%%:*}" >/dev/null || missing+=("${compiler#*:}")
done
if ((${#missing[@]})); then
    install libc6-dev "${missing[@]}"
fi

if ! usable_python >/dev/null; then
    # Ubuntu 22.04's python3 is 3.10, but its archive has 3.11 as well.
    if python_version_fits python3; then install python3-venv; else install python3.11 python3.11-venv; fi
fi

"$(usable_python)" -m venv --clear "$root/venv"
"$root/venv/bin/pip" install --quiet --requirement "$root/source/requirements.txt"

# A bundle that cannot start should fail now, not on a student's submission.
cd "$root/source/lib"
"$root/venv/bin/python" -E -c 'import harness.export.autograder.__main__'
