# shellcheck shell=bash disable=SC2154 # The watchdog sets the variables.
# The watchdog's look for a deadlock. Each rank says when it is stuck in one MPI call. Once all are,
# Reprise itself reads their traces, and decides whether any could still go on.

readonly TICKS_A_SECOND=4 SECONDS_FOR_COPIES=60

stall='' stalls=0 stalled_ticks=0 next_check=0 checker=''

end_check() {
  [[ -z $checker ]] || kill -KILL "$checker" 2>/dev/null
  checker='' stall=''
}

# usage: check_stall RANKS SECONDS
check_stall() {
  local copies=() waited
  rm -rf -- "$watched_traces/stalled" && mkdir -- "$watched_traces/stalled" || exit
  for ((waited = 0; ${#copies[@]} < $1; waited++)); do
    ((waited < SECONDS_FOR_COPIES * 20)) && [[ -d $watched_traces/stalled ]] || exit
    sleep 0.05
    copies=("$watched_traces"/stalled/copied-*)
  done
  exec_task "--stalled=$watched_traces/stalled" "--seconds=$2" >"$watched_traces/stalled/answer-$stalls"
}

# Call it at each tick. A verdict counts only if no rank has moved since it was asked for.
is_deadlocked() {
  local blocked=("$watched_traces"/blocked-*)
  if [[ ! ${blocked[0]-} =~ -of-([0-9]+)\.[0-9]+$ ]] || ((${#blocked[@]} != BASH_REMATCH[1])); then
    end_check
    return 1
  fi
  if [[ ${blocked[*]} != "$stall" ]]; then
    end_check
    stall=${blocked[*]} stalls=$((stalls + 1)) stalled_ticks=0 next_check=0
  fi
  grep -qsx deadlock "$watched_traces/stalled/answer-$stalls" && return
  if ((++stalled_ticks > next_check * TICKS_A_SECOND)) && ! kill -0 "$checker" 2>/dev/null; then
    check_stall "${#blocked[@]}" $((stalled_ticks / TICKS_A_SECOND)) </dev/null >&2 &
    checker=$! next_check=$((3 * next_check + 5))
  fi
  return 1
}
