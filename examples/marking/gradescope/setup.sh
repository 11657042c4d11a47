#!/bin/sh
# Gradescope runs this once. It fails if Hornbook or the handout cannot be used there.
set -eu
cd "$(dirname "$0")"
[ -f hornbook ] || cd /autograder/source
chmod +x hornbook
./hornbook --version
./hornbook --check assignment/handout.txt >/dev/null || [ $? -eq 1 ]
