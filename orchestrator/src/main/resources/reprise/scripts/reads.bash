# shellcheck shell=bash disable=SC2154,SC2034 # The runner's parts share their variables.
# Gives an attempt its files, and checks afterwards that it read what the cell's other runs did.
# The recorder and the sealer do the work; recorder/run_places.h explains the mirror.

readonly SEAL_TRY_AGAIN=3 SEAL_STOP_CELL=4

# Sets work to the current folder of the attempt $1.
name_work() {
  work=$1/work
  [[ -z $recorder ]] || work=$1/mirror${folder%/}
}

# Sets places to what the recorder has to know, with the further flags $1.
describe_places() {
  printf -v places '%s\x1f' "${is_frozen:+f}$1" "$root" "$attempt" "${folder%/}" "${folder_alias%/}" \
    "$packed_files"
}

link_data() {
  local i
  for i in "${!link_names[@]}"; do
    mkdir -p -- "$(dirname -- "$work/${link_names[i]}")" &&
      ln -sT -- "${link_targets[i]}" "$work/${link_names[i]}" || return
  done
}

# The start of a link's target tells the recorder to make a copy before anything writes to it.
fill_work() {
  { [[ -z $inputs ]] || cp -R --reflink=auto ${is_frozen:+"--preserve=mode,timestamps"} -- "$root/$inputs/." "$work"; } &&
    { [[ -z $large_inputs ]] || cp -Rs -- "/.$root/$large_inputs/." "$work"; } &&
    link_data
}

# For a script, or a program that needs no launcher. LD_PRELOAD cannot escape spaces and colons.
preload_recorder() {
  local descriptor path=$root/$recorder
  if [[ $path == *[[:space:]:]* ]]; then
    exec {descriptor}<"$path"
    path=/proc/$BASHPID/fd/$descriptor
  fi
  describe_places "${script:+s}"
  export REPRISE_PLACES=$places LD_PRELOAD=$path${LD_PRELOAD:+:$LD_PRELOAD}
}

# Returns 0 if the attempt belongs to its cell, and else one of the SEAL codes with a seal_reason.
seal_attempt() {
  local status
  [[ -n $recorder ]] || return 0
  describe_places ''
  seal_reason=$("$root/$sealer" "$places" "$cell_folder" "$started_us" "$root/$inputs" \
    "$has_unrecorded_runs" "${changed_variables[@]}" 2>&1)
  status=$?
  ((status == 0 || status == SEAL_TRY_AGAIN || status == SEAL_STOP_CELL)) ||
    stop_job blocked "$cell_id $run_name could not be stored, and the disk may be full. $seal_reason"
  return "$status"
}
