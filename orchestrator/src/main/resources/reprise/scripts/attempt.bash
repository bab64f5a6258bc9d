# shellcheck shell=bash disable=SC2154,SC2034 # The runner's parts share their variables.
# One attempt at a run: starts it in a folder of its own.

readonly SECONDS_FROM_TERM_TO_KILL=5 TRIES_TO_START=3

# Every process of a run inherits this, which finds those that leave their process group.
job_token=${HOSTNAME%%.*}-$$-$RANDOM$RANDOM
timeout_command=$(type -P timeout)
attempt=
child=

read_clock() {
  now_us=${EPOCHREALTIME:-$(date +%s%6N)}
  now_us=${now_us//[!0-9]/}
}

end_processes() {
  local found round
  if [[ -n $child ]]; then
    # A launcher that is asked first removes its temporary files.
    kill -TERM "$child" 2>/dev/null && wait "$child"
    kill -KILL -- "-$child" 2>/dev/null
    child=
  fi
  for ((round = 0; round < 100; round++)); do
    mapfile -t found < <(grep -lsFxz "REPRISE_JOB=$job_token" /proc/[0-9]*/environ)
    ((${#found[@]} > 0)) || return 0
    kill -KILL "${found[@]//[!0-9]/}" 2>/dev/null
    sleep 0.02
  done
  say "some processes of $cell_id $run_name could not be ended"
}

discard_attempt() {
  [[ -z $attempt ]] || rm -rf -- "$attempt"
  attempt=
}

cannot_write() {
  stop_job blocked "Cannot write to $cell_folder: the disk may be full."
}

# usage: launch SECONDS STDIN COMMAND...    Sets exit_code, and leaves no process behind.
launch() {
  local setting
  (
    exec <"$2" && cd "$attempt/work" || exit
    export REPRISE_JOB=$job_token
    ((EUID > 0)) || export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    set -- "$timeout_command" -k "$SECONDS_FROM_TERM_TO_KILL" "$1" "${@:3}"
    for setting in "${run_environment[@]}"; do
      [[ $setting == LD_PRELOAD=* ]] || export "${setting?}"
    done
    exec "$@"
  ) &
  child=$!
  # Bash runs a trap at once only while it waits like this.
  wait "$child" 2>/dev/null
  exit_code=$?
  read_clock
  kill -KILL -- "-$child" 2>/dev/null
  child=
  end_processes
}

link_data() {
  local i
  for i in "${!link_names[@]}"; do
    mkdir -p -- "$(dirname -- "$attempt/work/${link_names[i]}")" &&
      ln -sT -- "${link_targets[i]}" "$attempt/work/${link_names[i]}" || return
  done
}

prepare_attempt() {
  attempt=$cell_folder/attempts/$run_name.$job_token
  mkdir -p -- "$attempt"/{work,traces} ${tool_words:+"$attempt/tools"} &&
    { [[ -z $inputs ]] || cp -R --reflink=auto -- "$root/$inputs/." "$attempt/work"; } &&
    link_data && write_start_scripts
}

run_once() {
  local limit input=/dev/null
  printf -v limit '%d.%03d' $((timeout_ms / 1000)) $((timeout_ms % 1000))
  [[ -z $stdin ]] || input=$root/$stdin
  prepare_attempt || cannot_write
  note_memory_kills
  read_clock
  started_us=$now_us
  launch "$limit" "$input" "${start[@]}" >"$attempt/stdout.log" 2>"$attempt/stderr.log" || cannot_write
  elapsed_us=$((now_us - started_us))
  judge_outcome
}

# Fails if the cell cannot go on.
attempt_run() {
  local try
  # Distinct for all runs, and below 900,000,000 as LAMMPS demands.
  seed=$((run * 387420489 % 899999963))
  describe_run
  # Launchers that start side by side on a node can trip over each other's temporary files.
  for ((try = 0; try < TRIES_TO_START; try++)); do
    discard_attempt
    run_once
    [[ $outcome == unstarted ]] || break
  done
  [[ $outcome == finished ]] || stop_unless_program_failed
  stop_if_trace_met_full_disk
  if ! program_stayed || ! outside_files_behaved; then
    discard_attempt
    return 1
  fi
  publish_attempt || cannot_write
}
