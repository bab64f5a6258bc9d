# shellcheck shell=bash disable=SC2154,SC2034 # The runner's parts share their variables.
# One attempt at a run: starts it in a folder of its own. For a brief run, the few processes that
# this starts are most of the cost.

readonly TRIES_TO_START=3 BRIEF_RUN_US=100000

attempt=
spare_folders=()
folders_made=0
# All folders have names of one length, so that a program that wraps its folder's path wraps it alike.
token_digest=
elapsed_us=$BRIEF_RUN_US started_us=0 now_us=0

read_clock() {
  now_us=${EPOCHREALTIME:-$(date +%s%6N)}
  now_us=${now_us//[!0-9]/}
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

# usage: launch MILLISECONDS STDIN COMMAND...    Sets exit_code, and leaves no process behind.
# With is_recorded set, the command has the recorder preloaded.
launch() {
  local setting leader traces=
  # Job control gives the run a process group of its own.
  set -m
  (
    close_watched
    exec <"$2" && cd "$work" || exit
    export REPRISE_JOB=$job_token REPRISE_SEED=$seed
    ((EUID > 0)) || export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    for setting in "${launcher_defaults[@]}"; do
      [[ -v ${setting%%=*} ]] || export "${setting?}"
    done
    for setting in "${run_environment[@]}"; do
      if [[ $setting != LD_PRELOAD=* ]] || starts_directly; then export "${setting?}"; fi
    done
    [[ -z $is_recorded ]] || preload_recorder
    ! starts_directly || [[ $3 != "${run_command[0]}" ]] || exec -a "${name_on_path:-$3}" "${@:3}"
    exec "${@:3}"
  ) &
  child=$! leader=$!
  set +m
  # Under a debugger, a deadlock is there to be looked at.
  [[ -z $tracer || -n $debugged_rank ]] || traces=$attempt/traces
  begin_watch "$child" "$1" "$traces"
  # Bash runs a trap at once only while it waits like this.
  wait "$child" 2>/dev/null
  exit_code=$?
  read_clock
  end_watch
  kill -KILL -- "-$child" 2>/dev/null
  child=
  end_flux_job "$exit_code"
  if ((now_us - started_us >= BRIEF_RUN_US)) || ! left_no_process "$leader"; then end_processes; fi
}

# Adds what is to be made for the attempt to parts.
add_spare_folder() {
  spare_folders+=("$attempt")
  name_work "$attempt"
  parts+=("$work" ${tracer:+"$attempt/traces" ${recorder:+"$attempt/taken"}} ${tool_words:+"$attempt/tools"})
}

# A program may print its folder, so a replay works where its run did, unless another is there.
take_recorded_folder() {
  local parts=()
  [[ -n $recorded_folder ]] && mkdir -p -- "${recorded_folder%/*}" && mkdir -- "$recorded_folder" 2>/dev/null || return 0
  attempt=$recorded_folder
  add_spare_folder
  mkdir -p -- "${parts[@]}"
}

# After a brief run, folders are made for many at once.
take_folder() {
  local count=$((elapsed_us < BRIEF_RUN_US ? 32 : 1)) parts=()
  [[ -n $token_digest ]] || token_digest=$(sha256sum <<<"$job_token") || return
  if ((${#spare_folders[@]} == 0)); then
    while ((count-- > 0)); do
      printf -v attempt '%s/attempts/%.16s-%06d' "$cell_folder" "$token_digest" $((++folders_made))
      add_spare_folder
    done
    mkdir -p -- "${parts[@]}" || return
  fi
  attempt=${spare_folders[-1]}
  unset 'spare_folders[-1]'
  name_work "$attempt"
}

prepare_attempt() {
  take_recorded_folder && take_folder && link_held_values && fill_work &&
    take_rebuilt_programs && take_own_program && write_start_scripts
}

run_once() {
  local input=/dev/null is_recorded=
  # Otherwise the command is a launcher, and each rank loads the recorder.
  if [[ -n $script ]] || starts_directly; then is_recorded=$recorder; fi
  [[ -z $stdin ]] || input=$root/$stdin
  prepare_attempt || cannot_write
  ((SECONDS == memory_noted_at)) || note_memory_kills
  read_clock
  started_us=$now_us
  launch "$timeout_ms" "$input" "${start[@]}" >"$attempt/stdout.log" 2>"$attempt/stderr.log" || cannot_write
  elapsed_us=$((now_us - started_us - suspended_us))
  ((suspended_us == 0)) || SECONDS=$((SECONDS - suspended_us / 1000000))
  judge_outcome
}

start_run() {
  local try
  for ((try = 0; try < TRIES_TO_START; try++)); do
    discard_attempt
    run_once
    if was_preempted; then
      say "$cell_id $run_name was preempted, and starts again"
      try=$((try - 1))
    elif [[ $outcome != finished ]] && ((suspended_us > 0)); then
      say "$cell_id $run_name failed after a suspension"
    elif [[ $outcome != unstarted ]]; then
      # Launchers that start side by side on a node can trip over each other's temporary files.
      break
    fi
  done
  [[ $outcome == finished ]] || has_left_plan || stop_unless_program_failed
  stop_if_trace_met_full_disk
}

# Fails if the cell cannot go on.
attempt_run() {
  local try sealed=$SEAL_TRY_AGAIN
  # Distinct for all runs, and below 900,000,000 as LAMMPS demands.
  seed=$((run * 387420489 % 899999963))
  describe_run
  # An input that changed while its first reader ran leaves open which version that has read. And
  # a shared copy may have been written to, or have taken long to make.
  for ((try = 0; try < TRIES_TO_START && sealed == SEAL_TRY_AGAIN; try++)); do
    start_run
    verify_program || { discard_attempt && return 1; }
    store_symbols || cannot_write
    seal_attempt
    sealed=$?
  done
  if ((sealed != 0)); then
    discard_attempt
    if ((sealed == SEAL_SOMETHING_CHANGED)); then block_for_change "$seal_reason"; else block_cell "$seal_reason"; fi
    return
  fi
  publish_attempt || cannot_write
}
