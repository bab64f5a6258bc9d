# shellcheck shell=bash disable=SC2154,SC2034 # The runner's parts share their variables.
# One attempt at a run: starts it in a folder of its own, and publishes that by one rename.

readonly SECONDS_FROM_TERM_TO_KILL=5 TRIES_TO_START=3

# Every process of a run inherits this, which finds those that leave their process group.
job_token=${HOSTNAME%%.*}-$$-$RANDOM$RANDOM
timeout_command=$(type -P timeout)
cpu_model=$(grep -m1 -iE '^(model name|cpu|cpu part)\s*:' /proc/cpuinfo)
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

# What each rank executes. Only here is the tracer preloaded, and no launcher gets to read the
# program's arguments.
print_rank_script() {
  local library=$root/$tracer
  printf ': >>%q\n' "$attempt/rank-started"
  printf 'cd %q || exit\n' "$attempt/work"
  ((${#run_environment[@]} == 0)) || printf 'export %q\n' "${run_environment[@]}"
  if [[ $library == *[[:space:]:]* ]]; then
    # The loader splits LD_PRELOAD at these characters, and has no escape for them.
    printf 'exec {fd}<%q\n' "$library"
    # shellcheck disable=SC2016
    echo 'tracer=/proc/$$/fd/$fd'
  else
    printf 'tracer=%q\n' "$library"
  fi
  printf 'traces=%q\n' "$attempt/traces"
  printf 'set --'
  printf ' %q' "${run_command[@]}"
  printf '\nnode_trace_dir=%s\n' "$node_trace_dir"
  printf 'source %q\n' "$root/${BASH_SOURCE[0]%/*}/rank.bash"
}

# usage: launch SECONDS STDIN COMMAND...    Sets exit_code, and leaves no process behind.
launch() {
  local setting
  (
    exec <"$2" && cd "$attempt/work" || exit
    export REPRISE_JOB=$job_token
    ((EUID > 0)) || export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    set -- "$timeout_command" -k "$SECONDS_FROM_TERM_TO_KILL" "$1" "${launcher[@]}" "${@:3}"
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

prepare_attempt() {
  attempt=$cell_folder/attempts/$run_name.$job_token
  mkdir -p -- "$attempt/work" "$attempt/traces" &&
    { [[ -z $inputs ]] || cp -R --reflink=auto -- "$root/$inputs/." "$attempt/work"; } &&
    # The script holds the values of ${env.NAME}, which may be secret.
    (umask 077 && print_rank_script >"$attempt/rank.sh")
}

print_record() {
  printf '%s\n' format=1 "outcome=$outcome" "exit_code=$exit_code" "seed=$seed" \
    "started_us=$started_us" "elapsed_us=$elapsed_us" "timeout_ms=$timeout_ms" \
    "trace_bytes=$trace_bytes" "launch=$launch" "host=$HOSTNAME" "cpu=${cpu_model#*: }" \
    "launcher=$launcher_name"
}

publish_attempt() {
  local target=$cell_folder/$run_name trace_bytes=0
  if [[ $outcome == finished ]]; then
    (cd "$attempt/traces" && exec cat -- * >../trace.bin) &&
      trace_bytes=$(stat -c %s -- "$attempt/trace.bin") &&
      rm -r -- "$attempt"/{traces,rank.sh,rank-started} || return
  else
    printf -v target '%s/failed/%s.launch-%04d' "$cell_folder" "$run_name" "$launch"
    mkdir -p -- "$cell_folder/failed" && rm -f -- "$attempt"/{rank.sh,rank-started} || return
  fi
  print_record >"$attempt/run.txt" || return
  if mv -T -- "$attempt" "$target" 2>/dev/null; then
    attempt=
    say "$cell_id $run_name $outcome"
  else
    # Another job was first.
    [[ -d $target ]] && discard_attempt
  fi
}

run_once() {
  local limit input=/dev/null
  printf -v limit '%d.%03d' $((timeout_ms / 1000)) $((timeout_ms % 1000))
  [[ -z $stdin ]] || input=$root/$stdin
  prepare_attempt || cannot_write
  note_memory_kills
  read_clock
  started_us=$now_us
  launch "$limit" "$input" "${container[@]}" bash -p "$attempt/rank.sh" \
    >"$attempt/stdout.log" 2>"$attempt/stderr.log" || cannot_write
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
  if ! program_stayed || ! outside_files_behaved; then
    discard_attempt
    return 1
  fi
  publish_attempt || cannot_write
}
