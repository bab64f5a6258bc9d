# shellcheck shell=bash disable=SC2154,SC2034 # The runner's parts share their variables.
# Writes the scripts through which an attempt's ranks are started.

# Prints the code for a path that is used where spaces and the like cannot be escaped.
print_plain_path() {
  if [[ $2 == *[[:space:]:*?[]* ]]; then
    # shellcheck disable=SC2016
    printf 'exec {fd}<%q\n%s=/proc/$$/fd/$fd\n' "$2" "$1"
  else
    printf '%s=%q\n' "$1" "$2"
  fi
}

print_collector() {
  printf 'traces=%q node_prefix=%q\n' "$attempt/traces" "reprise-${attempt##*/}"
  printf 'source %q\n' "$root/${BASH_SOURCE[0]%/*}/collect.bash"
}

# Ranks that were killed could not move their traces. This does, and succeeds wherever it is started.
print_rescue_script() {
  [[ -n $node_trace_dir ]] || return 0
  print_collector
  # shellcheck disable=SC2016
  printf 'collect %s/"$node_prefix"-??????\nexit 0\n' "$node_trace_dir"
}

# Only here is the tracer preloaded, and no launcher gets to read the program's arguments.
print_rank_script() {
  printf ': >>%q\n' "$attempt/rank-started"
  printf 'export %q\n' "REPRISE_SEED=$seed" "${tracer_settings[@]}" "${run_environment[@]}"
  if [[ -z $script ]]; then
    printf 'cd %q || exit\nset --' "$attempt/work"
    printf ' %q' "${run_command[@]}"
    echo
  fi
  print_plain_path tracer "${tracer:+$root/$tracer}"
  printf 'run=%q seed=%q tools=%q\n' "$run" "$seed" "$attempt/tools"
  print_collector
  printf 'describe_rank() { node_trace_dir=%s; tool=(%s); }\n' "$node_trace_dir" "$tool_words"
  printf 'source %q\n' "$root/${BASH_SOURCE[0]%/*}/rank.bash"
}

# What $REPRISE_LAUNCH stands for in a user's script.
print_launch_script() {
  printf '#!%s\nexec' "$BASH"
  printf ' %q' "${launcher[@]}" "${container[@]}" bash -p "$attempt/rank.sh"
  echo ' "$@"'
}

print_user_script() {
  printf ': >>%q\n' "$attempt/rank-started"
  print_plain_path REPRISE_LAUNCH "$attempt/launch.sh"
  printf 'export REPRISE_LAUNCH\nset -e\n%s\n' "$script"
}

starts_directly() {
  [[ -z $script$tracer$tool_words${launcher[*]}${container[*]} ]]
}

write_private_scripts() {
  print_rank_script >"$attempt/rank.sh" || return
  [[ -n $script ]] || return 0
  print_user_script >"$attempt/script.sh" && print_launch_script >"$attempt/launch.sh" &&
    chmod +x "$attempt/launch.sh"
}

users_umask=$(umask)

# Sets start to the command of an attempt. The scripts hold values of ${env.NAME}, maybe secret.
write_start_scripts() {
  local status
  start=("${run_command[@]}")
  starts_directly && return
  start=("${launcher[@]}" "${container[@]}" bash -p "$attempt/rank.sh")
  [[ -z $script ]] || start=("$BASH" "$attempt/script.sh")
  umask 077
  write_private_scripts
  status=$?
  umask "$users_umask"
  return "$status"
}
