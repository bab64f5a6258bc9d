# shellcheck shell=bash disable=SC2154,SC2034 # The runner's parts share their variables.
# A process beside the runner that times each run, and ends it if the runner is killed. A scheduler
# that suspends the job stops this process too, so a late tick is time that the run did not have.

readonly TICK_US=250000 LATEST_TICK_US=1000000

# Sets order to the runner's next one, or to nothing after $1 microseconds. Fails if it is gone.
await_order() {
  local seconds
  printf -v seconds '0.%06d' "$1"
  # One character cannot be cut in two by the time limit.
  read -r -N 1 ${child:+-t "$seconds"} order || (($? > 128))
}

count_time() {
  local before_us=$now_us
  read_clock
  if ((now_us - before_us > LATEST_TICK_US)); then
    suspended_us=$((suspended_us + now_us - before_us - TICK_US))
    before_us=$((now_us - TICK_US))
  fi
  left_us=$((left_us - (now_us - before_us)))
}

# usage: end_run WHY
end_run() {
  if [[ $ended_by != nobody ]]; then kill -KILL -- "-$child"; else kill -TERM -- "-$child" && ended_by=$1; fi 2>/dev/null
  limit_us=$((SECONDS_FROM_TERM_TO_KILL * 1000000)) left_us=$((SECONDS_FROM_TERM_TO_KILL * 1000000))
}

look_at_run() {
  if ((limit_us > 0 && left_us <= 0)); then
    end_run timeout
  elif [[ $ended_by == nobody && -n $watched_traces ]] && is_deadlocked; then
    end_run deadlock
  fi
}

keep_watch() {
  local order='' limit_us=0 left_us=0 suspended_us=0 ended_by=nobody watched_traces=''
  trap '' INT TERM HUP USR1 USR2 ALRM
  while await_order $((0 < left_us && left_us < TICK_US ? left_us : TICK_US)); do
    [[ -z $child ]] || count_time
    case $order in
      b)
        read -r child limit_us
        IFS= read -rd '' watched_traces
        left_us=$limit_us suspended_us=0 ended_by=nobody
        read_clock
        ;;
      e)
        child=
        end_check
        echo "$ended_by $suspended_us"
        ;;
      q) return ;;
      *) look_at_run ;;
    esac
  done
  end_check
  end_processes >&2
}

start_watchdog() {
  # In a process group of its own, it outlives a kill of the runner's.
  set -m
  coproc watchdog { keep_watch; }
  set +m
  trap 'printf q >&"${watchdog[1]}" && wait "$watchdog_PID"' EXIT
}

# usage: begin_watch PROCESS_GROUP MILLISECONDS TRACES    With 0 there is no limit, and without a
# folder of traces no look for a deadlock.
begin_watch() {
  printf 'b%s %s\n%s\0' "$1" $(($2 * 1000)) "$3" >&"${watchdog[1]}"
}

# Sets ended_by to nobody, timeout or deadlock, and suspended_us. Without its watchdog, the job is being killed.
end_watch() {
  if ! { printf e >&"${watchdog[1]}" && read -r ended_by suspended_us <&"${watchdog[0]}"; }; then
    on_signal
  fi
}
