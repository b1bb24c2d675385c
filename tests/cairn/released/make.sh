#!/bin/sh
# How the files in this folder were made. They stand for what users have, so never remake them with later code.
set -eu
RELEASED=d619b39972e0aeb3dfddc5aaa1d5cfc0e2576ec8
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git -C "$here/../../.." archive "$RELEASED" | tar -x -C "$scratch"
cd "$scratch"
released() { env -i PATH="$PATH" CAIRN_DATA_DIR="$scratch/data" OUT="$here" python manage.py "$@"; }

released migrate --verbosity 0
released shell --verbosity 0 --command "import runpy; runpy.run_path('$here/fill.py')"
rm -f "$here/backup.zip"
released backup "$here/backup.zip"
released export_data days --member amara-okafor > "$here/days.csv"
tar -cJf "$here/data.tar.xz" --owner 0 --group 0 --numeric-owner --exclude '*.msg' data
chmod 644 "$here/backup.zip"
