# shellcheck shell=bash
# Makes a user's script stop when any command of a pipeline fails. With pipefail, `sort | head`
# would fail now and then too, whenever head is the first to end.

# usage: reprise_check_pipeline STATUS... LAST_ARGUMENT    The last word keeps the script's $_.
reprise_check_pipeline() {
  local status broken_pipe=141
  [[ $- == *e* && ${*: -2:1} == 0 ]] || return 0
  for status in "${@:1:$#-1}"; do
    ((status == 0 || status == broken_pipe)) || exit "$status"
  done
}

# It runs before each command, and stays out of the output of `set -x`.
trap '{ reprise_check_pipeline "${PIPESTATUS[@]}" "$_"; } 2>/dev/null' DEBUG
set -o functrace
