# shellcheck shell=bash disable=SC2154,SC2034 # The runner's parts share their variables.
# Finds and ends the processes of a run. Linux shows no environment for a process while it loads a
# program, so an empty one proves nothing.

readonly SECONDS_FROM_TERM_TO_KILL=5
# Matches /proc/PID/stat when the process has memory (field 23) and no code yet (field 26).
readonly STAT_WHILE_LOADING='[0-9]* (.*) \([^ ]* \)\{20\}[1-9][0-9]* [^ ]* [^ ]* 0 .*'

# Every process of a run inherits this, which finds those that leave their process group.
job_token=${HOSTNAME%%.*}-$$-$RANDOM$RANDOM
[[ -z $lane ]] || job_token=$REPRISE_JOB+$lane
child=

# Sets variables to those of process $1. Fails if it has ended, or is the kernel's or another user's.
read_variables() {
  variables=
  read -r -N 1000000 variables 2>/dev/null <"/proc/$1/environ"
  [[ -e /proc/$1/exe ]]
}

variables_may_have_token() {
  [[ -z $variables || $variables == *"REPRISE_JOB=$job_token"* ]]
}

# Sets parent to that of process $1. Fails if it has ended.
read_parent() {
  read -r -N 48 parent 2>/dev/null <"/proc/$1/stat" || return
  parent=${parent##*) ? }
  parent=${parent%% *}
}

# An orphan is adopted by one of these.
declare -A is_ancestor=([1]=yes)
note_ancestors() {
  local parent=$$
  while is_ancestor[$parent]=yes && read_parent "$parent"; do :; done
}

# Whatever a run leaves is an orphan or descends from one.
may_be_orphan_of_run() {
  local parent variables first_read
  read_parent "$1" && [[ -n ${is_ancestor[$parent]-} ]] || return
  # A read that an exec has cut short differs from the next.
  read_variables "$1" && first_read=$variables && read_variables "$1" || return 0
  [[ $variables != "$first_read" ]] || variables_may_have_token
}

# usage: left_no_process LEADER    For a brief run, within which process ids do not come round
# again. It is cheaper than a sweep, and fails when in doubt.
left_no_process() {
  local pid=$1 newest
  # A process may start another and end while this looks, so it looks until none is new.
  while read -r _ _ _ _ newest </proc/loadavg && ((pid <= newest && newest < $1 + 100)); do
    ((pid < newest)) || return 0
    while ((pid < newest)); do
      if [[ -e /proc/$((++pid)) ]] && may_be_orphan_of_run "$pid"; then return 1; fi
    done
  done
  return 1
}

# Kills the processes that have the token. Fails if there was one, or may still be one.
sweep_processes() {
  local file variables is_clean=yes
  while read -r file; do
    if [[ $file == */environ ]]; then
      kill -KILL "${file//[!0-9]/}" 2>/dev/null
      is_clean=
    elif read_variables "${file//[!0-9]/}" && variables_may_have_token; then
      is_clean=
    fi
  done < <(LC_ALL=C exec grep -lsxz -e "REPRISE_JOB=$job_token\(+.*\)\?" -e "$STAT_WHILE_LOADING" /proc/[0-9]*/{environ,stat})
  [[ -n $is_clean ]]
}

await_child() {
  local waited
  for ((waited = 0; waited < SECONDS_FROM_TERM_TO_KILL * 50; waited++)); do
    kill -0 "$child" 2>/dev/null || return 0
    sleep 0.02
  done
}

end_processes() {
  local round
  if [[ -n $child ]]; then
    # A launcher that is asked first removes its temporary files.
    kill -TERM -- "-$child" 2>/dev/null && await_child
    kill -KILL -- "-$child" 2>/dev/null
    child=
  fi
  for ((round = 0; round < 100; round++)); do
    # One sweep misses a process that starts, or is done loading, while it looks at the others.
    sweep_processes && sweep_processes && return 0
    sleep 0.02
  done
  say "some processes of $cell_id $run_name may not have ended"
}
