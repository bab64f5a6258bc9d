# shellcheck shell=bash disable=SC2154,SC2034 # Each stand-in sets and reads the variables.
# The queue behind the stand-ins for LSF, PBS and Flux. It really runs the scripts. Its state is
# the folder above the programs:
#   jobs/ID.INDEX  "STATE|REASON"          id.ID/     the job's name and script
#   down           every command fails     lose-reply the next submission makes its job silently
#   max-array      largest array index     max-jobs   most unfinished elements
#   omit-once      LSF's next listing is empty     one-node   one element runs at a time
# A state is waiting, running, done or failed. A stand-in defines start_script INDEX.
shopt -s nullglob extglob
state=${BASH_SOURCE[0]%/bin/*}
mkdir -p "$state/jobs"

fail() {
  echo "$2" >&2
  exit "$1"
}

set_state() {
  echo "$2" >"$state/new.$BASHPID" && mv "$state/new.$BASHPID" "$1"
}

# Prints the unfinished elements whose job id matches the pattern $1, or only the one numbered $2.
unfinished() {
  # shellcheck disable=SC2086
  grep -lE '^(waiting|running)' /dev/null "$state"/jobs/$1.${2:-+([0-9])}
}

# Reads the script, and sets options to the words of its lines that start with $1.
read_script() {
  script=$(cat)
  mapfile -t options < <(sed -n "/^[^#]/q; s/^$1 //p" <<<"$script" | xargs printf '%s\n')
}

fits_array() {
  [[ ! -e $state/max-array ]] || (($1 <= $(<"$state/max-array")))
}

has_room_for() {
  [[ ! -e $state/max-jobs ]] || (($(unfinished '*' | wc -l) + $1 <= $(<"$state/max-jobs")))
}

run_element() {
  local record=$state/jobs/$id.$1 earlier ending='done'
  for earlier in "${dependencies[@]}"; do
    while [[ -n $(unfinished "$earlier") ]] && grep -qs ^waiting "$record"; do sleep 0.2; done
  done
  [[ ! -e $state/one-node ]] || { exec {node}<"$state/one-node" && flock "$node"; }
  grep -qs ^waiting "$record" || return
  (cd / && STAND_IN_JOB=$id start_script "$1") &
  echo $! >"$record.pid"
  set_state "$record" "running|"
  wait $! || ending=failed
  [[ -e $record ]] && set_state "$record" "$ending|$(cat "$record.reason")"
}

# usage: add_job INDEX...    Takes name, script and dependencies, and sets id.
add_job() {
  local index
  for ((id = 100; ; id++)); do mkdir "$state/id.$id" 2>/dev/null && break; done
  echo "$name" >"$state/id.$id/name"
  echo "$script" >"$state/id.$id/script"
  # As on a server, this goes on if the command is killed.
  (
    for index; do set_state "$state/jobs/$id.$index" "waiting|"; done
    for index; do run_element "$index" </dev/null >/dev/null 2>&1 & done
  )
  ! rm "$state/lose-reply" 2>/dev/null || exit 0
}

# Prints "ID INDEX NAME STATE REASON" for each element.
list_jobs() {
  local record element status reason
  for record in "$state"/jobs/+([0-9]).+([0-9]); do
    element=${record##*/}
    IFS='|' read -r status reason <"$record"
    echo "${element/./ } $(<"$state/id.${element%.*}/name") $status $reason"
  done
}

# usage: end_job REASON ID    The reason is cancelled, time or memory. Fails if the job is over.
end_job() {
  local record records signal=TERM
  [[ $1 != time ]] || signal=$SIGNAL_AT_LIMIT
  [[ $2 =~ ([0-9]+)(\[([0-9]+)])? ]]
  mapfile -t records < <(unfinished "${BASH_REMATCH[1]}" "${BASH_REMATCH[3]}")
  for record in "${records[@]}"; do
    echo "$1" >"$record.reason"
    if [[ -e $record.pid ]]; then
      kill "-$signal" "$(<"$record.pid")" 2>/dev/null
    else
      set_state "$record" "failed|$1"
    fi
  done
  ((${#records[@]} > 0))
}

# Tests call the stand-in by this name.
if [[ ${0##*/} == end-job ]]; then
  end_job "$@"
  exit
fi
