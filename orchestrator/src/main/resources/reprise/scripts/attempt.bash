# shellcheck shell=bash disable=SC2154,SC2034 # The runner's parts share their variables.
# One attempt at a run: starts it in a folder of its own. For a brief run, the few processes that
# this starts are most of the cost.

readonly SECONDS_FROM_TERM_TO_KILL=5 TRIES_TO_START=3 BRIEF_RUN_US=100000

# Every process of a run inherits this, which finds those that leave their process group.
job_token=${HOSTNAME%%.*}-$$-$RANDOM$RANDOM
timeout_command=$(type -P timeout)
attempt=
child=
spare_folders=()
folders_made=0
elapsed_us=$BRIEF_RUN_US

read_clock() {
  now_us=${EPOCHREALTIME:-$(date +%s%6N)}
  now_us=${now_us//[!0-9]/}
}

# Without timeout in between, nothing else ends a program that ignores the request.
await_child() {
  local waited
  for ((waited = 0; waited < SECONDS_FROM_TERM_TO_KILL * 50; waited++)); do
    kill -0 "$child" 2>/dev/null || return 0
    sleep 0.02
  done
}

# Within a brief run process ids do not come round again, so only the newest can be its own.
left_no_process() {
  local newest pid
  read -r _ _ _ _ newest </proc/loadavg
  ((now_us - started_us < BRIEF_RUN_US && $1 <= newest && newest < $1 + 100)) || return
  for ((pid = $1 + 1; pid <= newest; pid++)); do
    [[ ! -e /proc/$pid ]] || return
  done
}

end_processes() {
  local found round
  if [[ -n $child ]]; then
    # A launcher that is asked first removes its temporary files.
    kill -TERM -- "-$child" 2>/dev/null && await_child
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

tidy_cell() {
  stop_watching
  ((${#spare_folders[@]} == 0)) || rm -rf -- "${spare_folders[@]}"
  spare_folders=()
}

cannot_write() {
  stop_job blocked "Cannot write to $cell_folder: the disk may be full."
}

# usage: launch SECONDS STDIN COMMAND...    Sets exit_code, and leaves no process behind.
launch() {
  local setting leader
  # Job control gives the run a process group of its own.
  set -m
  (
    close_watched
    exec <"$2" && cd "$attempt/work" || exit
    export REPRISE_JOB=$job_token REPRISE_SEED=$seed
    ((EUID > 0)) || export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    if [[ $1 == 0.000 ]]; then
      shift 2
    else
      set -- "$timeout_command" -k "$SECONDS_FROM_TERM_TO_KILL" "$1" "${@:3}"
    fi
    for setting in "${run_environment[@]}"; do
      if [[ $setting != LD_PRELOAD=* ]] || starts_directly; then export "${setting?}"; fi
    done
    exec "$@"
  ) &
  child=$! leader=$!
  set +m
  # Bash runs a trap at once only while it waits like this.
  wait "$child" 2>/dev/null
  exit_code=$?
  read_clock
  kill -KILL -- "-$child" 2>/dev/null
  child=
  left_no_process "$leader" || end_processes
}

link_data() {
  local i
  for i in "${!link_names[@]}"; do
    mkdir -p -- "$(dirname -- "$attempt/work/${link_names[i]}")" &&
      ln -sT -- "${link_targets[i]}" "$attempt/work/${link_names[i]}" || return
  done
}

# After a brief run, folders are made for many at once.
take_folder() {
  local count=$((elapsed_us < BRIEF_RUN_US ? 32 : 1)) parts=()
  if ((${#spare_folders[@]} == 0)); then
    while ((count-- > 0)); do
      attempt=$cell_folder/attempts/$job_token-$((++folders_made))
      spare_folders+=("$attempt")
      parts+=("$attempt/work" ${tracer:+"$attempt/traces"} ${tool_words:+"$attempt/tools"})
    done
    mkdir -p -- "${parts[@]}" || return
  fi
  attempt=${spare_folders[-1]}
  unset 'spare_folders[-1]'
}

prepare_attempt() {
  take_folder &&
    { [[ -z $inputs ]] || cp -R --reflink=auto -- "$root/$inputs/." "$attempt/work"; } &&
    link_data && write_start_scripts
}

run_once() {
  local limit input=/dev/null
  printf -v limit '%d.%03d' $((timeout_ms / 1000)) $((timeout_ms % 1000))
  [[ -z $stdin ]] || input=$root/$stdin
  prepare_attempt || cannot_write
  ((SECONDS == memory_noted_at)) || note_memory_kills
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
  if ! verify_program || ! outside_files_behaved; then
    discard_attempt
    return 1
  fi
  publish_attempt || cannot_write
}
