# shellcheck shell=bash disable=SC2154 # The script that sources this sets the variables.
# Moves traces from a node's own disk to the attempt's folder.

# usage: collect FOLDER...    A folder goes to whichever rank of the node renames it first.
collect() (
  local folder trace status=0
  shopt -s nullglob
  for folder in "$@"; do
    mv -T -- "$folder" "$folder.taken" 2>/dev/null || continue
    for trace in "$folder.taken"/*; do
      mv -- "$trace" "$traces/" || status=1
    done
    rm -rf -- "$folder.taken"
  done
  exit "$status"
)
